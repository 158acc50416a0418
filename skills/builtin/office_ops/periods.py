"""Runs of days as people say them: 本周, 上个月, 最近7天, 3月1日到3月15日."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from people.deadlines.numerals import NUMBER, number, weekday

DAY = timedelta(days=1)
WEEK = r"(?:周|星期|礼拜)"
WHICH = r"(?P<which>上{1,2}|下{1,2}|这|本|当|今|去|明|(?:last|this|next) )个?"
YEAR = r"(?:(?P<year>20[0-9]{2})[年/.-])"
THROUGH = r"到|至|~|—+|\.\.| to | - |(?<=[日号月])-"
# 1月到12月 is a year, but 3月15日到3月1日 is a slip.
ALMOST_A_YEAR = 335
DAYS = {"前天": -2, "昨天": -1, "昨日": -1, "yesterday": -1, "今天": 0, "今日": 0, "today": 0}


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} ~ {self.last}"

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


def period_of(phrase: str, today: date, days_ahead: int = 0) -> Period | None:
    """None unless all of it is understood. A date with no year is the last such that starts within `days_ahead`."""
    phrase = unicodedata.normalize("NFKC", phrase).lower().strip().removeprefix("从").removeprefix("from ")
    match re.split(THROUGH, phrase):
        case [only]:
            return _period(only, today, days_ahead)
        case [start, end] if opening := _period(start, today, days_ahead):
            # The second date follows the first, and may leave out what the two share: 3月1日到15日.
            is_dated = re.match(rf"\s*{NUMBER}[月日号/]", end)
            closing = _period(end, opening.first, ALMOST_A_YEAR) if is_dated else _period(end, today, days_ahead)
            if closing and opening.first <= closing.last:
                return Period(opening.first, closing.last)
    return None


def _period(phrase: str, today: date, days_ahead: int) -> Period | None:
    phrase = re.sub(r"(?<=[^ -~]) +| +(?=[^ -~])", "", phrase.strip())
    for pattern, rule in RULES:
        if match := re.fullmatch(pattern, phrase):
            with suppress(ValueError):  # 2月30日
                return rule(match, today, days_ahead)
    return None


def _shift(match: re.Match[str]) -> int:
    which = match["which"] or ""
    return sum(map(which.count, ("下", "明", "next"))) - sum(map(which.count, ("上", "去", "last")))


def _day(day: date) -> Period:
    return Period(day, day)


def _months(first: date, count: int) -> Period:
    return Period(first, first + relativedelta(months=count) - DAY)


def _week(match: re.Match[str], today: date, _ahead: int) -> Period:
    monday = today + (7 * _shift(match) - today.weekday()) * DAY
    return _day(monday + weekday(match["weekday"]) * DAY) if match["weekday"] else Period(monday, monday + 6 * DAY)


def _of_months(count: int) -> "Rule":
    def rule(match: re.Match[str], today: date, _ahead: int) -> Period:
        first = date(today.year, today.month - (today.month - 1) % count, 1)
        return _months(first + relativedelta(months=count * _shift(match)), count)

    return rule


def _counted(match: re.Match[str], today: date, _ahead: int) -> Period | None:
    days = number(match["count"]) * (7 if match["weeks"] else 1)
    if not days:
        return None
    return Period(today - (days - 1) * DAY, today) if match["back"] else Period(today, today + (days - 1) * DAY)


def _dated(match: re.Match[str], today: date, days_ahead: int) -> Period:
    said = match.groupdict()
    month = number(said["month"]) if said.get("month") else today.month

    def in_year(year: int) -> Period:
        return _day(date(year, month, number(said["day"]))) if said.get("day") else _months(date(year, month, 1), 1)

    if said.get("year") or not said.get("month"):
        return in_year(int(said.get("year") or today.year))
    latest = today + days_ahead * DAY
    return in_year(latest.year - ((month, number(said.get("day") or "1")) > (latest.month, latest.day)))


Rule = Callable[[re.Match[str], date, int], Period | None]
RULES: list[tuple[str, Rule]] = [
    ("|".join(DAYS), lambda match, today, _ahead: _day(today + DAYS[match[0]] * DAY)),
    (rf"{WHICH}一?(?:{WEEK}|week)(?P<weekday>[一二三四五六日天])?", _week),
    (rf"{WHICH}(?:月|month)", _of_months(1)),
    (rf"{WHICH}(?:季度|quarter)", _of_months(3)),
    (rf"{WHICH}(?:年度?|year)", _of_months(12)),
    (
        rf"(?:(?P<back>最近|近|过去|(?:last|past) )|未来|接下来|next )(?P<count>{NUMBER})"
        rf"(?:天|日| days|(?P<weeks>个?{WEEK}| weeks))",
        _counted,
    ),
    (r"(?P<year>20[0-9]{2})年", lambda match, _today, _ahead: _months(date(int(match["year"]), 1, 1), 12)),
    (rf"{YEAR}(?P<month>[0-9]{{1,2}})(?:[/.-](?P<day>[0-9]{{1,2}}))?", _dated),
    (rf"{YEAR}?(?P<month>{NUMBER})月份?(?:(?P<day>{NUMBER})[日号]?)?", _dated),
    (rf"(?P<day>{NUMBER})[日号]", _dated),
]
