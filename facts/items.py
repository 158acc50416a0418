"""Keeping work items in step with their sources."""

from collections.abc import Collection, Mapping
from copy import copy
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from facts import history
from facts.log import write_fact
from facts.models import Fact, WorkItem
from people.models import Person

# A change to any other field is bookkeeping, and does not reopen a matter that someone has settled.
SUBSTANCE = {"kind", "title", "owner", "due_at", "due_on", "priority", "state"}
BACKGROUND = {"project", "note", "depends_on", "stage"}
NEWS = SUBSTANCE | BACKGROUND | {"url", "confidence", "waiting_since", "missing_since", "flagged_at", "flagged_in"}


@transaction.atomic
def put_item(
    item_id: str, fields: Mapping[str, Any], *, source: str, at: datetime | None = None, our_doing: Collection[str] = ()
) -> tuple[WorkItem, bool]:
    """Create the item, or change just the fields given. They must be valid. Telling us nothing new leaves no fact.

    `at` is when it happened, by the source's clock. A change to the fields in `our_doing` makes no new revision.
    """
    item, created = WorkItem.objects.select_for_update(no_key=True).get_or_create(pk=item_id, defaults=fields)
    changes = dict(fields) if created else changes_to(item, fields)
    if not changes:
        return item, created
    now = timezone.now()
    if created:
        history.record_opening(item, min(at or item.waiting_since, now))
    else:
        _change(item, changes, min(at or now, now), our_doing, knows_the_wait="waiting_since" in fields)
    news = {name: value.pk if isinstance(value, Person) else value for name, value in changes.items() if name in NEWS}
    if news:
        write_fact(Fact.Type.ITEM, source=source, item=item, person=item.owner, content=news)
    return item, created


def changes_to(item: WorkItem, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the fields that would change it. This makes no query."""
    if item.handed_over_at and "owner" in fields:
        fields = _after_hand_over(item, fields)
    if "state" in fields:
        fields = {"missing_since": None, **fields}
    return {name: value for name, value in fields.items() if not _holds(item, name, value)}


def _holds(item: WorkItem, name: str, value: Any) -> bool:
    if name in ("owner", "origin"):
        name, value = f"{name}_id", value and value.pk
    return bool(getattr(item, name) == value)


def _after_hand_over(item: WorkItem, fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """A hand-over stands while the source names someone who has left, and ends when it names anyone else."""
    named = fields["owner"]
    if named and named.has_left:
        return {name: value for name, value in fields.items() if name not in ("owner", "waiting_since")}
    return fields if _holds(item, "owner", named) else {**fields, "handed_over_at": None}


def hand_over_item(item: WorkItem, successor: Person, *, source: str) -> None:
    """Make it the successor's, in place of an owner who has left. The item's row must be locked."""
    now = timezone.now()
    # An overheard promise keeps the time at which it was said, and a manager has now vouched for it.
    since = item.waiting_since if item.said_in else now
    put_item(item.pk, {"owner": successor, "waiting_since": since, "is_confirmed": True}, source=source)
    WorkItem.objects.filter(pk=item.pk).update(handed_over_at=now)


def settle_own_item(item: WorkItem, state: WorkItem.State) -> None:
    """An overheard promise or a requested follow-up is recorded nowhere else, so no source's word could differ."""
    if item.said_in or item.requested_in_id:
        put_item(item.pk, {"state": state}, source="follow-up")


def emergencies(path: str) -> Q:
    """Rows whose item, at the end of `path`, is a critical incident."""
    return Q(**{f"{path}__kind": WorkItem.Kind.INCIDENT, f"{path}__priority": WorkItem.Priority.CRITICAL})


def _change(
    item: WorkItem, changes: Mapping[str, Any], at: datetime, our_doing: Collection[str], knows_the_wait: bool
) -> None:
    before, changed = copy(item), changes.keys() - set(our_doing)
    for name, value in changes.items():
        setattr(item, name, value)
    # Vanishing from its source and coming back is no change to the work.
    if item.missing_since or (before.missing_since and item.state == WorkItem.State.OPEN):
        changed -= {"state"}
    if not knows_the_wait and ("owner" in changed or ("state" in changed and item.state == WorkItem.State.OPEN)):
        item.waiting_since = timezone.now()
    if before.is_waiting and not item.is_waiting:
        item.resumed_at = at
    if SUBSTANCE & changed:
        item.revision, item.revised_at = item.revision + 1, at
    item.save()
    history.record_change(before, item, at)


@transaction.atomic
def record_activity(
    person: Person | None, item: WorkItem | None, *, source: str, at: datetime | None = None, key: str | None = None
) -> Fact:
    """A commit, a comment or a progress note. With no item it still shows that the person is not silent."""
    at = min(at or timezone.now(), timezone.now())
    if key and (known := Fact.objects.filter(key=key).first()):
        return known
    if item:
        history.record_activity(item, person, at)
        older = Q(last_activity_at=None) | Q(last_activity_at__lt=at)
        WorkItem.objects.filter(older, pk=item.pk).update(last_activity_at=at)
    return write_fact(Fact.Type.ACTIVITY, source=source, key=key, person=person, item=item, occurred_at=at, content={})
