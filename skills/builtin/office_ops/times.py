"""Days and times in a request, on the calendar of the person who made it.

All are reckoned from when the call was made, so 半小时后 is the same moment on the card and after the press.
"""

import re
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from people.deadlines import resolve_deadline
from people.deadlines.days import named_days
from people.models import Policy
from people.worktime import WorkingTime, working_time
from skills.builtin.office_ops.periods import Period, period_of
from skills.kit import SkillError
from skills.models import Run

ISO = re.compile(r"20\d\d-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?")
# Without one of these, a deadline is the end of the day or of the afternoon, which is no time to meet.
CLOCK = re.compile(r"[点时]|\d:\d|分钟|钟头|刻钟|\d ?[ap]m|o'clock|hour|min", re.IGNORECASE)


def hours_of(run: Run) -> WorkingTime:
    return working_time(run.person, Policy.current())


def today_of(run: Run) -> date:
    return run.created_at.astimezone(ZoneInfo(run.person.timezone)).date()


def near_days(run: Run, phrase: str) -> Period:
    today = today_of(run)
    if period := period_of(phrase, today, days_ahead=183):
        return period
    for day, rest in named_days(phrase.strip().lower(), today, hours_of(run).calendar):
        if not rest:
            return Period(day, day)
    raise SkillError(
        _("I cannot tell which days “%(phrase)s” means. Try 明天, 下周 or 2026-03-20.") % {"phrase": phrase}
    )


def written_moment(run: Run, phrase: str) -> datetime | None:
    """One in ISO 8601, past or coming."""
    zone = ZoneInfo(run.person.timezone)
    try:
        moment = datetime.fromisoformat(phrase) if ISO.fullmatch(phrase) else None
    except ValueError:
        return None
    return moment and moment.replace(tzinfo=moment.tzinfo or zone).astimezone(zone)


def coming_moment(run: Run, phrase: str) -> datetime:
    hours = hours_of(run)
    moment = written_moment(run, phrase) or resolve_deadline(phrase, run.created_at, hours)
    if moment is None or moment <= run.created_at:
        message = _("“%(phrase)s” is past, or not a time that I can be sure of. Try 明天下午3点 or 2026-03-20 15:00.")
        raise SkillError(message % {"phrase": phrase})
    return moment.astimezone(hours.zone).replace(second=0, microsecond=0)


def day_words(day: date) -> str:
    return date_format(day, pgettext("date format", "D j M"))


def moment_words(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d} {date_format(moment, 'D')} {moment:%H:%M}"
