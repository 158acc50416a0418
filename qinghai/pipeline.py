"""All background work, as stages. A stage is a table with a due time on each row, and a function for one row.

A worker claims a row by moving its due time ahead. If the worker dies, the row simply falls due again; see
qinghai.leases.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from concerns.lifecycle import look_again_at_all
from concerns.models import Concern, Intent
from concerns.scan import scan
from connectors.feishu import pace
from connectors.prepared import prepared
from console import findings
from facts.awareness import meetings, promises
from facts.models import Fact, InboxEntry, Source, WorkItem
from facts.models.awareness import MeetingNote
from facts.sources.polling import poll
from outreach import composer, gate, outbox
from outreach.follow_up import check_escalation
from outreach.models import Message
from people.models import Change
from qinghai import leases
from qinghai.router import route
from skills import progress, turns
from skills.calls import executing
from skills.models import Request, Run
from skills.models.schedules import Schedule
from skills.schedules.firing import fire

RETRY = timedelta(minutes=1)


@dataclass(frozen=True)
class Stage:
    # It must not depend on the time, because its SQL is kept.
    rows: Callable[[], QuerySet[Any]]
    handle: Callable[[Any], None]
    due: str = "due_at"
    # The most threads it may hold in one worker, so that a slow model or a slow Feishu cannot take them all.
    threads: int = 1
    # Someone is waiting for it. It is passed from stage to stage on one thread, and writes before other work does.
    is_urgent: bool = False
    # Each row claimed counts against this, and none is claimed while it is used up.
    allowance: pace.Allowance | None = None

    @cached_property
    def column(self) -> tuple[str, str]:
        return self.rows().model._meta.db_table, self.due

    def free_rows(self, now: datetime) -> QuerySet[Any]:
        """Those that are due, and in no worker's hands."""
        due = self.rows().filter(**{f"{self.due}__lte": now})
        return due.exclude(pk__in=leases.held_rows(".".join(self.column), now))

    def has_work(self) -> bool:
        return bool(self._any_free(timezone.now()))

    @cached_property
    def _any_free(self) -> Callable[[datetime], list[Any]]:
        return prepared(lambda now: self.free_rows(now).order_by().values_list("pk")[:1])

    @cached_property
    def _lock_oldest(self) -> Callable[[datetime], list[Any]]:
        def oldest(now: datetime) -> QuerySet[Any]:
            rows = self.free_rows(now).select_for_update(skip_locked=True, no_key=True, of=["self"])
            return rows.order_by(self.due, "pk")[:1]

        return prepared(oldest)

    @cached_property
    def _earliest(self) -> Callable[[], list[datetime]]:
        timed = self.rows().filter(**{f"{self.due}__isnull": False})
        return prepared(lambda: timed.order_by(self.due).values_list(self.due, flat=True)[:1])

    def next_due(self) -> datetime | None:
        earliest = next(iter(self._earliest()), None)
        opens = earliest and self.allowance and self.allowance.opens_at()
        return max(earliest, opens) if earliest and opens else earliest

    def step(self) -> bool:
        """Handle the row that has been due the longest. False if none is due."""
        if row := self.claim():
            self.attend_to(row)
        return row is not None

    @transaction.atomic
    def claim(self) -> Any:
        row = next(iter(self._lock_oldest(timezone.now())), None)
        if row is None or (self.allowance and not self.allowance.take()):
            return None
        until = timezone.now() + leases.TERM
        setattr(row, self.due, until)
        # Not `save`: saving a source counts as an edit, and has every open concern looked at again.
        type(row).objects.filter(pk=row.pk).update(**{self.due: until})
        return row

    def attend_to(self, row: Any) -> None:
        as_claimed = {"pk": row.pk, self.due: getattr(row, self.due)}
        try:
            with leases.holding(".".join(self.column), row.pk):
                self.handle(row)
        except Exception as error:
            # If it was the database that failed, the row is back as soon as its claim ends.
            if not isinstance(error, InterfaceError | OperationalError):
                type(row).objects.filter(**as_claimed).update(**{self.due: timezone.now() + RETRY})
            findings.note(findings.Kind.FAILING_ROW, [f"{row._meta.label} #{row.pk}"])
            raise


def _apply_changes(change: Change) -> None:
    with transaction.atomic():
        Change.objects.filter(due_at__lte=timezone.now()).delete()
        look_again_at_all()
        outbox.wake_paused_replies()
    scan()
    change.delete()


def _typed_messages() -> QuerySet[InboxEntry]:
    """Each person's oldest, because their next message may correct it."""
    unread = InboxEntry.objects.filter(fact__fact_type=Fact.Type.MESSAGE, due_at__isnull=False)
    return unread.exclude(Exists(unread.filter(fact__person=OuterRef("fact__person"), pk__lt=OuterRef("pk"))))


