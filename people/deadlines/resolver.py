"""Deadlines as people say them. The model only picks out the phrase; the arithmetic is here."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta

from people.deadlines.clock import END_OF_WORK, time_on
from people.deadlines.days import COUNT, FROM_NOW, LATER, count_of, named_days
from people.deadlines.numerals import NUMBER, number
from people.worktime import WorkingTime

FURTHEST = timedelta(days=366)
LEAD_IN = (
    r"^(?:最晚|最迟|大概|大约|预计|估计|争取|截止到?|等到|改到|推迟到|延到|要到|到|在|于|就"
    r"|(?:by|before|on|at|until|around|about|no later than) )+"
)
TRAIL_OFF = r"(?:左右|为止|的时候|吧|哈|哦|啊|呀| at the latest|[ .,!~。])+$"
BY = r"[之以]?前$"
HOUR = r"(?:小时|钟头|(?<=[个半])钟)"
MINUTES = rf"(?P<minutes>{NUMBER})(?:分钟?| ?(?:minutes?|mins?))"
# Words, minutes for each one counted, and minutes besides.
SPANS = (
    (rf"{COUNT}(?:[.点](?P<fraction>[0-9]{{1,2}}|五))?(?:个?{HOUR}| ?(?:hours?|hrs?|h))", 60, 0),
    (rf"{COUNT}(?:个?{HOUR}[零又]?| ?(?:hours?|hrs?|h) ?(?:and )?){MINUTES}", 60, 0),
    (rf"{COUNT}(?:个半{HOUR}|个?{HOUR}半| hours? and a half| and a half hours)", 60, 30),
    (rf"{COUNT}(?:分钟| ?(?:minutes?|mins?))", 1, 0),
    (rf"{COUNT}刻钟", 15, 0),
    (rf"(?:半个?{HOUR}|half an hour)", 0, 30),
)
# English may put the time before the day.
TIME_FIRST = rf"(?P<time>{END_OF_WORK}|noon|[0-9:]+ ?[ap]m|[0-9]+:[0-9]+) (?:on )?(?P<day>.+)"


def resolve_deadline(phrase: str, said_at: datetime, hours: WorkingTime) -> datetime | None:
    """The moment meant, always after `said_at`. None when it is vague, past, or not understood in full."""
    said_at = said_at.astimezone(UTC)
    phrase = _tidy(phrase)
    length = length_of(phrase)
    moment = said_at + length if length else _moment(phrase, said_at, hours)
    return moment if moment and said_at < moment <= said_at + FURTHEST else None


def _tidy(phrase: str) -> str:
    phrase = " ".join(unicodedata.normalize("NFKC", phrase).lower().split())
    # Spaces mean nothing beside Chinese.
    phrase = re.sub(r"(?<=[^ -~]) | (?=[^ -~])", "", phrase)
    phrase = re.sub(TRAIL_OFF, "", re.sub(LEAD_IN, "", phrase))
    return re.sub(rf"^{TIME_FIRST}$", r"\g<day> \g<time>", phrase)


def length_of(phrase: str) -> timedelta | None:
    """Of hours and minutes, such as 1小时50分钟."""
    for pattern, each, besides in SPANS:
        if match := re.fullmatch(FROM_NOW + pattern + LATER, phrase):
            said = match.groupdict()
            count = count_of(match) + float(f"0.{said.get('fraction') or 0}".replace("五", "5")) if each else 0
            return timedelta(minutes=round(each * count) + besides + number(said.get("minutes") or "0"))
    return None


def _moment(phrase: str, said_at: datetime, hours: WorkingTime) -> datetime | None:
    today = hours.day_of(said_at)
    readings = [(day, _time_words(rest)) for day, rest in named_days(phrase, today, hours.calendar)]
    if words := _time_words(phrase):
        readings.append((today, words))
    return next(filter(None, (time_on(day, words, said_at, hours) for day, words in readings)), None)


def _time_words(words: str) -> str:
    return re.sub(BY, "", re.sub(r"^(?:at|by|before) ", "", words))
