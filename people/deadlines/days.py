"""The rule table for the words that name a day."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cache
from itertools import pairwise

import holidays

from people.calendar import Calendar
from people.deadlines.numerals import ENGLISH, MONTH, NUMBER, number, weekday

DayRule = Callable[[re.Match[str], date, Calendar], date | None]

DAY = timedelta(days=1)
WEEK = r"(?:周|星期|礼拜)"
WHICH = r"(?P<which>这|本|下{1,2})个?"
COUNT = rf"(?P<count>{NUMBER}|{'|'.join(ENGLISH)}|an?)"
FROM_NOW = r"(?:再给我|还要|再过|再|过|in |within )?"
LATER = r"(?:[之以]?[后内]| later| from now)?"
# Only then may a time of day follow: 三天后下午三点.
LATER_OR_END = rf"(?:[之以]?后|{LATER}$)"
ENGLISH_WEEKDAY = r"(?P<weekday>mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|r|rs|rsday|urday)?\b"
ORDINAL = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)"
HOLIDAY = r"(?P<name>元旦|春节|过年|年(?=后)|清明|五一|劳动|端午|中秋|国庆|十一)?(?:节|假期|长假)*(?<=.)"
HOLIDAY_NAMES = {"过年": "春节", "年": "春节", "五一": "劳动", "十一": "国庆"}


def named_days(phrase: str, today: date, calendar: Calendar) -> Iterator[tuple[date, str]]:
    """Each day that the start of the phrase can be read as, with the words left over."""
    for pattern, rule in RULES:
        if match := re.match(pattern, phrase):
            try:
                day = rule(match, today, calendar)
            except ValueError:  # 2月30号
                continue
            if day:
                yield day, phrase[match.end() :].strip(" ,的")


def count_of(match: re.Match[str]) -> int:
    return 1 if match["count"] in ("a", "an") else number(match["count"])


def _ahead(match: re.Match[str]) -> int:
    which = match.groupdict().get("which") or ""
    return which.count("下") + which.count("next")


def _days(first: date, count: int) -> list[date]:
    return [first + n * DAY for n in range(count)]


def _in(days: int) -> DayRule:
    return lambda _match, today, _calendar: today + days * DAY


def _counted(days: int) -> DayRule:
    return lambda match, today, _calendar: today + count_of(match) * days * DAY if count_of(match) else None


def _working_days(match: re.Match[str], today: date, calendar: Calendar) -> date | None:
    count = count_of(match) if match.groupdict() else 1
    working = [day for day in _days(today + DAY, 366) if calendar.is_working_day(day)]
    return working[count - 1] if 0 < count <= len(working) else None


def _monday(match: re.Match[str], today: date) -> date:
    return today + (7 * _ahead(match) - today.weekday()) * DAY


def _weekday(match: re.Match[str], today: date, _calendar: Calendar) -> date:
    day = _monday(match, today) + weekday(match["weekday"]) * DAY
    return day + 7 * DAY if day < today and not match["which"] else day


def _weekend(match: re.Match[str], today: date, _calendar: Calendar) -> date:
    return _monday(match, today) + 6 * DAY


def _last_working_day(days: list[date], today: date, calendar: Calendar) -> date:
    return max((day for day in days if day >= today and calendar.is_working_day(day)), default=days[-1])


def _end_of_week(match: re.Match[str], today: date, calendar: Calendar) -> date:
    return _last_working_day(_days(_monday(match, today), 7), today, calendar)


def _first_of_month(today: date, ahead: int) -> date:
    years, month = divmod(today.month - 1 + ahead, 12)
    return date(today.year + years, month + 1, 1)


def _end_of_month(match: re.Match[str], today: date, calendar: Calendar) -> date | None:
    month = match.groupdict().get("month")
    ahead = (number(month) - today.month) % 12 if month else _ahead(match)
    if month and (not 1 <= number(month) <= 12 or ahead > 6):
        return None
    first, following = _first_of_month(today, ahead), _first_of_month(today, ahead + 1)
    return _last_working_day(_days(first, (following - first).days), today, calendar)


def _day_of_month(match: re.Match[str], today: date, _calendar: Calendar) -> date | None:
    day = number(match["day"])
    if match.groupdict().get("which") or day >= today.day:
        return _first_of_month(today, _ahead(match)).replace(day=day)
    # A day only just gone is more likely a slip, or about the past, than a promise for next month.
    return _within(21, today, _first_of_month(today, 1).replace(day=day))


def _date(match: re.Match[str], today: date, _calendar: Calendar) -> date | None:
    month, day = number(match["month"]), number(match["day"])
    if year := match.groupdict().get("year"):
        return date(int(year), month, day)
    if (month, day) >= (today.month, today.day):
        return date(today.year, month, day)
    return _within(183, today, date(today.year + 1, month, day))


def _within(days: int, today: date, day: date) -> date | None:
    return day if day - today <= days * DAY else None


@cache
def _public_holidays(year: int) -> dict[date, str]:
    return dict(holidays.country_holidays("CN", years=year, language="zh_CN"))


def _breaks(today: date, calendar: Calendar) -> Iterator[tuple[date, date, str]]:
    """The working days either side of each coming run of days off that holds a public holiday, and its names."""
    working = [day for day in _days(today - 20 * DAY, 120) if calendar.is_working_day(day)]
    for before, after in pairwise(working):
        off = _days(before + DAY, (after - before).days - 1)
        names = "".join(_public_holidays(day.year).get(day, "") for day in off)
        # A company that works through public holidays still has the weekends that they fall on.
        if names and after > today and any(day.weekday() < 5 for day in off):
            yield before, after, names


def _around_holiday(match: re.Match[str], today: date, calendar: Calendar) -> date | None:
    name = match.groupdict().get("name") or ""
    near = [
        (before, after)
        for before, after, names in _breaks(today, calendar)
        if HOLIDAY_NAMES.get(name, name) in names and _within(60 if name else 14, today, before)
    ]
    # Mid-Autumn and National Day can both be near, and then only one that has begun is "the" holiday.
    if not near or (len(near) > 1 and near[0][0] >= today):
        return None
    return near[0][0] if match["side"] in ("前", "before") else near[0][1]


RULES: list[tuple[str, DayRule]] = [
    (r"今[天日儿]?内?|today|(?=tonight|this (?:morning|afternoon|evening))", _in(0)),
    (r"明[天日儿]?内?|tomorrow|tmrw?", _in(1)),
    (r"后天内?|(?:the )?day after tomorrow", _in(2)),
    (r"大后天", _in(3)),
    (rf"(?:{WHICH})?{WEEK}(?P<weekday>[一二三四五六日天1-7])", _weekday),
    (rf"(?:(?P<which>this|next) )?{ENGLISH_WEEKDAY}", _weekday),
    (rf"{ENGLISH_WEEKDAY} (?P<which>this|next) week", _weekday),
    (rf"(?:{WHICH})?周末(?![之以]?前)", _weekend),
    (r"(?:over )?(?:(?P<which>this|next|the) )?weekend", _weekend),
    (rf"(?:{WHICH})?(?:周末[之以]?前|{WEEK}[之以]?内)$", _end_of_week),
    (rf"(?:(?:这|本)个?{WEEK}|this week|eow)$", _end_of_week),
    (r"(?:the )?end of (?:(?P<which>this|next|the) )?week$", _end_of_week),
    (rf"(?:{WHICH})?月?月(?:底|末|内)", _end_of_month),
    (rf"(?P<month>{NUMBER})月份?月?[底末]", _end_of_month),
    (r"eom|(?:the )?end of (?:(?P<which>this|next|the) )?month", _end_of_month),
    (rf"(?:{WHICH}月)?(?P<day>{NUMBER})[号日]", _day_of_month),
    (rf"(?:the )?{ORDINAL}", _day_of_month),
    (rf"(?:(?P<year>20[0-9]{{2}})年)?(?P<month>{NUMBER})月(?P<day>{NUMBER})(?:[号日]|(?=$|[之以前上下晚 ]))", _date),
    (r"(?P<year>20[0-9]{2})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})(?![0-9])", _date),
    # Without 号, 3/4 could be either way round and 3.20 could be a time.
    (r"(?P<month>[0-9]{1,2})[/.](?P<day>[0-9]{1,2})[号日]", _date),
    (r"(?P<month>[0-9]{1,2})/(?P<day>1[3-9]|[23][0-9])(?![0-9])", _date),
    (rf"(?P<month>{MONTH}) (?P<day>[0-9]{{1,2}})(?:st|nd|rd|th)?\b", _date),
    (rf"(?:the )?{ORDINAL}? (?:of )?(?P<month>{MONTH})\b", _date),
    # 过两天 is "one of these days", and a bare 3日 is the third of the month.
    (rf"(?!过两天){FROM_NOW}{COUNT}(?:天|日(?=[之以]?[后内])| days?){LATER_OR_END}", _counted(1)),
    (rf"{FROM_NOW}{COUNT}(?:个?{WEEK}| weeks?){LATER_OR_END}", _counted(7)),
    (rf"{FROM_NOW}{COUNT}(?:个?工作日| (?:working|business|work) days?){LATER_OR_END}", _working_days),
    (r"下一?个工作日|(?:the )?next (?:working|business) day", _working_days),
    (rf"{HOLIDAY}[之以]?(?P<side>[前后])(?:上班)?(?:第一天|第一个工作日)?", _around_holiday),
    (r"(?P<side>after) the holidays?", _around_holiday),
]
