"""Moving a message through the outbox.

Its status is compared and set under its row's lock: a snapshot locks the message, and reads it afresh.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

from django.utils import timezone

from concerns import decisions
from concerns.models import Decision, Intent
from concerns.reasons import Reason
from concerns.steps import Step
from concerns.waking import call_to_the_gate
from outreach.models import Message
from outreach.snapshot import Snapshot

FIRST_RETRY = timedelta(seconds=10)
LONGEST_RETRY = timedelta(minutes=5)


@dataclass(frozen=True)
class NextInLine(Step):
    """A card is no longer on its way to this person, so what waited behind it can be looked at."""

    person_id: str

    @classmethod
    def write(cls, steps: Sequence[Self]) -> None:
        people = [step.person_id for step in steps]
        call_to_the_gate(Intent.objects.filter(recipient__in=people, status=Intent.Status.WAITING))


def advance(snapshot: Snapshot, message: Message, status: Message.Status, **fields: Any) -> None:
    snapshot.plan.set(message, **{"status": status, "due_at": None, **fields})
    if status not in Message.IN_FLIGHT and message.lane != Message.Lane.REPLY:
        snapshot.plan.steps.append(NextInLine(message.recipient_id))


def carded(snapshot: Snapshot, message: Message) -> list[Intent]:
    """What it says that is still wanted."""
    return [each for each in snapshot.said_by(message) if each.status == Intent.Status.CARDED]


def withdraw(snapshot: Snapshot, message: Message) -> None:
    """For a message that certainly was not delivered. What is still worth saying goes back to the gate."""
    advance(snapshot, message, Message.Status.WITHDRAWN, left_at=None, in_doubt_since=None)
    for intent in carded(snapshot, message):
        snapshot.plan.set(intent, status=Intent.Status.WAITING, check_at=snapshot.plan.now)


def postpone(snapshot: Snapshot, message: Message, error: Exception, reason: Reason, **fields: Any) -> None:
    asked_for = timedelta(seconds=getattr(error, "retry_after", None) or 0)
    delay = min(asked_for or FIRST_RETRY * 2 ** min(message.failures, 10), LONGEST_RETRY)
    snapshot.plan.set(
        message, due_at=snapshot.plan.now + delay, failures=message.failures + 1, error=str(error), **fields
    )
    for intent in carded(snapshot, message):
        decisions.record_for_intent(snapshot.plan, intent, Decision.Action.HELD, reason)


def leave_the_ordinary_queue(intent: Intent) -> None:
    """A matter that has just become an emergency must not wait behind a slow model, or a morning's other cards.

    Only its concern is locked, and locking the card's others now could deadlock. So this compares and sets instead.
    """
    unsent = Message.objects.filter(status__in=Message.IN_FLIGHT, in_doubt_since=None, lane=Message.Lane.ORDINARY)
    for message in unsent.filter(sections__intent=intent):
        if unsent.filter(pk=message.pk).update(status=Message.Status.WITHDRAWN, due_at=None, left_at=None):
            on_it = Intent.objects.filter(sections__message=message, status=Intent.Status.CARDED)
            on_it.update(status=Intent.Status.WAITING, check_at=timezone.now())
