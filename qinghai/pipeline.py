"""All background work, as stages. A stage is a table with a due time on each row, and a function for one row.

A worker claims a row by moving its due time ahead. If the worker dies, the row simply falls due again; see
qinghai.leases.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Exists, Min, OuterRef, QuerySet
from django.utils import timezone

from concerns.lifecycle import look_again_at_all
from concerns.models import Concern, Intent
from concerns.scan import scan
from facts.awareness import meetings, promises
from facts.models import Fact, InboxEntry, Source
from facts.models.awareness import MeetingNote
from facts.sources.polling import poll
from outreach import composer, gate, outbox
from outreach.follow_up import check_escalation
from outreach.models import Message
from people.models import Change
from qinghai import leases
from qinghai.router import route

RETRY = timedelta(minutes=1)


@dataclass(frozen=True)
class Stage:
    rows: Callable[[], QuerySet[Any]]
    handle: Callable[[Any], None]
    due: str = "due_at"
    # The most threads it may hold in one worker, so that a slow model or a slow Feishu cannot take them all.
    threads: int = 1

    def due_rows(self) -> QuerySet[Any]:
        return self.rows().filter(**{f"{self.due}__lte": timezone.now()})

    def next_due(self) -> datetime | None:
        earliest: datetime | None = self.rows().aggregate(earliest=Min(self.due))["earliest"]
        return earliest

    def step(self) -> bool:
        """Handle the row that has been due the longest. False if none is due."""
        with transaction.atomic():
            rows = self.due_rows().select_for_update(skip_locked=True, no_key=True, of=["self"])
            queue = f"{rows.model._meta.db_table}.{self.due}"
            row = rows.exclude(pk__in=leases.held_rows(queue)).order_by(self.due, "pk").first()
            if row is None:
                return False
            claim = timezone.now() + leases.TERM
            setattr(row, self.due, claim)
            row.save(update_fields=[self.due])
        try:
            with leases.holding(queue, row.pk):
                self.handle(row)
        except (InterfaceError, OperationalError):
            # The database's fault and not the row's, so it is back as soon as its claim ends.
            raise
        except Exception:
            rows.model.objects.filter(pk=row.pk, **{self.due: claim}).update(**{self.due: timezone.now() + RETRY})
            raise
        return True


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


def _outbox(status: Message.Status, *lanes: Message.Lane) -> Callable[[], QuerySet[Message]]:
    return lambda: Message.objects.filter(status=status, lane__in=lanes)


COMPOSING, READY, SENT = Message.Status.COMPOSING, Message.Status.READY, Message.Status.SENT
ORDINARY, EMERGENCY, REPLY = Message.Lane.ORDINARY, Message.Lane.EMERGENCY, Message.Lane.REPLY

STAGES = {
    "changes": Stage(Change.objects.all, _apply_changes),
    "sources": Stage(lambda: Source.objects.filter(is_enabled=True), poll, threads=2),
    "events": Stage(lambda: InboxEntry.objects.filter(fact__fact_type=Fact.Type.EVENT), route),
    "meetings": Stage(MeetingNote.objects.all, meetings.read_note),
    "awareness": Stage(promises.waiting, promises.read_batch),
    "facts": Stage(lambda: InboxEntry.objects.exclude(fact__fact_type__in=[Fact.Type.MESSAGE, Fact.Type.EVENT]), route),
    "replies": Stage(_typed_messages, route, threads=3),
    "timers": Stage(Concern.objects.all, lambda concern: check_escalation(concern.pk)),
    "gate": Stage(
        lambda: Intent.objects.filter(status=Intent.Status.WAITING),
        lambda intent: gate.assemble(intent.recipient_id),
        due="check_at",
    ),
    "compose_urgent": Stage(_outbox(COMPOSING, EMERGENCY), composer.compose, threads=2),
    "compose": Stage(_outbox(COMPOSING, ORDINARY), composer.compose, threads=3),
    "send_urgent": Stage(lambda: _outbox(READY, EMERGENCY, REPLY)().filter(attachment=None), outbox.deliver),
    "send_files": Stage(lambda: _outbox(READY, REPLY)().filter(attachment__isnull=False), outbox.deliver),
    "send": Stage(_outbox(READY, ORDINARY), outbox.deliver, threads=2),
    "redraw": Stage(Intent.objects.all, outbox.redraw, due="redraw_at"),
    "redraw_replies": Stage(lambda: Message.objects.filter(status=SENT), outbox.redraw_message, due="redraw_at"),
}


def due_stages() -> list[str]:
    return [name for name, stage in STAGES.items() if stage.due_rows().exists()]
