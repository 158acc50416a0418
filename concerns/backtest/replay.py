"""Playing each item's life to the detectors, which see it only as it stood at each moment."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from concerns.detectors import Signal, detect
from concerns.detectors.due_soon import is_due_soon
from concerns.detectors.overdue import due_moment
from concerns.reasons import Reason
from facts.history import Event, Type
from facts.models import WorkItem
from people.brief_time import rounds
from people.models import Policy
from people.worktime import DAY, HORIZON, WorkingTime

HoursOf = Callable[[str | None], WorkingTime]

DUE_SOON = "B1"
RULES = {
    Reason.OVERDUE: "N1",
    Reason.REVIEW_WAITING: "N2",
    Reason.APPROVAL_WAITING: "N3",
    Reason.INCIDENT: "N4",
    Reason.PIPELINE_RED: "N4",
    Reason.GONE_QUIET: "N10",
}


class Notice(NamedTuple):
    at: datetime
    item: str
    rule: str
    # Nobody, if it has no owner or its priority is low (N6).
    reaches: str | None


@dataclass(frozen=True)
class Spell:
    """From one event of an open item until the next. The item is as it stood then, and changes with the next spell."""

    item: WorkItem
    event: str
    start: datetime
    stop: datetime


def spells(life: Sequence[Event], end: datetime) -> Iterator[Spell]:
    item = None
    for event, stop in zip(life, [*(each.at for each in life[1:]), end], strict=True):
        if item := _after(item, event):
            yield Spell(item, event.event, event.at, stop)


def _after(item: WorkItem | None, event: Event) -> WorkItem | None:
    """None while it is closed."""
    if event.event == Type.OPENED:
        item = WorkItem(pk=event.item)
    if item is None or event.event in (Type.DONE, Type.CANCELLED):
        return None
    if event.event in (Type.OPENED, Type.CHANGED):
        item.kind, item.priority = event.kind, event.priority
        item.due_at, item.due_on = (event.due, None) if isinstance(event.due, datetime) else (None, event.due)
    if event.event == Type.OPENED or (event.event == Type.ASSIGNED and event.person != item.owner_id):
        item.owner_id, item.waiting_since = event.person, event.at
    elif event.event == Type.ACTIVITY:
        item.last_activity_at = event.at
    elif event.event == Type.WAITING:
        item.stage = WorkItem.Stage.WAITING
    elif event.event == Type.RESUMED and item.is_waiting:
        item.stage, item.resumed_at = "", event.at
    return item


def asks(life: Sequence[Event], policy: Policy, hours_of: HoursOf, end: datetime) -> Iterator[Notice]:
    """Each moment at which a rule comes to hold, or goes on holding for a new owner (N9)."""
    asked: tuple[object, ...] | None = None
    calm_until: datetime | None = None
    for spell in spells(life, end):
        item, moment, hours = spell.item, spell.start, hours_of(spell.item.owner_id)
        if spell.event != Type.ACTIVITY:
            calm_until = None
        elif calm_until:
            # Activity only ever puts a question off, so what was too early before it still is.
            moment = max(moment, calm_until)
        while moment < spell.stop:
            verdict = detect(item, policy, hours, moment)
            if isinstance(verdict, Signal):
                if asked != (asked := (verdict.topic, item.owner_id, item.waiting_since)):
                    yield _notice(item, moment, RULES[verdict.topic])
                break
            asked, calm_until = None, verdict.until
            moment = verdict.until or spell.stop


def warnings(life: Sequence[Event], policy: Policy, hours_of: HoursOf, end: datetime) -> Iterator[Notice]:
    """When its owner's brief would first list it as due soon: once for each owner and due date."""
    terms, listed_at = None, None
    for spell in spells(life, end) if policy.brief_at else ():
        item = spell.item
        if terms != (terms := (item.owner_id, item.due, item.waiting_since)):
            listed_at = _first_listing(item, policy, hours_of(item.owner_id), spell.start)
        if listed_at and spell.start <= listed_at < spell.stop:
            yield _notice(item, listed_at, DUE_SOON)


def _first_listing(item: WorkItem, policy: Policy, hours: WorkingTime, since: datetime) -> datetime | None:
    if (due := due_moment(item, hours)) is None or policy.brief_at is None:
        return None
    # Most work opens long before it is due, and those briefs need not be tried one by one.
    reach = DAY
    while reach < HORIZON and is_due_soon(item, policy, hours, due - reach):
        reach *= 2
    for brief in rounds(policy.brief_at, hours, max(since, due - reach)):
        if brief.at >= due:
            break
        if is_due_soon(item, policy, hours, brief.at):
            return brief.at
    return None


def _notice(item: WorkItem, at: datetime, rule: str) -> Notice:
    return Notice(at, item.pk, rule, None if item.priority == WorkItem.Priority.LOW else item.owner_id)
