"""Moving a message through the outbox."""

from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from concerns import decisions
from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from connectors.prepared import prepared
from outreach.models import Message, Section
from people.models import Person

FIRST_RETRY = timedelta(seconds=10)
LONGEST_RETRY = timedelta(minutes=5)


def lock_recipient(person_id: str) -> Person:
    """All that decides or records a person's messages holds this lock, so their limits hold with many workers."""
    return _lock_person(person_id)[0]


@prepared
def _lock_person(person_id: str) -> QuerySet[Person]:
    return Person.objects.select_for_update(no_key=True).filter(pk=person_id).order_by()


def lock(message: Message) -> None:
    """Lock its recipient and then its concerns, and read it afresh."""
    recipient = lock_recipient(message.recipient_id)
    if connection.features.has_select_for_update:
        _lock_concerns(message.pk)
    message.refresh_from_db()
    message.recipient = recipient


@prepared
def _lock_concerns(message_id: int) -> QuerySet[Concern, Any]:
    concerns = Concern.objects.filter(pk__in=Section.objects.filter(message=message_id).values("intent__concern"))
    return concerns.select_for_update(no_key=True).order_by("pk").values_list("pk")


def locked_intents(message: Message) -> list[Intent]:
    """What an unprompted message says. It must be locked. A reply only repeats earlier questions."""
    if message.lane == Message.Lane.REPLY:
        return []
    return sorted((section.intent for section in sections_of(message)), key=lambda each: (each.concern_id, each.pk))


def sections_of(message: Message) -> list[Section]:
    """With all that it takes to check, word or draw them."""
    sections = _sections(message.pk)
    for section in sections:
        section.message = message
        with_recipient(section.intent, message.recipient)
    return sections


@prepared
def _sections(message_id: int) -> QuerySet[Section]:
    return Section.objects.filter(message=message_id).select_related("intent__turn", "intent__concern__item")


def with_recipient(intent: Intent, recipient: Person) -> Intent:
    """Most matters are the recipient's own, and each place that names them would otherwise read their row again."""
    concern = intent.concern
    for row, name in (
        (intent, "recipient"),
        (intent, "about"),
        (concern, "owner"),
        (concern, "holder"),
        (concern.item, "owner"),
    ):
        if getattr(row, f"{name}_id") == recipient.pk:
            setattr(row, name, recipient)
    return intent


def advance(message: Message, status: Message.Status, **fields: Any) -> bool:
    """False if the message has moved on since it was read, in which case nothing is written."""
    changes = {"status": status, "due_at": None, **fields}
    if not Message.objects.filter(pk=message.pk, status=message.status).update(**changes):
        return False
    for name, value in changes.items():
        setattr(message, name, value)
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
