"""The poll, which is the same for every tracker."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from facts.models import WorkItem
from facts.trackers.base import Row, Tracker, Unreadable

# Known items are loaded this many at a time.
PAGE = 500


def poll(tracker: Tracker[Any]) -> None:
    with tracker.connected():
        listed = tracker.list()
        ids = list(listed)
        for start in range(0, len(ids), PAGE):
            page = ids[start : start + PAGE]
            known = WorkItem.objects.in_bulk(page)
            for item_id in page:
                with suppress(Unreadable):
                    tracker.take(item_id, listed[item_id], known.get(item_id))
        # Absence from a list proves nothing: it may be done, or have slipped between two pages as the list changed.
        open_ids = tracker.source.items.filter(state=WorkItem.State.OPEN).values_list("pk", flat=True)
        look_up(tracker, sorted(set(open_ids).difference(listed)))
        tracker.finish()


def look_up(tracker: Tracker[Any], item_ids: Iterable[str]) -> None:
    for item_id in item_ids:
        with suppress(Unreadable):
            refresh(tracker, item_id)


def refresh(tracker: Tracker[Row], item_id: str) -> Row | None:
    """Bring one item up to date, and return its row."""
    if (row := tracker.read(item_id)) is None:
        tracker.lose(item_id)
    else:
        tracker.take(item_id, row, WorkItem.objects.filter(pk=item_id).first())
    return row
