"""Writing back to a source what people have told us: asked for in one transaction, and made later, once."""

import logging
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone, translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from connectors.errors import BadContent, ServiceError
from connectors.signature import SIGNATURE
from facts.log import storable_text, write_fact
from facts.models import Fact, Source, WorkItem, Write
from facts.sources.health import SourceError
from facts.trackers.base import Change, Refused, Tracker, Unreadable
from facts.trackers.registry import TRACKERS
from facts.trackers.sync import refresh
from people.models import Person
from stages.nudges import nudge

log = logging.getLogger(__name__)

Status, Reason = Write.Status, Write.Reason

LONGEST_STATUS = 500
# Between tries. After the last, the write has failed for good.
WAITS = [timedelta(minutes=minutes) for minutes in (1, 5, 15, 60, 120, 240)]
FAULTS = (SourceError, ServiceError, Unreadable)


def can_write_back(item: WorkItem) -> bool:
    source = item.origin
    tracker = TRACKERS.get(source.kind) if source and source.is_enabled and source.is_written_to else None
    return tracker is not None and item.kind in tracker.writes_to


def write_back(
    item: WorkItem,
    person: Person,
    *,
    key: str,
    done: bool = False,
    status: str = "",
    due: datetime | date | None = None,
    wait: timedelta = timedelta(),
) -> Write | None:
    """Have the item completed, given a status or moved in its source, on the person's word. It calls nobody.

    None if the source is not written to. The same `key` again changes nothing. `wait` leaves time to take it back.
    """
    if not ((done or status or due) and can_write_back(item)):
        return None
    due = due.replace(microsecond=0) if isinstance(due, datetime) else due
    fields = {
        "item": item,
        "person": person,
        "revision": item.revision,
        "completes": done,
        "new_due_at": due if isinstance(due, datetime) else None,
        "new_due_on": None if isinstance(due, datetime) else due,
        "has_status": bool(status),
        "line": _line(person, done, status, due),
        "due_at": timezone.now() + wait,
    }
    nudge()
    return Write.objects.get_or_create(key=key, defaults=fields)[0]


def cancel_write(key: str) -> bool:
    """False if it is too late: the source has it, or may have. True if there is no such write."""
    writes = Write.objects.filter(key=key)
    writes.filter(status=Status.WAITING, was_tried=False).update(status=Status.CANCELLED, due_at=None, line="")
    return not writes.filter(was_tried=True).exists()


def make(write: Write) -> None:
    """One try. Call it outside any transaction."""
    try:
        _try(write)
    except Refused as refusal:
        _fail(write, refusal.reason, str(refusal))
    except FAULTS as error:
        if isinstance(error, BadContent) or (isinstance(error, SourceError) and not error.is_passing):
            _fail(write, Reason.REFUSED, str(error))
        else:
            _try_later(write, str(error), getattr(error, "retry_after", None))
    except Exception as error:
        # Or a fault of ours would be tried for ever, and the person never told.
        log.exception("Write %s failed", write.pk)
        _try_later(write, repr(error), None)


def _try(write: Write) -> None:
    if not (can_write_back(write.item) and (source := write.item.origin)):
        raise Refused(Reason.SWITCHED_OFF)
    tracker = TRACKERS[source.kind](source)
    with tracker.connected():
        if (row := refresh(tracker, write.item_id)) is None:
            raise Refused(Reason.GONE)
        change = _still_to_do(write)
        if change is None:
            _end(write, Status.CANCELLED)
        # Committed before the call, so that after a crash the next try looks for this one.
        elif Write.objects.filter(pk=write.pk, status=Status.WAITING).update(was_tried=True):
            tracker.write(row, change)
            _end(write, Status.MADE)
            _read_back(source, write)


def _still_to_do(write: Write) -> Change | None:
    """None if someone has already done all of it by hand."""
    item = WorkItem.objects.get(pk=write.item_id)
    completes = write.completes and item.state != WorkItem.State.DONE
    later = Write.objects.filter(item=item, pk__gt=write.pk, was_tried=True).exclude(new_due_at=None, new_due_on=None)
    due = None if write.moved_to(item.due) or later.exists() else write.new_due
    if (completes or due) and (item.revision != write.revision or item.state != WorkItem.State.OPEN):
        raise Refused(Reason.EDITED)
    if not (completes or due or write.has_status or write.was_tried):
        return None
    key = str(uuid5(NAMESPACE_URL, write.key))
    return Change(key, write.line, completes, due, write.asked_at, write.was_tried)


def _read_back(source: Source, write: Write) -> None:
    """So that our own lists show it before the next poll, which would bring it anyway."""
    if write.completes or write.new_due:
        tracker: Tracker[Any] = TRACKERS[source.kind](source)
        with suppress(*FAULTS), tracker.connected():
            refresh(tracker, write.item_id)


def _try_later(write: Write, error: str, retry_after: float | None) -> None:
    if write.failures >= len(WAITS):
        _fail(write, Reason.UNREACHABLE, error)
        return
    wait = max(WAITS[write.failures], timedelta(seconds=retry_after or 0))
    waiting = Write.objects.filter(pk=write.pk, status=Status.WAITING)
    waiting.update(failures=F("failures") + 1, error=storable_text(error), due_at=timezone.now() + wait)


@transaction.atomic
def _fail(write: Write, reason: Write.Reason, error: str) -> None:
    if _end(write, Status.FAILED, error):
        asked = {"done": write.completes, "due": write.new_due, "status": write.has_status}
        content = {"key": write.key, "reason": reason, **asked}
        write_fact(Fact.Type.WRITE_FAILED, source="write-back", person=write.person, item=write.item, content=content)


def _end(write: Write, status: Write.Status, error: str = "") -> bool:
    """The line is dropped, so that this table keeps nobody's words."""
    waiting = Write.objects.filter(pk=write.pk, status=Status.WAITING)
    return bool(waiting.update(status=status, due_at=None, line="", error=storable_text(error)))


def _line(person: Person, done: bool, status: str, due: datetime | date | None) -> str:
    with translation.override(settings.LANGUAGE_CODE):
        parts = [
            _("It is done.") if done else "",
            _("Now due %(when)s.") % {"when": _when(due)} if due else "",
            Truncator(status).chars(LONGEST_STATUS),
        ]
        said = {"name": person.display_name, "when": _when(timezone.now()), "what": " ".join(parts).strip()}
        line = _("On the word of %(name)s, %(when)s: %(what)s") % said
    return " ".join([SIGNATURE, *storable_text(line).split()])


def _when(moment: datetime | date) -> str:
    if isinstance(moment, datetime):
        return f"{moment.astimezone(timezone.get_default_timezone()):%Y-%m-%d %H:%M}"
    return moment.isoformat()
