"""Whether a source is working. What it says is believed only while it is."""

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
    if not stored.get().is_fresh:
        stored.update(working_since=now)
        # Whatever was held back for this source can be looked at again.
        Change.objects.create()
    stored.update(last_success_at=now)


def record_failure(source: Source, error: str) -> None:
    Source.objects.filter(pk=source.pk).update(
        working_since=None, last_error=storable_text(error), last_error_at=timezone.now()
    )


def confirm(source: Source) -> bool:
    """Whether it was polled recently enough to write to someone on its word. If not, it is polled at once."""
    now = timezone.now()
    if source.last_success_at and now - source.last_success_at <= RECENT:
        return True
    # Asking again while that poll runs would start a second one beside it.
    not_asked_yet = Q(poll_wanted_at=None) | Q(poll_wanted_at__lte=F("last_success_at"))
    Source.objects.filter(not_asked_yet, pk=source.pk).update(poll_wanted_at=now, due_at=now)
    return False


def is_enabled(kind: Source.Kind, address: str) -> bool:
    return Source.objects.filter(is_enabled=True, kind=kind, address=storable_text(address)).exists()


def is_leave_unknown() -> bool:
    return any(not source.is_fresh for source in Source.objects.filter(kind=Source.Kind.LEAVE, is_enabled=True))


def all_working_since() -> datetime | None:
    """Since when no source that shows activity has failed; None while one does."""
    sources = Source.objects.filter(is_enabled=True).exclude(kind__in=[Source.Kind.DIRECTORY])
    starts = [source.working_since if source.is_fresh else None for source in sources]
    return None if None in starts else max(filter(None, starts), default=datetime.min.replace(tzinfo=UTC))
