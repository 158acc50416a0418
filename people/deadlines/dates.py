"""Finds the dates, times and lengths of time in a text, so that a draft's can be compared with its brief's."""

import re
from collections.abc import Callable, Iterator

from people.deadlines.numerals import ENGLISH, MONTH, NUMBER, WEEKDAYS, number, weekday

N = rf"(?<![0-9]){NUMBER}"
COUNT = rf"(?:{N}|\b(?:{'|'.join(ENGLISH)}))"
WEEK = r"(?:周|星期|礼拜)"
UNITS = {"工作日": "day", "天": "day", "小时": "hour", "钟头": "hour", "分钟": "minute", "个月": "month"}
RELATIVE = (
    r"大?[前后]天|[今明昨][天日早晚晨夜]|[今明去]年|前[两几]天|这[两几]天|半(?:天|个?小时|个月)"
    rf"|(?<![一以线手])[上下本这]个?(?:{WEEK}(?![期报会边围])|月|季度)|周[末初]|[月年][底末初]|月中|(?<![细环章调])[节年][前后]"
    r"|[上中下]午|早上|晚上|凌晨|傍晚|[上下]班[前后]|元旦|春节|清明|端午|中秋|国庆"
    r"|\b(?:today|tonight|tomorrow|yesterday|noon|midnight|morning|afternoon|evening|weekend|eod|eow"
    r"|(?:last|next|this) (?:night|week|month|quarter|year)|end of (?:the )?(?:day|week|month|year))\b"
)
GREETING = r"(?:[上中下]午|早上|晚上)好|good (?:morning|afternoon|evening)"


def _date(match: re.Match[str]) -> list[str]:
    month, day = number(match["month"]), number(match["day"])
    year = [f"year {match['year']}"] if match.groupdict().get("year") else []
    return [f"date {month}-{day}", f"day {day}", f"month {month}", *year]


def _time(match: re.Match[str]) -> list[str]:
    said = match.groupdict()
    hour = number(said["hour"])
    minute = 30 if said.get("minute") == "半" else number(said.get("minute") or "0")
    part = said.get("part")
    if part is None and hour <= 12 and not said.get("exact"):
        return [f"time {hour % 12}:{minute} of either half"]
    if part in ("下午", "晚上", "傍晚", "pm") or (part == "中午" and hour < 3):
        hour = hour % 12 + 12
    return [f"time {hour}:{minute}", f"time {hour % 12}:{minute} of either half"]


def _weekday(match: re.Match[str]) -> list[str]:
    day = f"weekday {weekday(match['day'])}"
    return [f"{match['which']} {day}", day] if match["which"] else [day]


def _length(match: re.Match[str]) -> list[str]:
    return [f"{number(match['count'])} {UNITS.get(match['unit'], match['unit'])}"]


def _one(kind: str) -> Callable[[re.Match[str]], list[str]]:
    return lambda match: [f"{kind} {number(match[1])}"]


PART = r"(?:(?P<part>[上中下]午|早上|晚上|傍晚|凌晨) ?)?"
# Longer forms come first, and each match is used up. Its readings are all that it tells us.
FORMS: list[tuple[str, Callable[[re.Match[str]], list[str]]]] = [
    (r"(?P<year>[0-9]{4})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})", _date),
    (rf"(?P<month>{N}) ?月 ?(?P<day>{NUMBER}) ?[日号]?", _date),
    (rf"\b(?P<month>{MONTH})\.? (?P<day>[0-9]{{1,2}})(?:st|nd|rd|th)?\b(?!:)", _date),
    (rf"(?<![0-9:])(?P<day>[0-9]{{1,2}})(?:st|nd|rd|th)? (?:of )?(?P<month>{MONTH})\b", _date),
    (r"(?<![0-9.])(?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})(?![0-9])", _date),
    (rf"(?P<which>[上下本这]*)个?{WEEK}(?P<day>[一二三四五六日天1-7])(?![直起下些定样般共])", _weekday),
    (rf"\b(?:(?P<which>last|next|this) )?(?P<day>{'|'.join(WEEKDAYS)}|mon|tues?|wed|thu|thurs|fri)\b", _weekday),
    (r"(?<![0-9])(?P<hour>[0-9]{1,2})(?::(?P<minute>[0-9]{2}))? ?(?P<part>[ap]m)\b", _time),
    (rf"{PART}(?<![0-9])(?P<hour>[0-9]{{1,2}})(?P<exact>:)(?P<minute>[0-9]{{2}})", _time),
    (rf"(?P<hour>{COUNT}) o'clock", _time),
    # 一点 and 两点 are usually "a little" and "two points".
    (
        rf"{PART}(?(part)|(?![一两]点(?![半钟前]|之前)))(?P<hour>{N}) ?点(?P<minute>半|[0-9]{{1,2}}|{NUMBER}(?=分))?",
        _time,
    ),
    (rf"(?<!这)(?<!前)(?P<count>{N}) ?(?:个多?|多个?)? ?(?:工作(?=小时))?(?P<unit>{'|'.join(UNITS)}|{WEEK})", _length),
    (rf"(?P<count>{COUNT})[ -](?:working |business )?(?P<unit>minute|hour|day|week|month)s?\b", _length),
    (r"\b(20[0-9]{2})\b", _one("year")),
    (r"([0-9]{4}) ?年", _one("year")),
    (rf"({N}) ?[日号](?![期志程常报])", _one("day")),
    (r"\bthe ([0-9]{1,2})(?:st|nd|rd|th)\b", _one("day")),
    (rf"({N}) ?月", _one("month")),
    (r"\b(january|february|march|april|june|july|august|september|october|november|december)\b", _one("month")),
    (RELATIVE, lambda match: [re.sub(WEEK, "周", match[0]).replace("个", "").replace("这", "本")]),
]


def unfounded_times(text: str, statements: list[str]) -> list[str]:
    """The words in the text that name a time which no statement does. 3月18日 and 三月十八号 are the same."""
    known = {reading for statement in statements for _, readings in _times(statement) for reading in readings}
    return [words for words, readings in _times(text) if not known.issuperset(readings)]


def _times(text: str) -> Iterator[tuple[str, list[str]]]:
    text = re.sub(GREETING, "|", text.lower())
    for pattern, read in FORMS:
        for match in re.finditer(pattern, text):
            yield match[0], read(match)
        text = re.sub(pattern, "|", text)
