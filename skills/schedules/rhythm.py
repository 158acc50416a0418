"""When a schedule comes round, in one person's zone and calendar."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db import models
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from people.worktime import DAY, WorkingTime

# As a day of the month. Any day that a month lacks falls on its last.
LAST_DAY = 31
# A single time is at most a year away.
HORIZON = timedelta(days=368)


class Kind(models.TextChoices):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"
    FIRST_WORKDAY = "first_workday"
    LAST_WORKDAY = "last_workday"
    ONCE = "once"


@dataclass(frozen=True)
class Rhythm:
    kind: Kind
    at: time
    # Days of the week, from 0 for Monday, or of the month.
    days: tuple[int, ...] = ()
    only_on: date | None = None
    skips_days_off: bool = False

    def after(self, moment: datetime, hours: WorkingTime) -> Iterator[datetime]:
        """Days off are among these, because leave and the calendar may change before they come."""
        return (each for each in self._from(moment, DAY, hours) if each > moment)

    def latest(self, moment: datetime, hours: WorkingTime) -> datetime | None:
        return next((each for each in self._from(moment, -DAY, hours) if each <= moment), None)

    def next_run(self, moment: datetime, hours: WorkingTime) -> datetime | None:
        return next((each for each in self.after(moment, hours) if not self.skips(each, hours)), None)

    def skips(self, moment: datetime, hours: WorkingTime) -> bool:
        is_off = not hours.calendar.is_working_day(hours.day_of(moment)) or hours.on_leave(moment)
        return self.skips_days_off and is_off

    def __str__(self) -> str:
        if self.kind == Kind.DAILY and self.skips_days_off:
            return _("every working day at %(time)s") % {"time": f"{self.at:%H:%M}"}
        words = _("%(days)s at %(time)s") % {"days": self._days_in_words(), "time": f"{self.at:%H:%M}"}
        return _("%(when)s, except on days off") % {"when": words} if self.skips_days_off else words

    def _from(self, moment: datetime, step: timedelta, hours: WorkingTime) -> Iterator[datetime]:
        days = (hours.day_of(moment) + n * step for n in range(HORIZON.days))
        return (hours.at(day, self.at) for day in days if self._falls_on(day, hours))

    def _falls_on(self, day: date, hours: WorkingTime) -> bool:
        length = monthrange(day.year, day.month)[1]
        match self.kind:
            case Kind.DAILY:
                return True
            case Kind.WEEKLY:
                return day.weekday() in self.days
            case Kind.MONTHLY:
                return day.day in (min(each, length) for each in self.days)
            case Kind.ONCE:
                return day == self.only_on
        month = range(1, length + 1) if self.kind == Kind.FIRST_WORKDAY else range(length, 0, -1)
        return day == next(filter(hours.calendar.is_working_day, (day.replace(day=each) for each in month)), None)

    def _days_in_words(self) -> str:
        comma = pgettext("between days", ", ")
        if self.kind == Kind.WEEKLY:
            return _("every %(weekdays)s") % {"weekdays": comma.join(str(WEEKDAYS[day]) for day in self.days)}
        if self.kind == Kind.MONTHLY:
            days = (_("the last day") if day == LAST_DAY else _("day %(n)d") % {"n": day} for day in self.days)
            return _("%(days)s of every month") % {"days": comma.join(days)}
        return {
            Kind.DAILY: _("every day"),
            Kind.FIRST_WORKDAY: _("the first working day of every month"),
            Kind.LAST_WORKDAY: _("the last working day of every month"),
            Kind.ONCE: _("once, on %(day)s") % {"day": self.only_on},
        }[self.kind]
