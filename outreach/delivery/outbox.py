"""Sending (W3). The attempt is on record before the call, and no call is made inside a transaction."""

import logging
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from django.db.models import Q
from django.utils import timezone

from concerns.intents import REDRAW_DELAY
from connectors.clock import on_our_clock
from connectors.errors import ServiceError
from connectors.feishu.usage import counted_together
from outreach import channels
from outreach.channels.base import Receipt
from outreach.channels.face import Face
from outreach.delivery import doubts, messages, outcomes
from outreach.delivery.faces import full_face
from outreach.delivery.redrawing import digest
from outreach.gate.checking import has_more_to_take, may_leave, review_all
from outreach.gate.traffic import Traffic, load_traffic
from outreach.models import Message
from outreach.snapshot import Snapshot, deciding
from people.company import Company
from people.models import ChannelBinding, Policy

log = logging.getLogger(__name__)

Status, REPLY = Message.Status, Message.Lane.REPLY

# A reply this late would arrive out of the blue, so it keeps to working hours like anything else.
STALE_REPLY = timedelta(minutes=15)


@dataclass(frozen=True)
class Attempt:
    message: Message
    binding: ChannelBinding
    earlier_doubt: datetime | None


def deliver(message: Message) -> None:
    deliver_all([message])


def deliver_all(batch: Collection[Message]) -> None:
    """They are checked together and set out together, so that none leaves long after its check."""
    stuck = [each.recipient_id for each in batch if each.failures and each.lane != REPLY]
    with deciding(messages=batch, waiting_for=stuck) as snapshot:
        ready = [each for each in snapshot.messages if each.status == Status.READY]
        traffic = Traffic()
        if cards := [each for each in ready if each.lane != REPLY]:
            review_all(snapshot)
            traffic = load_traffic([each.recipient_id for each in cards], snapshot.company)
        decided = [(each, _prepare(snapshot, traffic, each)) for each in ready]
    if attempts := [attempt for _message, attempt in decided if attempt]:
        _make(attempts, [full_face(snapshot, each.message) for each in attempts])
    for message, attempt in decided:
        if attempt is None and message.in_doubt_since:
            doubts.settle(snapshot, message)


def _prepare(snapshot: Snapshot, traffic: Traffic, message: Message) -> Attempt | None:
    now, doubt = snapshot.company.now, message.in_doubt_since
    binding = channels.binding_for(message, snapshot.company.channels_of(message.recipient))
    is_safe = doubt is None or now < doubt + channels.named(message.channel).key_lifetime
    if binding and is_safe and _may_go(snapshot, traffic, message):
        snapshot.plan.set(message, channel=binding.channel, in_doubt_since=doubt or now)
        return Attempt(message, binding, doubt)
    if doubt:
        return None
    if message.lane == REPLY and binding and not message.recipient.has_left:
        snapshot.plan.set(message, due_at=_reply_may_go_at(message, snapshot.company))
    else:
        messages.withdraw(snapshot, message)
        snapshot.plan.call(outcomes.tell_whoever_asked, message)
    return None


def _may_go(snapshot: Snapshot, traffic: Traffic, message: Message) -> bool:
    if message.lane == REPLY:
        return not message.recipient.has_left and _reply_may_go_at(message, snapshot.company) == snapshot.company.now
    is_outgrown = message.failures and not message.in_doubt_since and has_more_to_take(snapshot, traffic, message)
    return not is_outgrown and may_leave(snapshot, traffic, message)


def _reply_may_go_at(message: Message, company: Company) -> datetime | None:
    if company.policy.mode == Policy.Mode.PAUSED:
        return None
    assert message.in_reply_to
    if message.sender_id or company.now - message.in_reply_to.occurred_at > STALE_REPLY:
        return company.hours(message.recipient).next_working(company.now)
    return company.now


def wake_held_replies() -> None:
    """A change may have ended the pause, the leave or the night that they wait for. One in a worker's hands is left."""
    now = timezone.now()
    held = Q(due_at=None) | Q(due_at__gt=now + messages.LONGEST_RETRY)
    Message.objects.filter(held, status=Status.READY).update(due_at=now)


def _make(attempts: list[Attempt], faces: list[Face]) -> None:
    results = _send_together(attempts, faces)
    with deciding(messages=[each.message for each in attempts]) as snapshot:
        fresh = {each.pk: each for each in snapshot.messages}
        for attempt, face, result in zip(attempts, faces, results, strict=True):
            message = fresh[attempt.message.pk]
            if isinstance(result, Receipt):
                _record_receipt(snapshot, message, attempt.binding, face, _as_first_taken(attempt, result))
                if attempt.earlier_doubt and message.lane == REPLY and face.panels:
                    # Its questions may have been answered since the first attempt, which may be the one on show.
                    snapshot.plan.set(message, shown="", redraw_at=snapshot.plan.now + REDRAW_DELAY)
            elif isinstance(result, ServiceError):
                if str(result) != message.error:
                    log.warning("%s did not accept message %s: %s", attempt.binding.channel, message.pk, result)
                outcomes.record_failure(snapshot, message, result, attempt.earlier_doubt)
    for result in results:
        if not isinstance(result, Receipt | ServiceError):
            raise result


def _send_together(attempts: list[Attempt], faces: list[Face]) -> list[Receipt | Exception]:
    def send(attempt: Attempt, face: Face) -> Receipt | Exception:
        try:
            sent = channels.named(attempt.binding.channel).send(face.message.group or attempt.binding.channel_id, face)
        except Exception as error:
            return error
        # The channel's own time is on another clock than the wait that starts here.
        return sent if attempt.earlier_doubt else replace(sent, created_at=timezone.now())

    if len(attempts) == 1:
        return [send(attempts[0], faces[0])]
    with counted_together(), ThreadPoolExecutor(len(attempts)) as pool:
        sending = [pool.submit(copy_context().run, partial(send, *pair)) for pair in zip(attempts, faces, strict=True)]
        return [each.result() for each in sending]


def _as_first_taken(attempt: Attempt, receipt: Receipt) -> Receipt:
    """If an earlier attempt may have got through, only the channel can say since when the person has had it."""
    if attempt.earlier_doubt is None:
        return receipt
    return replace(receipt, created_at=max(on_our_clock(receipt.created_at), attempt.earlier_doubt))


def _record_receipt(
    snapshot: Snapshot, message: Message, binding: ChannelBinding, face: Face, receipt: Receipt
) -> None:
    if not message.group:
        snapshot.plan.set(binding, chat_id=receipt.chat_id)
    if message.status == Status.READY:
        snapshot.plan.set(message, shown=digest(channels.named(binding.channel), face))
    outcomes.record_sent(snapshot, message, receipt.message_id, receipt.created_at)
