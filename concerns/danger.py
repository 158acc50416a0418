"""N11 and N12: which tasks will miss their date unless something changes, and what holds them up."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns.assessment import MIN_CONFIDENCE
from concerns.detectors import Signal, overdue
from concerns.models import Concern
from concerns.reasons import Reason
from concerns.titles import headline, is_discreet
from facts.models import WorkItem, WorkStatus
from facts.statuses import standing_statuses
from people.company import grouped
from people.models import Person, Policy
from people.times import when
from people.worktime import Timetable, WorkingTime

HoursOf = Callable[[str | None], WorkingTime]
RANK = WorkItem.RANK


class Why(StrEnum):
    OVERDUE = "overdue"
    DUE_LATER = "due_later"
    EXPECTED_LATER = "expected_later"


@dataclass(frozen=True)
class Cause:
    """An item that the task depends on, or the task itself if its own status is the trouble."""

    item: WorkItem
    why: Why
    # When it was due, is due, or is expected.
    at: datetime
    status: WorkStatus | None = None


@dataclass(frozen=True)
class Danger:
    item: WorkItem
    due: datetime
    # Nearest first.
    causes: tuple[Cause, ...]

    @property
    def blockers(self) -> list[WorkItem]:
        return [cause.item for cause in self.causes if cause.item.pk != self.item.pk]


@dataclass(frozen=True)
class Outlook:
    # By item id, highest priority first and then soonest.
    dangers: dict[str, Danger] = field(default_factory=dict)

    @cached_property
    def held_up(self) -> dict[str, list[WorkItem]]:
        """By the id of each item that holds others up: those others, in the order of `dangers`."""
        return grouped((blocker.pk, each.item) for each in self.dangers.values() for blocker in each.blockers)

    def priority_of(self, item: WorkItem) -> str:
        return max((each.priority for each in (item, *self.held_up.get(item.pk, ()))), key=RANK.__getitem__)


@dataclass(frozen=True)
class Work:
    """Open items by id. A dependency that is not among them is unknown or finished, and holds nothing up."""

    items: Mapping[str, WorkItem]
    # The standing status of each item that has an expected date.
    expected: Mapping[str, WorkStatus]
    hours_of: HoursOf

    def due(self, item: WorkItem) -> datetime | None:
        return overdue.due_moment(item, self.hours_of(item.owner_id))

    def upstream(self, item: WorkItem) -> Iterator[WorkItem]:
        """All that it depends on, directly or not, nearest first. A circle ends where it began."""
        seen, queue = {item.pk}, [item]
        for each in queue:
            for pk in each.depends_on:
                if pk in self.items and pk not in seen:
                    seen.add(pk)
                    queue.append(self.items[pk])
                    yield self.items[pk]


def foresee(work: Work, policy: Policy, now: datetime, even_if_late: Container[str] = ()) -> Outlook:
    """Work that is already past due is late, and no longer in danger, but for the items named."""
    found, horizon = [], _horizons(policy, now)
    for item in work.items.values():
        if item.kind == WorkItem.Kind.TASK and (due := work.due(item)) and (now < due or item.pk in even_if_late):
            is_near = item.depends_on and due <= horizon(work.hours_of(item.owner_id))
            blockers = (_cause(each, due, work, policy, now) for each in (work.upstream(item) if is_near else ()))
            if causes := tuple(filter(None, [_expected_later(item, due, work), *blockers])):
                found.append(Danger(item, due, causes))
    found.sort(key=lambda each: (-RANK[each.item.priority], each.due, each.item.pk))
    return Outlook({each.item.pk: each for each in found})


def _horizons(policy: Policy, now: datetime) -> Callable[[WorkingTime], datetime]:
    """How far ahead we look in someone's working time. Most people share the company's, so each is counted once."""
    # Working times cannot be hashed. Each is kept, so that its id stays its own.
    known: dict[int, tuple[WorkingTime, datetime]] = {}

    def horizon(hours: WorkingTime) -> datetime:
        if id(hours) not in known:
            known[id(hours)] = hours, hours.after(now, policy.lookahead_hours)
        return known[id(hours)][1]

    return horizon


def _cause(blocker: WorkItem, needed_by: datetime, work: Work, policy: Policy, now: datetime) -> Cause | None:
    if cause := _expected_later(blocker, needed_by, work):
        return cause
    if (due := work.due(blocker)) and due > needed_by:
        return Cause(blocker, Why.DUE_LATER, due)
    verdict = overdue.OVERDUE.applies(blocker) and overdue.detect(blocker, policy, work.hours_of(blocker.owner_id), now)
    return Cause(blocker, Why.OVERDUE, verdict.late_since) if isinstance(verdict, Signal) else None


def _expected_later(item: WorkItem, needed_by: datetime, work: Work) -> Cause | None:
    status = work.expected.get(item.pk)
    if status and status.expected_at and status.expected_at > needed_by:
        return Cause(item, Why.EXPECTED_LATER, status.expected_at, status)
    return None


def live_work() -> QuerySet[WorkItem]:
    """Open as far as we know and believe, and not ended by a sensitive topic (Z4)."""
    said_done = Q(reason=Reason.SAID_DONE, closed_revision=OuterRef("revision"))
    ended = Concern.objects.filter(said_done | Q(reason=Reason.SENSITIVE), item=OuterRef("pk"))
    items = WorkItem.objects.filter(~Exists(ended), state=WorkItem.State.OPEN, confidence__gte=MIN_CONFIDENCE)
    return items.exclude(origin__is_enabled=False).order_by()


def load_work(policy: Policy, hours_of: HoursOf, among: Collection[str] | None = None) -> Work:
    """All that can be in danger or hold something up, in three queries at most. Sensitive matters are left out."""
    believed, has_a_date = live_work().select_related("owner"), _has_a_date()
    believed = believed if among is None else believed.filter(pk__in=among)
    items = {each.pk: each for each in believed.filter(~Q(depends_on=[]) | has_a_date)}
    ends = {pk for each in items.values() for pk in each.depends_on} - items.keys()
    items |= {each.pk: each for each in believed.filter(pk__in=ends)}
    items = {pk: each for pk, each in items.items() if is_discreet(policy, each.title, each.project)}
    statuses = standing_statuses(believed.filter(has_a_date)) if items else {}
    expected = {pk: status for pk, shown in statuses.items() for status in shown if status.expected_at}
    return Work(items, expected, hours_of)


def _has_a_date() -> Q:
    return Q(pk__in=WorkStatus.objects.exclude(expected_at=None).values("item"))


def _in_question(policy: Policy, hours_of: HoursOf, now: datetime, only: Iterable[str] | None) -> set[str]:
    """What is soon due or has an expected date, and all that it depends on. Most plans lie further ahead."""
    rows = live_work().filter(~Q(depends_on=[]) | _has_a_date()).annotate(has_a_date=_has_a_date())
    fields = ("pk", "owner", "due_at", "due_on", "depends_on", "has_a_date")
    needs, coming, horizon = {}, set(), _horizons(policy, now)
    for pk, owner, due_at, due_on, depends_on, has_a_date in rows.values_list(*fields):
        hours, needs[pk] = hours_of(owner), depends_on
        due = hours.end_of_work(due_on) if due_on else due_at
        if due and now < due and (has_a_date or due <= horizon(hours)):
            coming.add(pk)
    if only is not None:
        coming &= _reached(only, grouped((needed, pk) for pk in needs for needed in needs[pk]))
    return _reached(coming, needs)


def _reached(starts: Iterable[str], links: Mapping[str, list[str]]) -> set[str]:
    found = set(starts)
    queue = list(found & links.keys())
    for pk in queue:
        queue += (new := set(links.get(pk, ())) - found)
        found |= new
    return found


def load_outlook(
    policy: Policy | None = None,
    now: datetime | None = None,
    hours_of: HoursOf | None = None,
    only: Iterable[str] | None = None,
) -> Outlook:
    """Whether or not `notice_danger` is on. Narrow it to what the reader may see.

    With `only`, it is complete just for the items with those ids, and costs less.
    """
    policy, now = policy or Policy.current(), now or timezone.now()
    hours_of = hours_of or Timetable(policy).of
    return foresee(load_work(policy, hours_of, _in_question(policy, hours_of, now, only)), policy, now)


def cause_lines(danger: Danger, reader: Person, causes: Iterable[Cause] | None = None) -> list[str]:
    """A sentence for each cause, or for those given."""
    return [_line(danger.item.pk, cause, reader) for cause in (danger.causes if causes is None else causes)]


def line_resting_on(status: WorkStatus, in_danger: str | None, reader: Person) -> str:
    """What `cause_lines` says of its date, on a card about the item with that id."""
    assert status.expected_at
    return _line(in_danger, Cause(status.item, Why.EXPECTED_LATER, status.expected_at, status), reader)


def _line(in_danger: str | None, cause: Cause, reader: Person) -> str:
    item = cause.item
    moment = cause.at if cause.status else item.due or cause.at
    title = _("“%(title)s” (%(name)s)") if item.owner else _("“%(title)s”")
    values = {"item": title % {"title": headline(item.title), "name": item.owner}, "when": when(moment, reader)}
    if item.pk == in_danger:
        return _("It is now expected by %(when)s, which is after its due date.") % values
    return {
        Why.OVERDUE: _("It depends on %(item)s, which was due %(when)s and is still open."),
        Why.DUE_LATER: _("It depends on %(item)s, which is not due until %(when)s."),
        Why.EXPECTED_LATER: _("It depends on %(item)s, which is not expected until %(when)s."),
    }[cause.why] % values


def holds_up_lines(item: WorkItem) -> list[str]:
    """N12, as of the last scan. Empty if it holds nothing up."""
    if not item.holds_up:
        return []
    values = {"title": item.holds_up[0]["title"], "n": len(item.holds_up) - 1}
    return [(_("Holds up “%(title)s” and %(n)d more") if values["n"] else _("Holds up “%(title)s”")) % values]
