"""One person's working time, and arithmetic in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from people.calendar import Calendar, company_calendar
from people.models import Leave, Person, Policy

Span = tuple[datetime, datetime]

DAY = timedelta(days=1)
# Someone with no working time in this long (endless leave, hours inside the lunch break) is waited for until then.
HORIZON = timedelta(days=3 * 366)


@dataclass(frozen=True)
class WorkingTime:
    """Hours whose end is not after their start run into the next day: a night shift, or round the clock."""

    zone: ZoneInfo = field(default_factory=lambda: ZoneInfo("Asia/Shanghai"))
    start: time = time(9)
    end: time = time(19)
    calendar: Calendar = field(default_factory=Calendar)
    lunch_break: tuple[time, time] | None = None
    leaves: Sequence[Span] = ()

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def at(self, day: date, clock: time) -> datetime:
        # In UTC, because subtracting two times of one zone ignores a change to summer time between them.
        return datetime.combine(day, clock, self.zone).astimezone(UTC)

    def end_of_work(self, day: date) -> datetime:
        return self.at(day if self.start < self.end else day + DAY, self.end)

    def end_of_shift(self, moment: datetime) -> datetime:
        """For a moment at work. A night shift that began yesterday ends today."""
        today = self.day_of(moment)
        return min(end for end in map(self.end_of_work, (today - DAY, today)) if end > moment)

    def on_leave(self, moment: datetime) -> bool:
        return any(start <= moment < end for start, end in self.leaves)

    def next_working(self, moment: datetime) -> datetime:
        """The moment itself if they are at work, else when they next are."""
        return next((start for start, _ in self._spans(moment)), moment + HORIZON)

    def after(self, moment: datetime, hours: float) -> datetime:
        """When that many working hours have passed."""
        left = timedelta(hours=hours)
        if not left:
            return moment
        for start, end in self._spans(moment):
            if left <= end - start:
                return start + left
            left -= end - start
        return moment + HORIZON

    def between(self, first: datetime, last: datetime) -> list[Span]:
        """Their stretches of work in that time."""
        return [(start, min(end, last)) for start, end in takewhile(lambda span: span[0] < last, self._spans(first))]

    def _spans(self, moment: datetime) -> Iterator[Span]:
        moment = moment.astimezone(UTC)
        first = self.day_of(moment) - DAY
        for day in (first + n * DAY for n in range(HORIZON.days)):
            start, end = max(moment, self.at(day, self.start)), self.end_of_work(day)
            if start < end and self.calendar.is_working_day(day):
                yield from _without((start, end), [*self.leaves, *self._lunches(day)])

    def _lunches(self, day: date) -> list[Span]:
        if self.lunch_break is None:
            return []
        start, end = self.lunch_break
        return [(self.at(each, start), self.at(each, end)) for each in (day, day + DAY)]


def _without(span: Span, gaps: Iterable[Span]) -> Iterator[Span]:
    start, end = span
    for gap_start, gap_end in sorted(gaps):
        if gap_start >= end:
            break
        if start < gap_start:
            yield start, gap_start
        start = max(start, gap_end)
    if start < end:
        yield start, end


def working_time(person: Person | None, policy: Policy, calendar: Calendar | None = None) -> WorkingTime:
    """With no person, the company's. Pass `calendar` when asking about many people, so that it is read once."""
    company = company_hours(policy, calendar or company_calendar(policy))
    if person is None:
        return company
    leaves = [(leave.starts_at, leave.ends_at) for leave in person.leaves.all()]
    return their_own(company, person.timezone, person.work_hours_start, person.work_hours_end, leaves)


def company_hours(policy: Policy, calendar: Calendar) -> WorkingTime:
    lunch_start, lunch_end = policy.lunch_break_start, policy.lunch_break_end
    lunch_break = (lunch_start, lunch_end) if lunch_start and lunch_end else None
    return WorkingTime(
        start=policy.work_hours_start, end=policy.work_hours_end, calendar=calendar, lunch_break=lunch_break
    )


def their_own(company: WorkingTime, zone: str, start: time | None, end: time | None, leaves: list[Span]) -> WorkingTime:
    return replace(company, zone=ZoneInfo(zone), start=start or company.start, end=end or company.end, leaves=leaves)


class Timetable:
    """Everyone's working time, read in three queries."""

    def __init__(self, policy: Policy) -> None:
        self._company = company = working_time(None, policy)
        self.calendar = company.calendar
        self._leaves = defaultdict(list)
        for person_id, start, end in Leave.objects.order_by().values_list("person", "starts_at", "ends_at"):
            self._leaves[person_id].append((start, end))
        unusual = Person.objects.exclude(timezone=company.zone.key, work_hours_start=None, work_hours_end=None)
        rows = unusual.order_by().values_list("pk", "timezone", "work_hours_start", "work_hours_end")
        self._own = {row[0]: row[1:] for row in rows}

    def of(self, person_id: str | None) -> WorkingTime:
        if person_id is None or not (person_id in self._own or person_id in self._leaves):
            return self._company
        zone, start, end = self._own.get(person_id, (self._company.zone.key, None, None))
        return their_own(self._company, zone, start, end, self._leaves.get(person_id, []))
