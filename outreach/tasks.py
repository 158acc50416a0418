"""Outreach in the background: from a timer to the gate, and from there to the person's screen."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from concerns.foresight import heed_policy
from concerns.models import Concern, Intent
from concerns.scan import scan
from concerns.waking import look_again_for, touched_by
from facts import inbox
from facts.items import emergencies
from facts.models import Fact, InboxEntry
from outreach import composer, engine, failed_writes
from outreach.brief.preparing import prepare_briefs, reset_timers
from outreach.channels import ORDINARY_PACE, URGENT_PACE
from outreach.delivery import outbox, redrawing
from outreach.gate.assembling import assemble_all
from outreach.models import Message
from outreach.snapshot import at_the_gate
from people.models import BriefTimer, Change
from stages.registry import stage

COMPOSING, READY, SENT = Message.Status.COMPOSING, Message.Status.READY, Message.Status.SENT
ORDINARY, EMERGENCY, REPLY = Message.Lane.ORDINARY, Message.Lane.EMERGENCY, Message.Lane.REPLY

# With more people changed than this, it is less work to look at everything than to find out whom they touch.
MOST_SINGLED_OUT = 50


def _outbox(status: Message.Status, *lanes: Message.Lane, **more: bool) -> Callable[[], QuerySet[Message]]:
    return lambda: Message.objects.filter(status=status, lane__in=lanes, **more)


@stage("changes", Change.objects.all)
def apply_changes(claimed: list[Change]) -> None:
    (change,) = claimed
    with transaction.atomic():
        others = list(Change.objects.filter(due_at__lte=timezone.now()))
        changed = {each.person_id for each in (change, *others)}
        people = None if "" in changed or len(changed) > MOST_SINGLED_OUT else touched_by(changed)
        look_again_for(people)
        reset_timers(people)
        outbox.wake_held_replies()
        Change.objects.filter(pk__in=[each.pk for each in others]).delete()
    if people is None:
        heed_policy()
    scan(people)
    change.delete()


# A large batch, because each reads all that is followed up in the company.
@stage("briefs", BriefTimer.objects.all, batch=500)
def make_briefs(timers: list[BriefTimer]) -> None:
    prepare_briefs(timers)


@stage("failed_writes", lambda: InboxEntry.objects.filter(fact__fact_type=Fact.Type.WRITE_FAILED))
def tell_of_failed_writes(entries: list[InboxEntry]) -> None:
    with inbox.counting_failures(entries):
        failed_writes.tell_of(entries)


@stage("timers", Concern.objects.all, batch=25, urgent_if=emergencies("item"))
def check_escalations(concerns: list[Concern]) -> None:
    engine.check_escalations([each.pk for each in concerns])


@stage("gate", at_the_gate, due="check_at", batch=25, urgent_if=emergencies("concern__item"))
def execute_outreach(intents: list[Intent]) -> None:
    assemble_all({each.recipient_id for each in intents})


@stage("compose_urgent", _outbox(COMPOSING, EMERGENCY), threads=2, is_urgent=True)
def compose_urgent(messages: list[Message]) -> None:
    composer.compose(*messages)


@stage("compose", _outbox(COMPOSING, ORDINARY), threads=3)
def compose(messages: list[Message]) -> None:
    composer.compose(*messages)


# One at a time, because two replies to one person must arrive in their order.
@stage("send_urgent", _outbox(READY, EMERGENCY, REPLY, attachment__isnull=True), is_urgent=True, allowance=URGENT_PACE)
def send_urgent(messages: list[Message]) -> None:
    outbox.deliver_all(messages)


@stage("send_files", _outbox(READY, REPLY, attachment__isnull=False), allowance=URGENT_PACE)
def send_files(messages: list[Message]) -> None:
    outbox.deliver_all(messages)


@stage("send", _outbox(READY, ORDINARY), batch=13, threads=2, allowance=ORDINARY_PACE)
def send(messages: list[Message]) -> None:
    outbox.deliver_all(messages)


@stage("redraw", Intent.objects.all, due="redraw_at", batch=25)
def redraw(intents: list[Intent]) -> None:
    redrawing.redraw_cards_of(intents)


@stage("redraw_replies", lambda: Message.objects.filter(status=SENT), due="redraw_at")
def redraw_replies(messages: list[Message]) -> None:
    redrawing.redraw_message(*messages)
