"""Recording what became of an attempt to send, and what follows from it for the matters on the card."""

from datetime import datetime
from typing import Literal

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from concerns import decisions, lifecycle
from concerns.models import Decision, Intent
from concerns.reasons import Reason
from connectors.errors import BadContent, MaybeTaken, ServiceError, Unreachable
from outreach import cards, channels, chat, engine, face, messages
from outreach.models import Message
from outreach.results import write_result
from people.models.layers import Channel

Status = Message.Status


@transaction.atomic
def record_failure(message: Message, error: ServiceError, earlier_doubt: datetime | None) -> None:
    messages.lock(message)
    if message.status != Status.READY:
        return
    if isinstance(error, MaybeTaken):
        messages.postpone(message, error, Reason.CHANNEL_UNAVAILABLE)
    elif isinstance(error, BadContent):
        _say_it_more_simply(message, error)
    elif isinstance(error, Unreachable):
        _record_refusal(message, error)
    else:
        messages.postpone(message, error, Reason.CHANNEL_UNAVAILABLE, in_doubt_since=earlier_doubt)


def _say_it_more_simply(message: Message, error: BadContent) -> None:
    """The card, then its text, then both again without titles. A refusal of content says nothing about the person."""
    # The same content would have been refused every time, so no earlier attempt can have been taken.
    refusal = {"error": str(error), "in_doubt_since": None}
    if message.card and message.channel == Channel.FEISHU:
        messages.advance(message, Status.READY, due_at=timezone.now(), card=None, **refusal)
    elif message.lane != Message.Lane.REPLY and not message.is_bare:
        message.is_bare = True
        with translation.override(message.recipient.language):
            bare = {"is_bare": True, "card": cards.draw(message), "text": face.as_text(message)}
        messages.advance(message, Status.READY, due_at=timezone.now(), **bare, **refusal)
    else:
        messages.advance(message, Status.FAILED, **refusal)
        _leave_to_an_admin(message, "failed", Reason.CONTENT_REFUSED)
        tell_whoever_asked(message)


def _record_refusal(message: Message, error: ServiceError) -> None:
    if message.group:
        messages.advance(message, Status.READY, due_at=timezone.now(), error=str(error), in_doubt_since=None, group="")
        return
    refusal = {"error": str(error), "in_doubt_since": None, "refused_by": [*message.refused_by, message.channel]}
    messages.advance(message, Status.READY, due_at=timezone.now(), **refusal)
    if channels.binding_for(message) is None:
        messages.advance(message, Status.FAILED)
        tell_whoever_asked(message)
        for intent in messages.locked_intents(message):
            if intent.status == Intent.Status.CARDED:
                engine.pass_over(intent, Reason.CHANNEL_REFUSED)


@transaction.atomic
def record_sent(message: Message, channel_message_id: str, at: datetime) -> None:
    messages.lock(message)
    if message.status in (Status.READY, Status.UNKNOWN):
        messages.advance(message, Status.SENT, channel_message_id=channel_message_id, left_at=at, in_doubt_since=None)
        for intent in messages.locked_intents(message):
            engine.record_delivery(intent, at)


@transaction.atomic
def mark_unknown(message: Message, error: ServiceError) -> None:
    messages.lock(message)
    if message.status != Status.READY:
        return
    messages.advance(message, Status.UNKNOWN, error=str(error), left_at=message.in_doubt_since)
    _leave_to_an_admin(message, "unknown", Reason.DELIVERY_UNKNOWN)
    tell_whoever_asked(message)


def tell_whoever_asked(message: Message) -> None:
    """They were told that a colleague would get their message, or that a file would follow, and it has not."""
    if message.in_reply_to is None or not (message.sender or channels.attachment_of(message)):
        return
    with translation.override((message.sender or message.recipient).language):
        if not message.sender:
            text = _("I could not deliver %(name)s in Feishu.") % {"name": message.text}
        elif message.status == Status.UNKNOWN:
            text = _("I cannot tell whether your message reached %(name)s.") % {"name": message.recipient}
        else:
            text = _("I could not deliver your message to %(name)s.") % {"name": message.recipient}
        chat.say(message.in_reply_to, text)


def _leave_to_an_admin(message: Message, result: Literal["failed", "unknown"], reason: Reason) -> None:
    for intent in messages.locked_intents(message):
        write_result(intent, result)
        decisions.record_for_intent(intent, Decision.Action.HELD, reason)
        if intent.status != Intent.Status.CARDED or intent.kind not in Intent.QUESTIONS:
            continue
        if message.lane == Message.Lane.EMERGENCY:
            # An emergency cannot wait for an admin. "I could not reach them" is all that we know, and blames nobody.
            engine.pass_over(intent, reason)
        else:
            lifecycle.stall(intent.concern, reason)
