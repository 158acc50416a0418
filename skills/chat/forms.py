"""Messages that can be told by their form alone: commands, files, stops and choices. The person is locked."""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from facts.models import Fact
from outreach import chat
from outreach.answers import replies
from outreach.answers.questions import CLOCK_SKEW, questions_at
from outreach.models import Message
from people.models import Person
from skills import attachments, progress, receipts, requests
from skills.chat import passing_back, recent
from skills.commands import reading
from skills.contacts import choices, selection
from skills.models import Choice, Request, Run

Act = Callable[[], object]

STOP = re.compile(
    r"(?:(?:[先快请]?(?:停[止下]?来?|暂停|取消|撤回)(?:一下)?|算了|先?(?:别|不用|不要|不)再?(?:做|发|弄|跑|查|执行|转告)了?"
    r"|不[用要]了|stop|cancel)[吧啊\s，,。.!！]*)+",
    re.IGNORECASE,
)
YES = re.compile(r"(?:确认|确定|同意|批准|执行|是的?|yes|confirm)+[吧。.!！]*", re.IGNORECASE)
TIME_TO_THINK_AGAIN = timedelta(hours=1)
LONGEST_STOP = 30


def recognise(fact: Fact, person: Person, text: str, quoted: Message | None) -> Act | None:
    start = partial(requests.start_request, fact, text)
    is_in_group = "group" in fact.content
    if replies.ASKS_FOR_TELEGRAM.fullmatch(text) and not is_in_group:
        return partial(replies.give_telegram_code, fact)
    if text.lower() in ("/stop", "／stop"):
        return partial(_stop, fact, person)
    if reading.SLASH.fullmatch(text):
        return start
    if quoted and quoted.sections.exists():
        return None
    if not is_in_group and (receipt := receipts.meant_by(person, text, quoted)):
        return partial(receipts.say, fact, receipt)
    if quoted and quoted.sender:
        return partial(passing_back.offer, fact, quoted)
    if _is_a_file_to_use(fact, person):
        names = ", ".join(dict.fromkeys(map(attachments.name_of, attachments.of(fact))))
        return partial(chat.say, fact, _("I have %(name)s. What shall I do with it?") % {"name": names})
    return _about_what_is_in_hand(fact, person, text, quoted) or (start if is_in_group else None)


def _is_a_file_to_use(fact: Fact, person: Person) -> bool:
    """A screenshot after a question about work is an answer, if one that we cannot read."""
    kinds = {each["kind"] for each in attachments.of(fact)}
    if fact.content["text"] or "group" in fact.content or not (kinds and person.skill_role_in_force):
        return False
    return kinds != {"image"} or all(each.void_reason for each in questions_at(person, fact.occurred_at))


def _about_what_is_in_hand(fact: Fact, person: Person, text: str, quoted: Message | None) -> Act | None:
    if len(text) <= LONGEST_STOP and STOP.fullmatch(text):
        just_held = chat.held_relays(person).filter(created_at__gte=timezone.now() - TIME_TO_THINK_AGAIN)
        if _unfinished(person).exists() or just_held.exists():
            return partial(_stop, fact, person)
    proposed = person.runs.filter(status=Run.Status.PROPOSED).first()
    if proposed and proposed.card and YES.fullmatch(text) and not recent.has_heard_more(proposed.card):
        return partial(chat.say, fact, _("Only the button on the card can confirm it."))
    choice = choices.open_for(person)
    if not (choice and choice.card) or (places := selection.select(text, choice.candidates)) is None:
        return None
    is_for_something_later = (
        quoted != choice.card
        and recent.has_heard_more(choice.card)
        and (not places or (quoted is None and recent.request_answer(fact, person, None)))
    )
    return None if is_for_something_later else partial(_choose, fact, choice, places, quoted)


def _unfinished(person: Person) -> QuerySet[Request]:
    return person.requests.exclude(status=Request.Status.ENDED)


def _stop(fact: Fact, person: Person) -> None:
    unfinished = list(_unfinished(person))
    lines = [progress.stop(unfinished)] if unfinished else []
    if taken_back := chat.held_relays(person).update(status=Message.Status.WITHDRAWN, due_at=None):
        lines.append(_("I have taken back %(count)d of your messages that had not gone yet.") % {"count": taken_back})
    text = "\n".join(lines) or _("I am not doing anything for you just now.")
    chat.say(fact, text, group=chat.Place.of(fact))


def _choose(fact: Fact, choice: Choice, places: list[int], quoted: Message | None) -> None:
    assert choice.card
    was_not_seen = fact.occurred_at + CLOCK_SKEW < choice.card.created_at
    may_mean_another = selection.is_by_place(fact.content["text"]) and recent.has_heard_more(choice.card)
    if was_not_seen or (quoted != choice.card and (quoted or may_mean_another)):
        doubt = _("I am not sure that you meant this list, so here it is again:")
    elif len(places) != 1:
        doubt = _("That fits more than one of them:") if places else _("That is not on the list:")
    else:
        choices.choose(choice, places[0], fact)
        return
    requests.save(choice.request, fact=fact)
    choices.show(choice, doubt)
