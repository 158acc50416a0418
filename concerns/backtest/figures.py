"""Holding notices against what then happened. Unlike the replay, this looks ahead."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import accumulate

from concerns.backtest.replay import DUE_SOON, HoursOf, Notice, spells
from concerns.detectors.overdue import due_moment
from facts.history import Event
from people.worktime import DAY, WorkingTime

# Both in the company's working days.
STALL, NEEDLESS_WITHIN = 10, 1


@dataclass
class Share:
    part: int = 0
    whole: int = 0

    def count(self, is_hit: bool) -> None:
        self.part, self.whole = self.part + is_hit, self.whole + 1

    @property
    def percent(self) -> int | None:
        return round(100 * self.part / self.whole) if self.whole else None


class WorkingDays:
    """A scale of time on which a day off takes none."""

    def __init__(self, hours: WorkingTime, first: datetime, last: datetime) -> None:
        self._zone, start = hours.zone, hours.day_of(first)
        days = [start + n * DAY for n in range((hours.day_of(last) - start).days + 1)]
        worked = [hours.calendar.is_working_day(day) for day in days]
        self._days = dict(zip(days, zip(accumulate(worked, initial=0), worked, strict=False), strict=True))

    def at(self, moment: datetime) -> float:
        local = moment.astimezone(self._zone)
        before, is_worked = self._days[local.date()]
        return before + is_worked * (local.hour * 60 + local.minute) / 1440

    def week(self, moment: datetime) -> int:
        return (moment.astimezone(self._zone).date() - date.min).days // 7


@dataclass
class Outcome:
    """What happened to one item, whatever the settings. Times are in working days."""

    moves: list[float]
    stalls: list[float] = field(default_factory=list)
    # Its last due date, if that has passed, and whether it was still open then.
    due: datetime | None = None
    was_late: bool = False
    # Each owner with each week in which it was open in their name.
    weeks: set[tuple[str, int]] = field(default_factory=set)


def outcome_of(life: Sequence[Event], days: WorkingDays, hours_of: HoursOf, end: datetime) -> Outcome:
    outcome = Outcome([days.at(each.at) for each in life])
    for spell in spells(life, end):
        item, due = spell.item, due_moment(spell.item, hours_of(spell.item.owner_id))
        if due is None and not item.is_waiting and days.at(spell.stop) - (start := days.at(spell.start)) >= STALL:
            outcome.stalls.append(start)
        outcome.due, outcome.was_late = (due, due < spell.stop) if due and due < end else (None, False)
        if item.owner_id:
            outcome.weeks.update((item.owner_id, n) for n in range(days.week(spell.start), days.week(spell.stop) + 1))
    return outcome


@dataclass
class Figures:
    # Weeks in which someone had open work, counted for each person.
    person_weeks: int
    # Of all asks, those after which the item moved by itself within a working day.
    needless: Share = field(default_factory=Share)
    stalls_caught: Share = field(default_factory=Share)
    late_foreseen: Share = field(default_factory=Share)
    warnings_right: Share = field(default_factory=Share)
    # By person and week. It leaves out what would reach nobody.
    received: Counter[tuple[str, int]] = field(default_factory=Counter)

    @property
    def asks(self) -> int:
        return self.needless.whole

    @property
    def asks_a_week(self) -> float:
        return self.received.total() / (self.person_weeks or 1)

    @property
    def busiest_week(self) -> int:
        return max(self.received.values(), default=0)

    def add(self, outcome: Outcome, notices: Sequence[Notice], days: WorkingDays) -> None:
        asks = [each for each in notices if each.rule != DUE_SOON]
        moments = [days.at(each.at) for each in asks]
        self.received.update((each.reaches, days.week(each.at)) for each in asks if each.reaches)
        for ask in moments:
            self.needless.count(any(ask < move <= ask + NEEDLESS_WITHIN for move in outcome.moves))
        for start in outcome.stalls:
            self.stalls_caught.count(any(start <= ask <= start + STALL for ask in moments))
        was_warned = len(asks) < len(notices)
        if outcome.was_late:
            self.late_foreseen.count(was_warned)
        if outcome.due and was_warned:
            self.warnings_right.count(outcome.was_late)
