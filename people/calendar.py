"""Which days the company works."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache

import holidays

from people.models import CalendarDay, Policy

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Calendar:
    kind: str = Policy.Calendar.CHINA
    exceptions: Mapping[date, bool] = field(default_factory=dict)

    def is_working_day(self, day: date) -> bool:
        if day in self.exceptions:
            return self.exceptions[day]
        if self.kind == Policy.Calendar.CHINA:
            return _china(day.year).is_working_day(day)
        return self.kind == Policy.Calendar.EVERY_DAY or day.weekday() < 5


def company_calendar(policy: Policy) -> Calendar:
    return Calendar(policy.calendar, dict(CalendarDay.objects.order_by().values_list("day", "is_working_day")))


def is_published(year: int) -> bool:
    """Whether we have the State Council's notice for that year. Without it there are no make-up days."""
    return any(day.year == year for day in holidays.country_holidays("CN", years=year).weekend_workdays)


@cache
def _china(year: int) -> holidays.HolidayBase:
    if not is_published(year):
        log.warning("No published holidays for %s: upgrade the holidays package or add calendar exceptions.", year)
    # The next year's notice can make a working day of a weekend in December.
    return holidays.country_holidays("CN", years=(year, year + 1))
