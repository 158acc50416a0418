"""From a timer to the gate, and from there to the person's screen."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from concerns.lifecycle import look_again_at_all
from concerns.models import Concern, Intent
from concerns.scan import scan
from connectors.feishu import pace
from outreach import composer, gate, outbox
from outreach.follow_up import check_escalation
from outreach.models import Message
from people.models import Change
from stages.registry import stage

COMPOSING, READY, SENT = Message.Status.COMPOSING, Message.Status.READY, Message.Status.SENT
ORDINARY, EMERGENCY, REPLY = Message.Lane.ORDINARY, Message.Lane.EMERGENCY, Message.Lane.REPLY


def _outbox(status: Message.Status, *lanes: Message.Lane, **more: bool) -> Callable[[], QuerySet[Message]]:
    return lambda: Message.objects.filter(status=status, lane__in=lanes, **more)


@stage("changes", Change.objects.all)
def apply_changes(changes: list[Change]) -> None:
    with transaction.atomic():
        Change.objects.filter(due_at__lte=timezone.now()).delete()
        look_again_at_all()
        outbox.wake_paused_replies()
    scan()
    changes[0].delete()


@stage("timers", Concern.objects.all, urgent_if=Q(item__kind="incident", item__priority="critical"))
def follow_up(concerns: list[Concern]) -> None:
    check_escalation(concerns[0].pk)


@stage(
    "gate",
    lambda: Intent.objects.filter(status=Intent.Status.WAITING),
    due="check_at",
    urgent_if=Q(concern__item__kind="incident", concern__item__priority="critical"),
)
def pass_the_gate(intents: list[Intent]) -> None:
    gate.assemble(intents[0].recipient_id)


@stage("compose", _outbox(COMPOSING, ORDINARY), threads=3)
def compose(messages: list[Message]) -> None:
    composer.compose(*messages)


@stage("compose_urgent", _outbox(COMPOSING, EMERGENCY), threads=2, is_urgent=True)
def compose_urgent(messages: list[Message]) -> None:
    composer.compose(*messages)


@stage("send_urgent", _outbox(READY, EMERGENCY, REPLY, attachment__isnull=True), is_urgent=True, allowance=pace.URGENT)
def send_urgent(messages: list[Message]) -> None:
    outbox.deliver(*messages)


@stage("send_files", _outbox(READY, REPLY, attachment__isnull=False), allowance=pace.URGENT)
def send_files(messages: list[Message]) -> None:
    outbox.deliver(*messages)


@stage("send", _outbox(READY, ORDINARY), threads=5, allowance=pace.ORDINARY)
def send(messages: list[Message]) -> None:
    outbox.deliver(*messages)


@stage("redraw", Intent.objects.all, due="redraw_at")
def redraw(intents: list[Intent]) -> None:
    outbox.redraw(*intents)


@stage("redraw_replies", lambda: Message.objects.filter(status=SENT), due="redraw_at")
def redraw_replies(messages: list[Message]) -> None:
    outbox.redraw_message(*messages)
