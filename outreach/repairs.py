"""What an admin can do about a message that is stuck. Each does nothing to a message in another state."""

from django.db import transaction
from django.utils import timezone

from concerns import lifecycle
from concerns.models import Intent
from outreach import composer, messages, outcomes
from outreach.models import Message
from stages.nudges import nudge


@transaction.atomic
def mark_arrived(message: Message) -> None:
    """The wait starts now, as nobody can say when the person first saw it."""
    messages.lock(message)
    if message.status == Message.Status.UNKNOWN:
        outcomes.record_sent(message, "", timezone.now())


@transaction.atomic
def send_again(message: Message) -> None:
    messages.lock(message)
    if message.status not in (Message.Status.UNKNOWN, Message.Status.FAILED):
        return
    Message.objects.filter(pk=message.pk).update(acknowledged_at=None)
    for intent in messages.locked_intents(message):
        if intent.status == Intent.Status.CARDED and intent.kind in Intent.QUESTIONS:
            lifecycle.contact(intent.concern, intent)
    if message.lane == Message.Lane.REPLY:
        messages.advance(
            message, Message.Status.READY, due_at=timezone.now(), in_doubt_since=None, left_at=None, refused_by=[]
        )
    else:
        messages.withdraw(message)
    nudge()


def acknowledge(message: Message) -> None:
    """It stays failed, and can still be sent again, but no longer asks for attention."""
    failed = Message.objects.filter(pk=message.pk, status=Message.Status.FAILED, acknowledged_at=None)
    failed.update(acknowledged_at=timezone.now())


def send_plainly(message: Message) -> None:
    """For a message that the model will not write."""
    composer.finish(message)
    nudge()
