"""Moving a message through the outbox."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.utils import timezone

from concerns import decisions, lifecycle
from concerns.models import Decision, Intent
from concerns.reasons import Reason
from outreach.models import Message
from people.models import Person

FIRST_RETRY = timedelta(seconds=10)
LONGEST_RETRY = timedelta(minutes=5)


def lock_recipient(person_id: str) -> Person:
    """All that decides or records a person's messages holds this lock, so their limits hold with many workers."""
    return Person.objects.select_for_update(no_key=True).get(pk=person_id)


def lock(message: Message) -> None:
    lock_recipient(message.recipient_id)
    for concern_id in sorted(message.sections.values_list("intent__concern", flat=True)):
        lifecycle.lock(concern_id)
    message.refresh_from_db()


def locked_intents(message: Message) -> Iterator[Intent]:
    """What an unprompted message says, each with its concern locked. A reply only repeats earlier questions."""
    if message.lane != Message.Lane.REPLY:
        for concern_id, intent_id in sorted(message.sections.values_list("intent__concern", "intent")):
            yield lifecycle.lock(concern_id).intents.get(pk=intent_id)


def advance(message: Message, status: Message.Status, **fields: Any) -> bool:
    """False if the message has moved on since it was read, in which case nothing is written."""
    changes = {"status": status, "due_at": None, **fields}
    if not Message.objects.filter(pk=message.pk, status=message.status).update(**changes):
        return False
    message.refresh_from_db()
    if status not in Message.IN_FLIGHT:
        waiting = Intent.objects.filter(recipient=message.recipient_id, status=Intent.Status.WAITING)
        waiting.update(check_at=timezone.now())
    return True


def withdraw(message: Message) -> None:
    """For a message that certainly was not delivered. What is still worth saying goes back to the gate."""
    if advance(message, Message.Status.WITHDRAWN, left_at=None, in_doubt_since=None):
        carded = Intent.objects.filter(sections__message=message, status=Intent.Status.CARDED)
        carded.update(status=Intent.Status.WAITING, check_at=timezone.now())


def postpone(message: Message, error: Exception, reason: Reason, **fields: Any) -> None:
    asked_for = timedelta(seconds=getattr(error, "retry_after", None) or 0)
    delay = min(asked_for or FIRST_RETRY * 2 ** min(message.failures, 10), LONGEST_RETRY)
    changes = {"due_at": timezone.now() + delay, "failures": message.failures + 1, "error": str(error), **fields}
    if advance(message, Message.Status(message.status), **changes):
        for intent in Intent.objects.filter(sections__message=message, status=Intent.Status.CARDED):
            decisions.record_for_intent(intent, Decision.Action.HELD, reason)
