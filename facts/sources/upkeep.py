"""Small chores that the directory, approvals and leave share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from facts.log import storable_text
from facts.models import Source

# Long enough for a burst of events to cost one poll.
SOON = timedelta(minutes=5)
# A worker's claim leaves the due time no further ahead than this.
MAY_BE_UNDER_WAY = timedelta(seconds=30)
MOST_NAMES = 10


@contextmanager
def writing_for(source: Source) -> Iterator[None]:
    """A transaction in which no other poll or event of this source writes."""
    with transaction.atomic():
        Source.objects.select_for_update(no_key=True).get(pk=source.pk)
        yield


def poll_soon(source: Source) -> None:
    now, stored = timezone.now(), Source.objects.filter(pk=source.pk)
    # A poll that is under way may have read past the news. It sees this as it ends.
    stored.filter(due_at__lte=now + MAY_BE_UNDER_WAY).update(poll_wanted_at=now)
    stored.filter(due_at__gt=now + SOON).update(due_at=now + SOON)


def naming(finding: str, names: Sequence[str]) -> str:
    """The finding and whom it is about, or nothing if it is about nobody."""
    more = f" (+{len(names) - MOST_NAMES})" if len(names) > MOST_NAMES else ""
    return f"{finding} {', '.join(sorted(names)[:MOST_NAMES])}{more}" if names else ""


def remark(source: Source, *findings: str) -> None:
    """Show as the source's last error what an admin should mend, though the poll worked. It goes once mended."""
    text, stored = storable_text("\n".join(filter(None, findings))), Source.objects.filter(pk=source.pk)
    if text:
        stored.exclude(last_error=text).update(last_error=text, last_error_at=timezone.now())
    elif earlier := source.cursor.get("remark"):
        stored.filter(last_error=earlier).update(last_error="", last_error_at=None)
    source.cursor["remark"] = text
