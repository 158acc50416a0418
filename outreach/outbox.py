"""Sending (W3). The attempt is on record before the call, and no call is made inside a transaction."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from concerns.models import Intent
from concerns.reasons import Reason
from connectors.errors import BadContent, CardGone, ServiceError, Unreachable
from connectors.feishu import client
from outreach import channels, gate, messages, outcomes
from outreach.models import Message
from people.directory import remember_chat
from people.models import ChannelBinding, Policy
from people.models.layers import Channel
from people.worktime import working_time

log = logging.getLogger(__name__)

Status = Message.Status

CLOCK_MARGIN = timedelta(minutes=5)
# A reply this late would arrive out of the blue, so it keeps to working hours like anything else.
STALE_REPLY = timedelta(minutes=15)
REDRAW_AGAIN = timedelta(minutes=1)


def deliver(message: Message) -> None:
    with transaction.atomic():
        messages.lock(message)
        if message.status != Status.READY:
            return
        now, doubt = timezone.now(), message.in_doubt_since
        binding = channels.binding_for(message)
        may_go = _may_go(message) and (doubt is None or now < doubt + channels.key_lifetime(message))
        if may_go and binding:
            attempt = {"channel": binding.channel, "in_doubt_since": doubt or now}
            messages.advance(message, Status.READY, due_at=message.due_at, **attempt)
        elif doubt is None:
            _stand_down(message, binding)
            return
    if may_go and binding:
        _attempt(message, binding, earlier_doubt=doubt)
    else:
        _settle_doubt(message, binding)


def _may_go(message: Message) -> bool:
    if message.lane == Message.Lane.REPLY:
        at = None if message.recipient.has_left else _reply_may_go_at(message)
        return at is not None and at <= timezone.now()
    is_outgrown = message.failures and not message.in_doubt_since and gate.has_more_to_take(message)
    return gate.may_leave(message) and not is_outgrown


def _reply_may_go_at(message: Message) -> datetime | None:
    policy, now = Policy.current(), timezone.now()
    if policy.mode == Policy.Mode.PAUSED:
        return None
    assert message.in_reply_to
    if message.sender_id or now - message.in_reply_to.occurred_at > STALE_REPLY:
        return working_time(message.recipient, policy).next_working(now)
    return now


def wake_paused_replies() -> None:
    Message.objects.filter(status=Status.READY, due_at=None).update(due_at=timezone.now())


def _stand_down(message: Message, binding: ChannelBinding | None) -> None:
    if message.lane == Message.Lane.REPLY and binding and not message.recipient.has_left:
        messages.advance(message, Status.READY, due_at=_reply_may_go_at(message))
    else:
        messages.withdraw(message)
        outcomes.tell_whoever_asked(message)


def _attempt(message: Message, binding: ChannelBinding, earlier_doubt: datetime | None) -> None:
    try:
        receipt = channels.send(message, binding)
    except ServiceError as error:
        if str(error) != message.error:
            log.warning("%s did not accept message %s: %s", binding.channel, message.pk, error)
        outcomes.record_failure(message, error, earlier_doubt)
    else:
        if not message.group and receipt.chat_id != binding.chat_id:
            remember_chat(binding.channel, binding.channel_id, receipt.chat_id)
        outcomes.record_sent(message, receipt.message_id, receipt.created_at)


def find_in_chat(message: Message, chat_id: str) -> bool:
    """Read the chat back, and record the message as sent if it is there."""
    assert message.in_doubt_since
    mark = channels.mark_of(message)
    listed = client.sent_since(chat_id, message.in_doubt_since - CLOCK_MARGIN)
    in_this_chat = Message.objects.filter(group=message.group) if message.group else message.recipient.messages
    known = in_this_chat.values_list("channel_message_id", flat=True)
    strays = [each for each in listed if each.message_id not in known]
    if found := next((each for each in strays if mark in each.content), None):
        outcomes.record_sent(message, found.message_id, found.created_at)
        return True
    others_in_doubt = message.recipient.messages.exclude(pk=message.pk).filter(in_doubt_since__isnull=False)
    if len(strays) > others_in_doubt.count():
        raise CardGone("The chat holds a message of ours that cannot be told from this one.")
    return False


def _settle_doubt(message: Message, binding: ChannelBinding | None) -> None:
    """Feishu may have the message, and we cannot simply send it again: its key has lapsed, or the gate has shut."""
    assert message.in_doubt_since
    key_lapses = message.in_doubt_since + channels.key_lifetime(message)
    try:
        chat_id = message.group or (binding and binding.channel == Channel.FEISHU and binding.chat_id)
        if not chat_id:
            raise CardGone("The channel's answer was lost, and there is no chat that we can read back.")
        if not find_in_chat(message, chat_id):
            messages.advance(message, Status.READY, due_at=timezone.now(), in_doubt_since=None)
    except ServiceError as error:
        # Feishu's own refusals come with a code. Without one it is down, and can be asked when it is back.
        is_final = isinstance(error, CardGone) or error.code is not None
        if is_final and timezone.now() >= key_lapses:
            outcomes.mark_unknown(message, error)
        else:
            messages.postpone(message, error, Reason.CHANNEL_UNAVAILABLE)


def redraw(intent: Intent) -> None:
    """Update in place every card that shows the intent."""
    showing = Message.objects.filter(sections__intent=intent, status=Status.SENT).exclude(channel_message_id="")
    left_over = [message for message in showing if not _update(message)]
    again_at = timezone.now() + REDRAW_AGAIN if left_over else None
    # If the intent changed again meanwhile, its newer time stands.
    Intent.objects.filter(pk=intent.pk, redraw_at=intent.redraw_at).update(redraw_at=again_at)


def redraw_message(message: Message) -> None:
    again_at = None if _update(message) else timezone.now() + REDRAW_AGAIN
    Message.objects.filter(pk=message.pk, redraw_at=message.redraw_at).update(redraw_at=again_at)


def _update(message: Message) -> bool:
    """False if it is worth another try."""
    try:
        Message.objects.filter(pk=message.pk).update(redrawn_card=channels.update(message))
    except (CardGone, BadContent, Unreachable) as error:
        # Its buttons are checked when pressed, so an old face misleads but cannot do harm.
        log.warning("The card of message %s cannot be updated: %s", message.pk, error)
    except ServiceError:
        return False
    return True
