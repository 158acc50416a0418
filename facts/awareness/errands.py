"""The commonest promise has two speakers: "@张三 周五前把方案发我", and then "没问题"."""

import re
from datetime import timedelta

from connectors.feishu.events import IncomingMessage
from facts.awareness import commitments, words
from facts.awareness.rules import Meaning, Promise, Tier, asked_for
from facts.awareness.tiers import is_sensitive
from facts.models import Source
from facts.models.awareness import Errand, Remark
from people.directory import resolve_person_by_channel
from people.models import Policy
from people.worktime import working_time

KEPT_FOR = timedelta(days=1)
# How soon a yes that quotes nothing must come. 好的 is said to many things, so it has less time than 没问题.
IN_TIME = ((words.FIRM_YES, timedelta(hours=2)), (words.MILD_YES, timedelta(minutes=10)))


def note_request(remark: Remark, message: IncomingMessage) -> None:
    """For a message heard for the first time."""
    mentioned = [person for each in message.mentions.values() if (person := resolve_person_by_channel("feishu", each))]
    if not mentioned:
        return
    # A bare yes could now be to either.
    Errand.objects.filter(chat=remark.chat, asked__in=mentioned).update(needs_quoting=True)
    policy, asked = Policy.current(), mentioned[0]
    if len(message.mentions) > 1 or asked == remark.speaker or is_sensitive(remark.text, policy):
        return
    if wanted := asked_for(_without_mentions(remark, message), remark.said_at, working_time(asked, policy)):
        terms = {"chat": remark.chat, "asked": asked, "what": wanted.what, "due_at": wanted.due_at}
        Errand.objects.create(message_id=message.message_id, said_at=remark.said_at, **terms)


def take_answer(remark: Remark, message: IncomingMessage) -> bool:
    """True if it made a promise of something that was asked of the speaker."""
    theirs = Errand.objects.filter(chat=remark.chat, asked=remark.speaker)
    theirs = theirs.filter(said_at__range=(remark.said_at - KEPT_FOR, remark.said_at))
    if not (errands := list(theirs)):
        return False
    said = re.sub(r"[\s，,。.！!~～]", "", _without_mentions(remark, message))
    soon = next((span for yes, span in IN_TIME if yes.fullmatch(said)), None)
    if message.parent_id:
        meant = [each for each in errands if each.message_id == message.parent_id]
    else:
        meant = [each for each in errands if soon and not each.needs_quoting and remark.said_at - each.said_at <= soon]
    if not (soon and meant):
        theirs.update(needs_quoting=True)
        return False
    commitments.record(remark, Meaning([Promise(meant[0].what, meant[0].due_at)]), Tier.RULES)
    meant[0].delete()
    return True


def withdraw(chat: Source, message_id: str) -> None:
    Errand.objects.filter(chat=chat, message_id=message_id).delete()


def _without_mentions(remark: Remark, message: IncomingMessage) -> str:
    text = remark.text
    for name in sorted(message.mentions, key=len, reverse=True):
        text = text.replace(f"@{name}", "")
    return text
