"""What has happened to each item since some moment, from its history."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from django.utils.translation import gettext as _

from facts.models import ItemEvent, WorkItem
from outreach.overview.standings import MOST_IDS, Standing
from people.company import grouped
from people.models import Person
from people.times import when

Type = ItemEvent.Type


def changes_since(since: datetime, standings: list[Standing], reader: Person) -> dict[str, list[str]]:
    """By item id. An item to which nothing has happened is left out."""
    ids, events = [each.item.pk for each in standings], dict[str, list[ItemEvent]]()
    for start in range(0, len(ids), MOST_IDS):
        moved = ItemEvent.objects.filter(item__in=ids[start : start + MOST_IDS], at__gte=since).values("item")
        events |= grouped((each.item_id, each) for each in ItemEvent.objects.filter(item__in=moved))
    changes = {each.item.pk: list(_changes(each, events.get(each.item.pk, []), since, reader)) for each in standings}
    return {pk: lines for pk, lines in changes.items() if lines}


def _changes(standing: Standing, events: list[ItemEvent], since: datetime, reader: Person) -> Iterator[str]:
    words: dict[str, str] = {
        Type.OPENED: _("opened %(when)s"),
        Type.ASSIGNED: _("changed hands %(when)s"),
        Type.ACTIVITY: _("last worked on %(when)s"),
        Type.WAITING: _("began to wait for someone outside %(when)s"),
        Type.RESUMED: _("stopped waiting %(when)s"),
        Type.DONE: _("done %(when)s"),
    }
    latest = {each.type: each.at for each in events if each.at >= since and each.type in words}
    yield from (words[kind] % {"when": when(at, reader)} for kind, at in latest.items())
    yield from _new_terms(events, since, reader)
    if standing.statuses and standing.statuses[-1].said_at >= since:
        yield _("a new status")
    if standing.concern and (closed_at := standing.concern.closed_at) and closed_at >= since:
        yield _("reported done %(when)s") % {"when": when(closed_at, reader)}


def _new_terms(events: list[ItemEvent], since: datetime, reader: Person) -> Iterator[str]:
    def due(event: ItemEvent) -> str:
        return when(moment, reader) if (moment := event.due_at or event.due_on) else _("no date")

    for old, new in pairwise(each for each in events if each.type in (Type.OPENED, Type.CHANGED)):
        if new.at >= since and due(old) != due(new):
            yield _("due date moved from %(old)s to %(new)s") % {"old": due(old), "new": due(new)}
        if new.at >= since and old.priority != new.priority:
            yield _("priority is now %(priority)s") % {"priority": WorkItem.Priority(new.priority).label}