def _facts() -> QuerySet[InboxEntry]:
    return InboxEntry.objects.exclude(fact__fact_type__in=[Fact.Type.MESSAGE, Fact.Type.EVENT])


def _at_the_gate() -> QuerySet[Intent]:
    return Intent.objects.filter(status=Intent.Status.WAITING)


def _urgent_twin(stage: Stage, item: str) -> Stage:
    """The same work for critical incidents alone, so that none stands in line behind a morning's ordinary matters."""
    critical = {f"{item}__kind": WorkItem.Kind.INCIDENT, f"{item}__priority": WorkItem.Priority.CRITICAL}
    return replace(stage, rows=lambda: stage.rows().filter(**critical), is_urgent=True)


def _outbox(status: Message.Status, *lanes: Message.Lane) -> Callable[[], QuerySet[Message]]:
    return lambda: Message.objects.filter(status=status, lane__in=lanes)


COMPOSING, READY, SENT = Message.Status.COMPOSING, Message.Status.READY, Message.Status.SENT
ORDINARY, EMERGENCY, REPLY = Message.Lane.ORDINARY, Message.Lane.EMERGENCY, Message.Lane.REPLY

FACTS = Stage(_facts, route)
TIMERS = Stage(Concern.objects.all, lambda concern: check_escalation(concern.pk))
GATE = Stage(_at_the_gate, lambda intent: gate.assemble(intent.recipient_id), due="check_at")

STAGES = {
    "changes": Stage(Change.objects.all, _apply_changes),
    "sources": Stage(lambda: Source.objects.filter(is_enabled=True), poll, threads=2),
    "events": Stage(lambda: InboxEntry.objects.filter(fact__fact_type=Fact.Type.EVENT), route),
    "meetings": Stage(MeetingNote.objects.all, meetings.read_note),
    "awareness": Stage(promises.waiting, promises.read_batch),
    "facts_urgent": _urgent_twin(FACTS, "fact__item"),
    "facts": FACTS,
    "replies": Stage(_typed_messages, route, threads=3, is_urgent=True),
    "schedules": Stage(Schedule.objects.all, lambda schedule: fire(schedule.pk)),
    "timers_urgent": _urgent_twin(TIMERS, "item"),
    "timers": TIMERS,
    "gate_urgent": _urgent_twin(GATE, "concern__item"),
    "gate": GATE,
    "compose_urgent": Stage(_outbox(COMPOSING, EMERGENCY), composer.compose, threads=2, is_urgent=True),
    "compose": Stage(_outbox(COMPOSING, ORDINARY), composer.compose, threads=3),
    "send_urgent": Stage(
        lambda: _outbox(READY, EMERGENCY, REPLY)().filter(attachment=None),
        outbox.deliver,
        is_urgent=True,
        allowance=pace.URGENT,
    ),
    "send_files": Stage(
        lambda: _outbox(READY, REPLY)().filter(attachment__isnull=False), outbox.deliver, allowance=pace.URGENT
    ),
    # Enough to use the allowance when a call to Feishu takes a quarter of a second.
    "send": Stage(_outbox(READY, ORDINARY), outbox.deliver, threads=5, allowance=pace.ORDINARY),
    "requests": Stage(Request.objects.all, turns.advance, threads=4),
    "progress": Stage(Request.objects.all, progress.show, due="progress_at"),
    # Apart, so that a search for a colleague never waits behind a long job on a machine.
    "server_runs": Stage(lambda: Run.objects.filter(machine=""), executing.attend_to, threads=2),
    "machine_runs": Stage(lambda: Run.objects.exclude(machine=""), executing.attend_to, threads=4),
    "redraw": Stage(Intent.objects.all, outbox.redraw, due="redraw_at"),
    "redraw_replies": Stage(lambda: Message.objects.filter(status=SENT), outbox.redraw_message, due="redraw_at"),
}


def due_stages() -> list[str]:
    """One plain query finds the tables with anything due, and only their stages are asked. At rest that is none."""
    columns, quote = list(dict.fromkeys(stage.column for stage in STAGES.values())), connection.ops.quote_name
    tests = [f"EXISTS(SELECT 1 FROM {quote(table)} WHERE {quote(due)} <= %s)" for table, due in columns]
    with connection.cursor() as cursor:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        cursor.execute(f"SELECT {', '.join(tests)}", [now] * len(tests))
        has_any = dict(zip(columns, cursor.fetchone(), strict=True))
    return [name for name, stage in STAGES.items() if has_any[stage.column] and stage.has_work()]
