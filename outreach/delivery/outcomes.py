"""What became of an attempt to send, and what follows from it for the matters on the card."""

from copy import copy
from datetime import datetime
from typing import Literal

from django.utils import translation
from django.utils.translation import gettext as _

from concerns import decisions, lifecycle
from concerns.models import Decision, Intent
from concerns.reasons import Reason
from connectors.errors import BadContent, MaybeTaken, ServiceError, Unreachable
from outreach import channels, chat
from outreach.delivery import messages
from outreach.delivery.faces import attachment_of
from outreach.delivery.results import record_result
from outreach.ladder import moves
from outreach.models import Message
from outreach.snapshot import Snapshot
from outreach.wording.face import as_text, face_of

Status = Message.Status


def record_sent(snapshot: Snapshot, message: Message, channel_message_id: str, at: datetime) -> None:
    if message.status in (Status.READY, Status.UNKNOWN):
        receipt = {"channel_message_id": channel_message_id, "left_at": at, "in_doubt_since": None}
        messages.advance(snapshot, message, Status.SENT, **receipt)
        for intent in snapshot.said_by(message):
            moves.record_delivery(snapshot.plan, snapshot.matter_of(intent), intent, at)


def record_failure(snapshot: Snapshot, message: Message, error: ServiceError, earlier_doubt: datetime | None) -> None:
    if message.status != Status.READY:
        return
    if isinstance(error, MaybeTaken):
        messages.postpone(snapshot, message, error, Reason.CHANNEL_UNAVAILABLE)
    elif isinstance(error, BadContent | Unreachable):
        # It would have been refused every time, so no earlier attempt can have been taken.
        snapshot.plan.set(message, due_at=snapshot.plan.now, error=str(error), in_doubt_since=None)
        (_say_it_more_simply if isinstance(error, BadContent) else _record_refusal)(snapshot, message)
    else:
        messages.postpone(snapshot, message, error, Reason.CHANNEL_UNAVAILABLE, in_doubt_since=earlier_doubt)


def _say_it_more_simply(snapshot: Snapshot, message: Message) -> None:
    """The card, then without its fields, then its text, then without titles. This says nothing about the person."""
    plan = snapshot.plan
    plan.set(message, refusals=message.refusals + 1)
    if _would_differ(snapshot, message, has_fields=False):
        plan.set(message, has_fields=False)
    elif _would_differ(snapshot, message, as_card=False):
        plan.set(message, as_card=False)
    elif message.is_bare or message.sender_id or attachment_of(message):
        messages.advance(snapshot, message, Status.FAILED)
        _leave_to_an_admin(snapshot, message, "failed", Reason.CONTENT_REFUSED)
    elif message.lane == Message.Lane.REPLY:
        with translation.override(message.recipient.language):
            notice = _("I have an answer for you, but the chat's content check would not let it through.")
        plan.set(message, is_bare=True, preface=notice, text=notice)
    else:
        plan.set(message, is_bare=True, as_card=True)
        plan.set(message, text=as_text(snapshot, message))


def _would_differ(snapshot: Snapshot, message: Message, **changes: bool) -> bool:
    channel, simpler = channels.named(message.channel), copy(message)
    vars(simpler).update(changes)
    return channel.render(face_of(snapshot, message)) != channel.render(face_of(snapshot, simpler))


def _record_refusal(snapshot: Snapshot, message: Message) -> None:
    if message.group:
        snapshot.plan.set(message, group="", thread_id="")
        return
    snapshot.plan.set(message, refused_by=[*message.refused_by, message.channel])
    if channels.binding_for(message, snapshot.company.channels_of(message.recipient)) is None:
        messages.advance(snapshot, message, Status.FAILED)
        snapshot.plan.call(tell_whoever_asked, message)
        for intent in messages.carded(snapshot, message):
            if matter := snapshot.matter_of(intent):
                moves.pass_over(matter, intent, Reason.CHANNEL_REFUSED)
            else:
                moves.give_up_on(snapshot.plan, intent, Reason.CHANNEL_REFUSED)


def mark_unknown(snapshot: Snapshot, message: Message, error: ServiceError) -> None:
    messages.advance(snapshot, message, Status.UNKNOWN, error=str(error), left_at=message.in_doubt_since)
    _leave_to_an_admin(snapshot, message, "unknown", Reason.DELIVERY_UNKNOWN)


def _leave_to_an_admin(snapshot: Snapshot, message: Message, result: Literal["failed", "unknown"], why: Reason) -> None:
    snapshot.plan.call(tell_whoever_asked, message)
    for intent in snapshot.said_by(message):
        record_result(snapshot.plan, intent, result)
        decisions.record_for_intent(snapshot.plan, intent, Decision.Action.HELD, why)
        matter = snapshot.matter_of(intent)
        if matter is None or intent.status != Intent.Status.CARDED or intent.kind not in Intent.QUESTIONS:
            continue
        if message.lane == Message.Lane.EMERGENCY:
            # An emergency cannot wait for an admin. "I could not reach them" is all that we know, and blames nobody.
            moves.pass_over(matter, intent, why)
        else:
            lifecycle.stall(matter, why)


def tell_whoever_asked(message: Message) -> None:
    """They were told that a colleague would get their message, or that a file would follow, and it has not."""
    if message.in_reply_to is None or not (message.sender or attachment_of(message)):
        return
    with translation.override((message.sender or message.recipient).language):
        if not message.sender:
            text = _("I could not deliver %(name)s in Feishu.") % {"name": message.text}
        elif message.status == Status.UNKNOWN:
            text = _("I cannot tell whether your message reached %(name)s.") % {"name": message.recipient}
        else:
            text = _("I could not deliver your message to %(name)s.") % {"name": message.recipient}
        chat.say(message.in_reply_to, text)
