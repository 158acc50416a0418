"""A backtest: the same history under the settings given, and under shorter and longer waits."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from concerns.backtest.figures import Figures, WorkingDays, outcome_of
from concerns.backtest.replay import HoursOf, Notice, asks, warnings
from facts.history import Event
from people.company import grouped
from people.models import Policy

WAITS = (
    *("overdue_grace_hours", "day_off_grace_hours", "activity_quiet_hours"),
    *("review_wait_hours", "approval_wait_hours", "quiet_hours", "due_soon_hours"),
)
FACTORS = {0.5: _("Half as long"), 1: _("As set"), 2: _("Twice as long")}


@dataclass(frozen=True)
class Trial:
    label: str
    policy: Policy
    figures: Figures
    notices: list[Notice]


@dataclass(frozen=True)
class Backtest:
    events: int
    items: int
    first: datetime
    last: datetime
    # Shortest waits first.
    trials: list[Trial]

    @property
    def as_set(self) -> Trial:
        return self.trials[list(FACTORS).index(1)]


def backtest(
    events: Sequence[Event],
    policy: Policy,
    hours_of: HoursOf,
    end: datetime,
    on_progress: Callable[[int], object] = lambda events: None,
) -> Backtest:
    """`events` are in time order, and there is at least one. `on_progress` is told how many more are done."""
    days, lives = WorkingDays(hours_of(None), events[0].at, end), grouped((each.item, each) for each in events)
    trials = [Trial(str(label), _scaled(policy, factor), Figures(0), []) for factor, label in FACTORS.items()]
    weeks: set[tuple[str, int]] = set()
    for life in lives.values():
        outcome = outcome_of(life, days, hours_of, end)
        weeks |= outcome.weeks
        for trial in trials:
            notices = [*asks(life, trial.policy, hours_of, end), *warnings(life, trial.policy, hours_of, end)]
            trial.figures.add(outcome, notices, days)
            trial.notices.extend(notices)
        on_progress(len(life))
    for trial in trials:
        trial.figures.person_weeks = len(weeks)
        trial.notices.sort(key=lambda each: (each.at, each.item, each.rule))
    return Backtest(len(events), len(lives), events[0].at, end, trials)


def _scaled(policy: Policy, factor: float) -> Policy:
    scaled = copy(policy)
    for name in WAITS:
        setattr(scaled, name, getattr(policy, name) * factor)
    return scaled
