"""What a person can answer, and with what. Buttons and typed text both go by this."""

from datetime import datetime, timedelta

from concerns.models import Intent
from concerns.reasons import Reason
from outreach.matter import Matter
from outreach.models import Answer
from people.models import Person

Meaning = Answer.Meaning

CLOCK_SKEW = timedelta(seconds=2)

WORKER = (Meaning.DONE, Meaning.LATER, Meaning.BLOCKED, Meaning.NOT_MINE)
PROMISER = (Meaning.DONE, Meaning.LATER, Meaning.BLOCKED, Meaning.NOT_A_PROMISE)
MANAGER = (Meaning.HAND_TO, Meaning.DISMISS)


def answers_for(matter: Matter | None, intent: Intent) -> tuple[Meaning, ...]:
    if intent.void_reason or intent.kind not in Intent.QUESTIONS:
        return ()
    if matter is None:
        return () if intent.is_answered else (Meaning.DONE,)
    if intent.kind == Intent.Kind.APPROVAL:
        return (Meaning.APPROVE, Meaning.REJECT)
    turn = matter.turn_of(intent)
    if not is_for_a_manager(intent):
        return PROMISER if matter.item.said_in and turn.reason == Reason.PROMISE_DUE else WORKER
    # A manager who took the matter on is asked like anyone who has to do it.
    asks = matter.intents_of(turn, Intent.Kind.ASK, to=intent.recipient)
    was_asked = any(each not in matter.after(intent) for each in asks)
    return (*WORKER, *MANAGER) if was_asked else (Meaning.TAKE, Meaning.DONE, Meaning.LATER, *MANAGER)


def is_for_a_manager(intent: Intent) -> bool:
    return intent.turn is not None and intent.recipient_id != intent.turn.person_id


def questions_at(person: Person, moment: datetime) -> list[Intent]:
    """What they may have been answering at that moment: the latest question on each open matter, by concern id.

    The very last question is among them even if it is void, so that an answer to it cannot land on another.
    """
    asked = person.intents.filter(kind__in=Intent.QUESTIONS, sent_at__lte=moment + CLOCK_SKEW, concern__isnull=False)
    asked = asked.select_related("concern__item").order_by("sent_at", "pk")
    latest = {intent.concern_id or 0: intent for intent in [*asked.reverse()[:1], *asked.filter(void_reason="")]}
    return [latest[concern_id] for concern_id in sorted(latest)]
