"""The audit's questions. Each returns the names or ids of what is stuck, and changes nothing."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from socket import gethostname
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone, translation

from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from facts.models import InboxEntry, Source
from operations import storage
from operations.checkup import pulses
from operations.clock import skew_warning
from operations.models import Finding
from outreach.models import Message
from skills.models import Run
from stages.registry import stages

Kind, State, Status = Finding.Kind, Concern.State, Intent.Status

LATE = timedelta(minutes=15)
# No poll, call or skill takes this long, so the thread that holds the row hangs.
HUNG = timedelta(hours=2)
# These have no end that is known in advance. Whatever ends them has every concern looked at again.
OPEN_ENDED_HOLDS = (Reason.PAUSED, Reason.SOURCE_STALE, Reason.LEAVE_UNKNOWN)


def without_a_next_step() -> QuerySet[Concern]:
    """Backlog and stalled concerns have one: a person."""
    in_flight = Message.objects.filter(status__in=Message.IN_FLIGHT)
    last_reason = Decision.objects.filter(intent=OuterRef("pk")).order_by("-pk").values("reason")[:1]
    is_behind_a_card = Exists(in_flight.filter(recipient=OuterRef("recipient")))
    will_be_looked_at = Q(check_at__isnull=False) | Q(hold__in=OPEN_ENDED_HOLDS) | is_behind_a_card
    on_its_way = (
        Intent.objects.filter(concern=OuterRef("pk"), kind__in=Intent.QUESTIONS)
        .alias(hold=Subquery(last_reason))
        .filter(
            Q(status=Status.DRAFTED)
            | (Q(status=Status.WAITING) & will_be_looked_at)
            | (Q(status=Status.CARDED) & Exists(in_flight.filter(sections__intent=OuterRef("pk"))))
        )
    )
    needs_a_timer = Q(state__in=[State.WAITING, State.QUIET]) | (Q(state=State.CONTACTING) & ~Exists(on_its_way))
    return Concern.objects.filter(needs_a_timer, due_at=None).exclude(reason=Reason.ASKED_ONCE)


def _silent_parts() -> list[str]:
    # Translated when shown, since each admin has their own language.
    with translation.override(None):
        return [pulse.label for pulse in pulses() if pulse.has_gap or not (pulse.last and pulse.last.is_up)]


def _late_stages() -> list[str]:
    now = timezone.now()
    return [
        name
        for name, stage in stages().items()
        if stage.free_rows(now).filter(**{f"{stage.due}__lt": now - LATE}).exists()
        or stage.rows().filter(**{f"{stage.due}__lt": now - HUNG}).exists()
    ]


def _failing_sources() -> list[str]:
    return [source.name for source in Source.objects.filter(is_enabled=True) if not source.is_fresh]


def _failing_messages(status: Message.Status) -> list[str]:
    """One finding for each channel, or for the model, however many messages an outage holds up."""
    failing = Message.objects.filter(status=status, failures__gt=1, due_at__isnull=False)
    if status == Message.Status.COMPOSING:
        return [settings.QINGHAI_MODEL] if failing.exists() else []
    return list(failing.order_by().values_list("channel", flat=True).distinct())


def _ids(rows: QuerySet[Any]) -> list[str]:
    return [f"#{pk}" for pk in rows.values_list("pk", flat=True)]


QUESTIONS: dict[Finding.Kind, Callable[[], Iterable[str]]] = {
    Kind.SILENT_PART: _silent_parts,
    Kind.LATE_STAGE: _late_stages,
    Kind.NO_NEXT_STEP: lambda: _ids(without_a_next_step()),
    Kind.UNREAD_FACT: lambda: _ids(InboxEntry.objects.filter(due_at=None)),
    Kind.UNWRITTEN: lambda: _failing_messages(Message.Status.COMPOSING),
    Kind.UNSENT: lambda: _failing_messages(Message.Status.READY),
    # No page shows an admin the private ones, so there would be nothing for them to do.
    Kind.UNKNOWN_SEND: lambda: _ids(Message.objects.filter(status=Message.Status.UNKNOWN, is_private=False)),
    Kind.FAILING_SOURCE: _failing_sources,
    Kind.ENDLESS_RUN: lambda: _ids(Run.objects.filter(status=Run.Status.RUNNING, started_at__lt=timezone.now() - HUNG)),
    Kind.WRONG_CLOCK: lambda: [gethostname()] if skew_warning() else [],
    Kind.LOW_DISK: lambda: [str(storage.folder())[-200:]] if storage.low_space_warning() else [],
}
