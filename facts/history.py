"""Each item's life as typed events in its source's own time, so that it can be replayed.

Facts say when we heard of something. These say when it happened, which for polled work can be much earlier.
"""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from facts.models import ItemEvent, WorkItem
from people.models import Person

Type = ItemEvent.Type
State = WorkItem.State

TERMS = ("kind", "due_at", "due_on", "priority", "project")


class Event(NamedTuple):
    """`opened` and `changed` give all of the last four, and the other events none."""

    at: datetime
    item: str
    event: str
    person: str | None
    kind: str
    due: datetime | date | None
    priority: str
    project: str


def replay() -> Iterator[Event]:
    """All that is recorded, in time order. An item's first event is `opened`, and reopening it gives another."""
    opened = set()
    rows = ItemEvent.objects.values_list("at", "item", "type", "person", *TERMS)
    for at, item, event, person, kind, due_at, due_on, priority, project in rows.iterator():
        if event == Type.OPENED:
            opened.add(item)
        # A comment can be older than our first sight of a task whose source does not say when it opened.
        if item in opened:
            yield Event(at, item, event, person, kind, due_at or due_on, priority, project)


def record_opening(item: WorkItem, at: datetime) -> None:
    _record(item, [*_opening(item), *([] if item.state == State.OPEN else [Type(item.state)])], at)


def record_change(before: WorkItem, item: WorkItem, at: datetime) -> None:
    was = before.state
    if before.missing_since and not item.missing_since:
        # Its source has shown that it did not end when it vanished.
        item.events.filter(type=Type.CANCELLED, at__gte=before.missing_since).delete()
        was = State.OPEN
    if item.state != State.OPEN:
        _record(item, [] if item.state == was else [Type(item.state)], at)
    else:
        _record(item, _differences(before, item) if was == State.OPEN else _opening(item), at)


def record_activity(item: WorkItem, person: Person | None, at: datetime) -> None:
    ItemEvent.objects.create(item=item, type=Type.ACTIVITY, person=person, at=at)


def _opening(item: WorkItem) -> list[Type]:
    return [Type.OPENED, Type.WAITING] if item.is_waiting else [Type.OPENED]


def _differences(before: WorkItem, item: WorkItem) -> list[Type]:
    happened = {
        Type.ASSIGNED: before.owner_id != item.owner_id,
        Type.CHANGED: any(getattr(before, name) != getattr(item, name) for name in TERMS),
        Type.WAITING: item.is_waiting and not before.is_waiting,
        Type.RESUMED: before.is_waiting and not item.is_waiting,
    }
    return [each for each, has_happened in happened.items() if has_happened]


def _record(item: WorkItem, types: list[Type], at: datetime) -> None:
    terms = {name: getattr(item, name) for name in TERMS}
    given = {Type.OPENED: terms, Type.CHANGED: terms}
    ItemEvent.objects.bulk_create(
        ItemEvent(item=item, type=each, at=at, person_id=item.owner_id, **given.get(each, {})) for each in types
    )
