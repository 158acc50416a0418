"""The one way by which a tracker's news reaches a work item."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from facts.items import changes_to, put_item, record_activity
from facts.log import storable_text
from facts.models import Source, WorkItem, Write
from facts.models.items import MOST_DEPENDENCIES, YEARS
from people.models import Person

State = WorkItem.State

# Of a description only the beginning is kept: it is background for a message, not a copy.
LONGEST = {"title": 500, "private_title": 500, "project": 200, "note": 500}


@dataclass(frozen=True)
class Activity:
    key: str
    person: Person | None
    at: datetime


@dataclass(frozen=True)
class Report:
    """What a source says of one item. A field that it leaves out stays as it is."""

    item_id: str
    fields: Mapping[str, Any]
    # When we read it, so that a slow poll cannot undo newer news. None if the tracker puts its own news in order.
    as_of: datetime | None
    # By the source's clock, where it tells.
    opened_at: datetime | None = None
    changed_at: datetime | None = None
    activity: Sequence[Activity] = ()


def store(source: Source, report: Report, known: WorkItem | None = None) -> WorkItem | None:
    """Work first seen closed is not stored. If the report adds nothing to `known`, no query is made."""
    fields = {**_cleaned(report.fields), "origin": source}
    if known and not (report.activity or changes_to(known, _sparing_a_hand_over(known, fields))):
        return known
    # One transaction, so that nobody sees a late item without the comment that excuses it.
    with transaction.atomic():
        item = WorkItem.objects.select_for_update(no_key=True).filter(pk=report.item_id).first()
        if item is None and fields.get("state") != State.OPEN:
            return None
        if item is None or not _is_old_news(report, item):
            item = _put(source, report, fields, item)
        for each in report.activity:
            record_activity(each.person, item, source=source.label, at=each.at, key=each.key)
    return item


@transaction.atomic
def mark_missing(source: Source, item_id: str, as_of: datetime | None) -> None:
    if WorkItem.objects.select_for_update(no_key=True).filter(pk=item_id, state=State.OPEN).first():
        now = timezone.now()
        store(source, Report(item_id, {"state": State.CANCELLED, "missing_since": now}, as_of, changed_at=now))


def _is_old_news(report: Report, item: WorkItem) -> bool:
    """At the same instant, closed wins over open, but there wins over missing."""
    if not (report.as_of and item.as_of):
        return False
    reopens = item.state != State.OPEN and not item.missing_since and report.fields.get("state") == State.OPEN
    return report.as_of < item.as_of or (report.as_of == item.as_of and reopens)


def _put(source: Source, report: Report, fields: dict[str, Any], item: WorkItem | None) -> WorkItem:
    at = report.changed_at if item else report.opened_at
    our_doing = _our_doing(item, fields) if item else set()
    timed = _sparing_a_hand_over(item, fields) | {"as_of": report.as_of}
    return put_item(report.item_id, timed, source=source.label, at=at, our_doing=our_doing)[0]


def _sparing_a_hand_over(item: WorkItem | None, fields: dict[str, Any]) -> dict[str, Any]:
    """A leaver who has been erased is still named in the source, and reads as nobody."""
    if item and item.handed_over_at and "owner" in fields and fields["owner"] is None:
        return {name: value for name, value in fields.items() if name not in ("owner", "waiting_since")}
    return fields


def _our_doing(item: WorkItem, fields: Mapping[str, Any]) -> set[str]:
    """The fields in which it only echoes a write of ours. A webhook can bring that before the write has returned."""
    if not changes_to(item, fields).keys() & {"state", "due_at", "due_on"}:
        return set()
    ours: set[str] = set()
    for write in Write.objects.filter(item=item, revision=item.revision, was_tried=True):
        if write.completes and fields.get("state") == State.DONE:
            ours |= {"state"}
        if write.moved_to(fields.get("due_at") or fields.get("due_on")):
            ours |= {"due_at", "due_on"}
    return ours


def _cleaned(fields: Mapping[str, Any]) -> dict[str, Any]:
    """One odd title, link or date must not cost the item, or the rest of the poll."""
    cleaned = dict(fields)
    for name in cleaned.keys() & LONGEST:
        text = storable_text(cleaned[name]).strip()
        cleaned[name] = text if len(text) <= LONGEST[name] else Truncator(text).chars(LONGEST[name])[: LONGEST[name]]
    for name in ("due_at", "due_on"):
        if cleaned.get(name) and cleaned[name].year not in YEARS:
            cleaned[name] = None
    if "depends_on" in cleaned:
        cleaned["depends_on"] = sorted(set(map(storable_text, cleaned["depends_on"])))[:MOST_DEPENDENCIES]
    if cleaned.get("url"):
        try:
            WorkItem._meta.get_field("url").clean(cleaned["url"], None)
        except ValidationError:
            cleaned["url"] = ""
    return cleaned
