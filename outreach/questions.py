"""What a person can answer, and with what. Buttons and typed text both go by this."""

from datetime import datetime, timedelta

from concerns.intents import standing_questions
from concerns.models import Intent
from concerns.reasons import Reason
from outreach.models import Answer
from people.models import Person

Meaning = Answer.Meaning

CLOCK_SKEW = timedelta(seconds=2)

WORKER = (Meaning.DONE, Meaning.LATER, Meaning.BLOCKED, Meaning.NOT_MINE)
PROMISER = (Meaning.DONE, Meaning.LATER, Meaning.BLOCKED, Meaning.NOT_A_PROMISE)
MANAGER = (Meaning.HAND_TO, Meaning.DISMISS)


def answers_for(intent: Intent) -> tuple[Meaning, ...]:
    if intent.void_reason or intent.kind not in Intent.QUESTIONS:
        return ()
    if intent.kind == Intent.Kind.APPROVAL:
        return (Meaning.APPROVE, Meaning.REJECT)
    item = intent.concern.item
    if item.is_silence:
        return (Meaning.DONE,)
    if not is_for_a_manager(intent):
        return PROMISER if item.said_in and intent.turn.reason == Reason.PROMISE_DUE else WORKER
    # A manager who took the matter on is asked like anyone who has to do it.
    was_asked = intent.turn.intents.filter(kind=Intent.Kind.ASK, recipient=intent.recipient, pk__lte=intent.pk).exists()
    return (*WORKER, *MANAGER) if was_asked else (Meaning.TAKE, Meaning.DONE, Meaning.LATER, *MANAGER)


def is_for_a_manager(intent: Intent) -> bool:
    return intent.recipient_id != intent.turn.person_id


def questions_at(person: Person, moment: datetime) -> list[Intent]:
    """What they may have been answering at that moment: the latest question on each open matter, by concern id.

    The very last question is among them even if it is void, so that an answer to it cannot land on another.
    """
    asked = person.intents.filter(kind__in=Intent.QUESTIONS, sent_at__lte=moment + CLOCK_SKEW).order_by("sent_at", "pk")
    standing = asked.filter(pk__in=standing_questions())
    latest = {intent.concern_id: intent for intent in [*asked.reverse()[:1], *standing]}
    return [latest[concern_id] for concern_id in sorted(latest)]
