"""Whether a source is working. What it says is believed only while it is."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from facts.log import storable_text
from facts.models import Source
from people.models import Change

RECENT = timedelta(minutes=15)


class SourceError(Exception):
    """The source cannot be read. The message is shown to the admin, so it says what to mend."""

    def __init__(self, message: str, retry_after: float | None = None, is_passing: bool = False) -> None:
        super().__init__(message)
        self.retry_after, self.is_passing = retry_after, is_passing


@transaction.atomic
def record_success(source: Source) -> None:
    now = timezone.now()
    stored = Source.objects.filter(pk=source.pk)
    latest = stored.select_for_update(no_key=True).get()
    if not latest.is_fresh:
        stored.update(working_since=now)
        # Whatever was held back for this source can be looked at again.
        Change.objects.create()
    kept = {item_id: at for item_id, at in latest.looks.items() if at is None or _is_recent(at, now)}
    stored.update(last_success_at=now, looks=kept | dict.fromkeys(source.wanted_items, now.timestamp()))


def record_failure(source: Source, error: str) -> None:
    Source.objects.filter(pk=source.pk).update(
        working_since=None, last_error=storable_text(error), last_error_at=timezone.now()
    )


def is_confirmed(source: Source, item_ids: Collection[str], now: datetime) -> bool:
    """Whether it was polled recently enough to write to someone about these items on its word."""
    is_polled = source.last_success_at is not None and _is_recent(source.last_success_at.timestamp(), now)
    return is_polled and not _unseen(source, item_ids, now)


@transaction.atomic
def confirm(source: Source, item_ids: Collection[str] = ()) -> bool:
    """`is_confirmed`. If it is not, it is polled at once."""
    now, stored = timezone.now(), Source.objects.filter(pk=source.pk)
    if is_confirmed(source, item_ids, now):
        return True
    if unseen := _unseen(source, item_ids, now) - source.wanted_items:
        latest = stored.select_for_update(no_key=True).get()
        stored.update(looks=latest.looks | dict.fromkeys(_unseen(latest, unseen, now)))
    # Asking again while that poll runs would start a second one beside it.
    not_asked_yet = Q(poll_wanted_at=None) | Q(poll_wanted_at__lte=F("last_success_at"))
    stored.filter(not_asked_yet).update(poll_wanted_at=now, due_at=now)
    return False


def _unseen(source: Source, item_ids: Collection[str], now: datetime) -> set[str]:
    """A task list's listing has no comments, and reading them costs a call a task. So it is done for those named."""
    if source.kind != Source.Kind.TASK_LIST:
        return set()
    return {each for each in item_ids if not _is_recent(source.looks.get(each) or 0, now)}


def _is_recent(timestamp: float, now: datetime) -> bool:
    return abs(now.timestamp() - timestamp) <= RECENT.total_seconds()


def is_enabled(kind: Source.Kind, address: str) -> bool:
    return Source.objects.filter(is_enabled=True, kind=kind, address=storable_text(address)).exists()


def is_leave_unknown() -> bool:
    return any(not source.is_fresh for source in Source.objects.filter(kind=Source.Kind.LEAVE, is_enabled=True))


def all_working_since() -> datetime | None:
    """Since when no source that shows activity has failed; None while one does."""
    sources = Source.objects.filter(is_enabled=True).exclude(kind__in=[Source.Kind.DIRECTORY])
    starts = [source.working_since if source.is_fresh else None for source in sources]
    return None if None in starts else max(filter(None, starts), default=datetime.min.replace(tzinfo=UTC))
