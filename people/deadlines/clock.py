"""The rule table for the words that name a time of day."""

import re
from datetime import date, datetime, time, timedelta

from people.deadlines.numerals import NUMBER, number
from people.worktime import WorkingTime

# Each part of the day: its words, and the hours it can mean, counted on past midnight.
# 早一点 and 晚一点 mean "earlier" and "later", not one o'clock.
PARTS = {
    "dawn": (r"凌晨", range(7)),
    "morning": (r"上午|早上|早晨|一大?早|早(?!一?点)|(?:this |in the )?morning", range(5, 13)),
    "noon": (r"中午|午饭|noon|midday", range(11, 15)),
    "afternoon": (r"下午|(?:this |in the )?afternoon", range(12, 21)),
    "evening": (r"晚上|夜里|夜|晚(?!一?点)|tonight|night|(?:this |in the )?evening", range(17, 28)),
}
END_OF_WORK = r"(?:下午|晚上)?下班|eod|cob|(?:the )?end of (?:the )?day|close of business"
CLOCKS = (
    rf"(?P<hour>{NUMBER})[点时](?:钟|整|(?P<fraction>半|一刻|三刻)|(?P<minute>{NUMBER})(?P<unit>分)?)?",
    r"(?P<hour>[0-9]{1,2})(?::(?P<minute>[0-9]{2}))? ?(?P<half>am|pm)",
    r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})",
    r"(?P<hour>[0-9]{1,2}) o'clock",
)
FRACTIONS = {"一刻": 15, "半": 30, "三刻": 45}
LAST_MINUTE = time(23, 59)


def time_on(day: date, words: str, said_at: datetime, hours: WorkingTime) -> datetime | None:
    """The moment that the words name on that day. With no words it is the end of the day's work."""
    if not words or re.fullmatch(END_OF_WORK, words):
        # On a night shift, "today" ends with the shift that began yesterday.
        shifts = [day - timedelta(days=1), day] if day == hours.day_of(said_at) else [day]
        end = next((end for end in map(hours.end_of_work, shifts) if end > said_at), None)
        return end or (None if words else hours.at(day, LAST_MINUTE))
    if words == "上班":
        return hours.at(day, hours.start)
    for part, (pattern, possible) in PARTS.items():
        if match := re.match(pattern, words):
            clock = words[match.end() :].strip().removeprefix("at ")
            return _clock(day, clock, possible, said_at, hours) if clock else _end_of(part, day, hours)
    on_night_shift = hours.end <= hours.start and hours.at(day, hours.start) <= said_at
    return _clock(day, words, range(25 + hours.end.hour if on_night_shift else 25), said_at, hours)


def _end_of(part: str, day: date, hours: WorkingTime) -> datetime | None:
    afternoon = hours.end if time(16) <= hours.end <= time(19) else time(18)
    end = {"morning": time(12), "noon": time(12), "afternoon": afternoon, "evening": LAST_MINUTE}.get(part)
    return hours.at(day, end) if end else None


def _clock(day: date, words: str, possible: range, said_at: datetime, hours: WorkingTime) -> datetime | None:
    match = next(filter(None, (re.fullmatch(pattern, words) for pattern in CLOCKS)), None)
    minute = _minute(match.groupdict()) if match else None
    if match is None or minute is None:
        return None
    readings = [hour for hour in _hours(match.groupdict()) if hour in possible]
    moments = [hours.at(day + timedelta(days=hour // 24), time(hour % 24, minute)) for hour in readings]
    coming = [moment for moment in moments if moment > said_at]
    if len(coming) > 1:
        # 3点 is whichever of the two falls in their working day, or in the hour after it.
        start, end = hours.at(day, hours.start), hours.end_of_work(day) + timedelta(hours=1)
        coming = [moment for moment in coming if start <= moment < end]
    return coming[0] if len(coming) == 1 else None


def _minute(clock: dict[str, str | None]) -> int | None:
    said = clock.get("minute")
    if not said:
        return FRACTIONS.get(clock.get("fraction") or "", 0)
    # 三点五 may be five past or ten to.
    unclear = len(said) == 1 and said != "十" and not clock.get("unit")
    return None if unclear or number(said) > 59 else number(said)


def _hours(clock: dict[str, str | None]) -> list[int]:
    said = clock["hour"] or ""
    hour = number(said)
    if half := clock.get("half"):
        return [hour % 12 + (12 if half == "pm" else 0)] if 1 <= hour <= 12 else []
    if hour == 0:
        return [0, 24]
    if hour > 12 or said.startswith("0"):
        return [hour] if hour <= 24 else []
    return [hour, hour + 12, hour + 24]
