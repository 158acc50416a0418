"""What an admin can do about a message that is stuck. Each does nothing to a message in another state."""

from django.utils import timezone

from concerns import lifecycle
from concerns.models import Intent
from outreach import composer
from outreach.delivery import messages, outcomes
from outreach.models import Message
from outreach.snapshot import deciding
from stages.nudges import nudge


def mark_arrived(message: Message) -> None:
    """The wait starts now, as nobody can say when the person first saw it."""
    with deciding(messages=[message]) as snapshot:
        if snapshot.messages[0].status == Message.Status.UNKNOWN:
            outcomes.record_sent(snapshot, snapshot.messages[0], "", timezone.now())


def send_again(message: Message) -> None:
    with deciding(messages=[message]) as snapshot:
        (message,) = snapshot.messages
        if message.status not in (Message.Status.UNKNOWN, Message.Status.FAILED):
            return
        snapshot.plan.set(message, acknowledged_at=None)
        for intent in messages.carded(snapshot, message):
            if (matter := snapshot.matter_of(intent)) and intent.kind in Intent.QUESTIONS:
                lifecycle.contact(matter, intent)
        if message.lane == Message.Lane.REPLY:
            afresh = {"due_at": timezone.now(), "in_doubt_since": None, "left_at": None}
            messages.advance(snapshot, message, Message.Status.READY, refused_by=[], **afresh)
        else:
            messages.withdraw(snapshot, message)
        nudge()


def acknowledge(message: Message) -> None:
    """It stays failed, and can still be sent again, but no longer asks for attention."""
    failed = Message.objects.filter(pk=message.pk, status=Message.Status.FAILED, acknowledged_at=None)
    failed.update(acknowledged_at=timezone.now())


def send_plainly(message: Message) -> None:
    """For a message that the model will not write."""
    composer.finish(message)
    nudge()
