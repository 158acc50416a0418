"""Messages that a channel may have taken, and that we cannot simply send again (W3)."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from concerns.reasons import Reason
from connectors.clock import on_our_clock, on_their_clock
from connectors.errors import CardGone, ServiceError
from outreach import channels
from outreach.channels.face import Face
from outreach.delivery import messages, outcomes
from outreach.delivery.faces import attachment_of
from outreach.models import Message
from outreach.snapshot import Snapshot, deciding
from people.models import Person

CLOCK_MARGIN = timedelta(minutes=5)


def settle(seen: Snapshot, message: Message) -> None:
    """Its key has lapsed, or the gate has shut."""
    assert message.in_doubt_since
    key_lapses = message.in_doubt_since + channels.named(message.channel).key_lifetime
    binding = channels.binding_for(message, seen.company.channels_of(message.recipient))
    error = None
    try:
        if find_in_chat(message, message.thread_id or message.group or (binding.chat_id if binding else "")):
            return
    except ServiceError as failure:
        error = failure
    with deciding(messages=[message]) as snapshot:
        (message,) = snapshot.messages
        if message.status != Message.Status.READY:
            return
        if error is None:
            snapshot.plan.set(message, due_at=timezone.now(), in_doubt_since=None)
        # A service's own refusals come with a code. Without one it is down, and can be asked when it is back.
        elif (isinstance(error, CardGone) or error.code is not None) and timezone.now() >= key_lapses:
            outcomes.mark_unknown(snapshot, message, error)
        else:
            messages.postpone(snapshot, message, error, Reason.CHANNEL_UNAVAILABLE)


def find_in_chat(message: Message, chat_id: str) -> bool:
    """Read the chat back, and record the message as sent if it is there."""
    assert message.in_doubt_since
    channel = channels.named(message.channel)
    mark = channel.mark(Face(message, file=attachment_of(message)))
    listed = channel.read_back(chat_id, on_their_clock(message.in_doubt_since) - CLOCK_MARGIN)
    in_this_chat = Message.objects.filter(group=message.group) if message.group else message.recipient.messages
    known = in_this_chat.values_list("channel_message_id", flat=True)
    strays = [each for each in listed if each.message_id not in known]
    if found := next((each for each in strays if mark in each.content), None):
        with deciding(messages=[message]) as snapshot:
            outcomes.record_sent(snapshot, snapshot.messages[0], found.message_id, on_our_clock(found.created_at))
        return True
    others_in_doubt = message.recipient.messages.exclude(pk=message.pk).filter(in_doubt_since__isnull=False)
    if len(strays) > others_in_doubt.count():
        raise CardGone("The chat holds a message of ours that cannot be told from this one.")
    return False


def look_for_cards(person: Person, channel: str, chat_id: str) -> None:
    """They have written, and may be answering a card that we do not know arrived."""
    in_doubt = person.messages.filter(in_doubt_since__isnull=False, channel=channel)
    for message in in_doubt.exclude(lane=Message.Lane.REPLY):
        with suppress(ServiceError):
            find_in_chat(message, chat_id)
