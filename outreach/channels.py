"""Which channel a message takes, and what differs between them. Limits are the gate's, and count across both."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from connectors import telegram as telegram_api
from connectors.feishu import client as feishu_api
from connectors.feishu import files
from connectors.feishu.client import Receipt
from connectors.feishu.markup import inert_text
from outreach import cards, telegram
from outreach.models import Attachment, Message
from people.directory import channels_of
from people.models import ChannelBinding
from people.models.layers import Channel

# How long a message in doubt can be sent again without repeating it. Feishu keeps a key for an hour, of which the
# margin covers a slow call and a clock that is off. Telegram takes no key.
KEY_LIFETIMES = {Channel.FEISHU: timedelta(minutes=55), Channel.TELEGRAM: timedelta()}
FAILURES_BEFORE_FALLBACK = 3


def binding_for(message: Message) -> ChannelBinding | None:
    """None once every channel has refused it. A reply, or a message in doubt, cannot change its channel."""
    bindings = [each for each in channels_of(message.recipient) if each.channel not in message.refused_by]
    if (message.in_reply_to_id and not message.sender_id) or message.in_doubt_since:
        return next((each for each in bindings if each.channel == message.channel), None)
    # While the preferred channel is down, the two take turns.
    patience = 1 if message.lane == Message.Lane.EMERGENCY else FAILURES_BEFORE_FALLBACK
    turn = max(0, message.failures - patience + 1)
    return bindings[turn % len(bindings)] if bindings else None


def key_lifetime(message: Message) -> timedelta:
    return KEY_LIFETIMES[Channel(message.channel)]


def fits(message: Message) -> bool:
    may_use_telegram = any(each.channel == Channel.TELEGRAM for each in channels_of(message.recipient))
    return cards.fits(cards.draw(message)) and (not may_use_telegram or telegram.fits(telegram.draw(message)))


def send(message: Message, binding: ChannelBinding) -> Receipt:
    if binding.channel == Channel.TELEGRAM:
        return telegram_api.send(binding.channel_id, telegram.draw(message))
    return feishu_api.send(message.group or binding.channel_id, *_content(message), message.key)


def _content(message: Message) -> tuple[feishu_api.MessageType, dict[str, Any]]:
    if message.card:
        return "interactive", message.card
    attachment = attachment_of(message)
    if attachment is None:
        return "text", {"text": inert_text(message.text)}
    if not attachment.file_key:
        attachment.file_key = files.upload(attachment.name, bytes(attachment.data), attachment.is_image)
        attachment.data = b""
        attachment.save()
    return (
        ("image", {"image_key": attachment.file_key})
        if attachment.is_image
        else ("file", {"file_key": attachment.file_key})
    )


def attachment_of(message: Message) -> Attachment | None:
    return Attachment.objects.filter(message=message).first() if message.is_private else None


def mark_of(message: Message) -> str:
    """What to look for in a chat that is read back."""
    if attachment := attachment_of(message):
        return attachment.file_key or message.key
    return message.key if message.card else feishu_api.serialize(inert_text(message.text))


def update(message: Message) -> dict[str, Any] | None:
    """Bring a sent message up to date, and return what it now shows."""
    if message.channel == Channel.TELEGRAM:
        post = telegram.draw(message)
        binding = message.recipient.channel_bindings.filter(channel=Channel.TELEGRAM).first()
        if binding and asdict(post) != message.redrawn_card:
            telegram_api.edit(binding.channel_id, message.channel_message_id, post)
        return asdict(post)
    if message.card is None:
        return None
    card = cards.draw(message)
    if card != (message.redrawn_card or message.card):
        feishu_api.patch_card(message.channel_message_id, card)
    return card
