"""What a setting may be at all, and what it may be but seldom is."""

from datetime import date, datetime, time, timedelta

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

SPAN = [MinValueValidator(0), MaxValueValidator(1000)]
WAIT = [MinValueValidator(0.01), MaxValueValidator(1000)]
COUNT = [MinValueValidator(1), MaxValueValidator(1000)]
# A date outside these is a slip, and near the ends of the calendar, arithmetic on it overflows.
YEARS = range(2000, 2100)
LONGEST_DAY, SHORTEST_DAY = timedelta(hours=13), timedelta(hours=4)

# A question, by the fields whose change raises it.
Doubts = dict[tuple[str, ...], str]


def validate_year(moment: date) -> None:
    if moment.year not in YEARS:
        raise ValidationError(_("Check the year."))


def between(start: time, end: time) -> timedelta:
    """Over midnight, if the end is the earlier."""
    return (datetime.combine(date.min, end) - datetime.combine(date.min, start)) % timedelta(days=1)


def doubts_of_hours(start: time | None, end: time | None) -> Doubts:
    if start is None or end is None:
        return {}
    length = between(start, end) or timedelta(days=1)
    if SHORTEST_DAY <= length <= LONGEST_DAY:
        return {}
    question = _(
        "From %(start)s to %(end)s is %(hours)g hours a day in which Qinghai may write. Is that what you mean?"
    )
    hours = round(length / timedelta(hours=1), 1)
    words = {"start": f"{start:%H:%M}", "end": f"{end:%H:%M}", "hours": hours}
    return {("work_hours_end", "work_hours_start"): question % words}


def doubts_of_haste(reply_timeout_hours: float | None) -> Doubts:
    if reply_timeout_hours is None or reply_timeout_hours >= 0.5:
        return {}
    question = _("That leaves only %(minutes)g minutes to answer. Is that what you mean?")
    return {("reply_timeout_hours",): question % {"minutes": round(reply_timeout_hours * 60, 1)}}
