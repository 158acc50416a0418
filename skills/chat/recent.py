"""What a message follows on from."""

import re
from datetime import timedelta

from django.db.models import Q

from facts.models import Fact
from outreach.models import Message
from people.models import Person
from skills.models import Request

TIME_TO_ANSWER_THE_AGENT = timedelta(minutes=10)


def quoted_by(fact: Fact, person: Person) -> Message | None:
    parent_id = fact.content["parent_id"]
    return person.messages.filter(channel=fact.source, channel_message_id=parent_id).first() if parent_id else None


def has_heard_more(message: Message) -> bool:
    """Whether anything else from us has reached them since. A card may be written earlier and leave later."""
    since = message.left_at or message.created_at
    later = Q(left_at__gt=since) | Q(left_at=since, pk__gt=message.pk)
    return message.recipient.messages.filter(later, is_draft=False, group="").exists()


def relay_just_heard(person: Person) -> Message | None:
    last = person.messages.filter(sender__isnull=False, status=Message.Status.SENT).order_by("left_at", "pk").last()
    return None if last is None or has_heard_more(last) else last


def request_answer(fact: Fact, person: Person, quoted: Message | None) -> str:
    """What we said about a request, if they quote it, or if it was a question and the last thing that they heard."""
    if quoted:
        return quoted.text if person.requests.filter(fact=quoted.in_reply_to_id).exists() else ""
    last = person.requests.filter(status=Request.Status.ENDED).last()
    if not (last and last.transcript and re.search("[?？]", last.answer)):
        return ""
    asked = last.fact.replies.filter(recipient=person, group="", buttons=[], attachment=None).last()
    is_fresh = asked and fact.occurred_at - asked.created_at <= TIME_TO_ANSWER_THE_AGENT and not has_heard_more(asked)
    return last.answer if is_fresh else ""
