"""Keeping work items in step with their sources."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from facts.log import write_fact
from facts.models import Fact, WorkItem
from people.models import Person

# A change to any other field is bookkeeping, and does not reopen a matter that someone has settled.
SUBSTANCE = {"kind", "title", "owner", "due_at", "due_on", "priority", "state"}
BACKGROUND = {"project", "note", "depends_on", "stage"}
NEWS = SUBSTANCE | BACKGROUND | {"url", "confidence", "waiting_since"}


@transaction.atomic
def put_item(item_id: str, fields: Mapping[str, Any], *, source: str) -> tuple[WorkItem, bool]:
    """Create the item, or change just the fields given. They must be valid. Telling us nothing new leaves no fact."""
    item, created = WorkItem.objects.select_for_update(no_key=True).get_or_create(pk=item_id, defaults=fields)
    if item.handed_over_at and "owner" in fields:
        fields = _after_hand_over(item, fields)
    changes = {name: value for name, value in fields.items() if created or getattr(item, name) != value}
    if not changes:
        return item, created
    if not created:
        _change(item, changes, knows_the_wait="waiting_since" in fields)
    news = {name: value.pk if isinstance(value, Person) else value for name, value in changes.items() if name in NEWS}
    if news:
        write_fact(Fact.Type.ITEM, source=source, item=item, person=item.owner, content=news)
    return item, created


def _after_hand_over(item: WorkItem, fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """A hand-over stands while the source names someone who has left, and ends when it names anyone else."""
    named = fields["owner"]
    if named and named.has_left:
        return {name: value for name, value in fields.items() if name not in ("owner", "waiting_since")}
    return fields if named == item.owner else {**fields, "handed_over_at": None}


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


def lock_item(item_id: str) -> WorkItem:
    return WorkItem.objects.select_for_update(no_key=True).get(pk=item_id)


def _change(item: WorkItem, changes: Mapping[str, Any], knows_the_wait: bool) -> None:
    if not knows_the_wait and ("owner" in changes or changes.get("state") == WorkItem.State.OPEN):
        item.waiting_since = timezone.now()
    if item.is_waiting and "stage" in changes:
        item.resumed_at = timezone.now()
    if SUBSTANCE & changes.keys():
        item.revision += 1
    for name, value in changes.items():
        setattr(item, name, value)
    item.save()


@transaction.atomic
def record_activity(
    person: Person | None, item: WorkItem | None, *, source: str, at: datetime | None = None, key: str | None = None
) -> Fact:
    """A commit, a comment or a progress note. With no item it still shows that the person is not silent."""
    at = min(at or timezone.now(), timezone.now())
    if item:
        older = Q(last_activity_at=None) | Q(last_activity_at__lt=at)
        WorkItem.objects.filter(older, pk=item.pk).update(last_activity_at=at)
    return write_fact(Fact.Type.ACTIVITY, source=source, key=key, person=person, item=item, occurred_at=at, content={})
