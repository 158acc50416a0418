"""What a person can answer, and with what. Buttons and typed text both go by this."""

from concerns.intents import standing_questions
from concerns.models import Intent
from outreach.models import Answer
from people.models import Person

Meaning = Answer.Meaning

WORKER = (Meaning.DONE, Meaning.LATER, Meaning.BLOCKED, Meaning.NOT_MINE)
MANAGER = (Meaning.HAND_TO, Meaning.DISMISS)


def answers_for(intent: Intent) -> tuple[Meaning, ...]:
    if intent.void_reason or intent.kind not in Intent.QUESTIONS:
        return ()
    if intent.kind == Intent.Kind.APPROVAL:
        return (Meaning.APPROVE, Meaning.REJECT)
    if not is_for_a_manager(intent):
        return WORKER
    # A manager who took the matter on is asked like anyone who has to do it.
    was_asked = intent.turn.intents.filter(kind=Intent.Kind.ASK, recipient=intent.recipient, pk__lte=intent.pk).exists()
    return (*WORKER, *MANAGER) if was_asked else (Meaning.TAKE, Meaning.DONE, Meaning.LATER, *MANAGER)


def is_for_a_manager(intent: Intent) -> bool:
    return intent.recipient_id != intent.turn.person_id


def open_questions(person: Person) -> list[Intent]:
    """The latest question to them on each matter that they can still answer, in the order in which to lock them."""
    latest = {intent.concern_id: intent for intent in standing_questions().filter(recipient=person)}
    return [latest[concern_id] for concern_id in sorted(latest)]
