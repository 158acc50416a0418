"""Reads "每周五 17 点发我销售报表" as a rhythm and a request. No model has a say in the time."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta

from django.utils.translation import gettext as _

from people.deadlines import resolve_deadline
from people.deadlines.clock import time_on
from people.deadlines.numerals import NUMBER, number, weekday
from people.worktime import DAY, WorkingTime
from skills.kit import SkillError
from skills.schedules import reminders, words
from skills.schedules.rhythm import LAST_DAY, Kind, Rhythm
from skills.schedules.words import folded, pattern

ANY_DAYS = "|".join(f"(?P<{name}>{source})" for name, source in words.DAYS.items())
DAYS = pattern(rf"{words.LEAD_IN}(?:{ANY_DAYS})")
RECURRING = pattern(
    rf"{words.LEAD_IN}(?:{ANY_DAYS}) [的,]?(?: (?P<skipping>{words.SKIPPING}),?)? {words.TIME}{words.SOFTENER}"
)
HOW_OFTEN = pattern(rf"{words.LEAD_IN}(?:每|隔|every|each|hourly|weekly|monthly)")
WITHOUT_A_DAY = pattern(
    rf"{words.LEAD_IN}(?:{words.EVERY} (?:{words.WEEK}|月|week|month)(?! {NUMBER} 次)|weekly|monthly)"
)
LEAD_IN, SOFTENER = pattern(words.LEAD_IN), pattern(words.SOFTENER)
END_OF_ONCE = pattern(rf"(?=({words.END_OF_ONCE}(?: (?:today|tonight|tomorrow|(?:on )?{words.ENGLISH_WEEKDAY})\b)?))")
LONGEST_TIME = 40
SECOND_TIME = pattern(rf" (?:{words.AND}|{words.THROUGH}|或者?) {words.TIME}")
MORE_OF_THE_TIME = pattern(words.MORE_OF_THE_TIME)
LOOSE_HOUR = pattern(words.LOOSE_HOUR)
SKIPPING = pattern(rf"^[\s,]*{words.SKIPPING}|[,;。]? {words.SKIPPING}(?:[,.。!]? (?:谢谢|thanks))?[.。!]? $")
CONDITION = pattern(words.CONDITION)
# People who write 8:30 mean the morning. 3:00 may well be the afternoon.
EARLY_CLOCK = re.compile(r"(?<![0-9])(?=[7-9]:[0-9]{2}$)")
BARE_HOUR_ON_A_WEEKDAY = pattern(rf"{words.WEEK}{words.WEEKDAY} (?P<hour>{NUMBER}) [点时:]")
# Monday and Tuesday at ten, or Monday at twenty?
TWO_READINGS = re.compile(rf"{words.WEEKDAY}二十[一二三]?[点时]")
ENGLISH_PART = re.compile(r"^in\s*the\s*")


def read(text: str, now: datetime, hours: WorkingTime) -> tuple[Rhythm, str]:
    """The time comes first, and the rest is the request as it was written. SkillError asks about what is unclear."""
    *others, last = reminders.time_first(text.strip()) or [(text.strip(), "")]
    for timed, asking in others:
        with suppress(SkillError):
            return _brought_forward(*_read(timed, asking, now, hours), now, hours)
    return _brought_forward(*_read(*last, now, hours), now, hours)


def _brought_forward(rhythm: Rhythm, request: str, now: datetime, hours: WorkingTime) -> tuple[Rhythm, str]:
    ahead, rest = reminders.how_far_ahead(request)
    if not ahead:
        return rhythm, request
    event = datetime.combine(rhythm.only_on or hours.day_of(now), rhythm.at)
    moment = event - ahead
    is_that_day = moment.date() == event.date()
    if (subject := reminders.subject_of(rest)) is None or not (is_that_day or rhythm.only_on):
        raise _cannot_keep()
    if rhythm.only_on and hours.at(moment.date(), moment.time()) <= now:
        raise SkillError(_("That time has passed meanwhile. Which day and time?"))
    asking = next(reminders.MARK.finditer(folded(rest)))[0]
    request = f"{asking} {event:{'%H:%M' if is_that_day else '%m-%d %H:%M'}} {subject}".strip()
    return replace(rhythm, at=moment.time(), only_on=rhythm.only_on and moment.date()), request


def _read(text: str, asking: str, now: datetime, hours: WorkingTime) -> tuple[Rhythm, str]:
    """`asking` is the "remind me" that stood before the time."""
    plain = folded(text)
    if match := RECURRING.match(plain):
        rhythm = _recurring(match, now, hours)
    elif DAYS.match(plain):
        raise _which_time()
    elif WITHOUT_A_DAY.match(plain):
        raise _which_day()
    elif not HOW_OFTEN.match(plain) and (ends := {each.end(1) for each in END_OF_ONCE.finditer(plain[:LONGEST_TIME])}):
        rhythm, match = _longest_once(plain, sorted(ends), now, hours)
    elif asking or reminders.MARK.search(plain):
        raise reminders.which_time()
    else:
        raise _not_understood()
    _require_the_whole_time(match)
    request = text[match.end() :]
    if rhythm.kind != Kind.ONCE and (skipping := SKIPPING.search(folded(request))):
        rhythm = replace(rhythm, skips_days_off=True)
        request = request[: skipping.start()] + request[skipping.end() :]
    if CONDITION.search(folded(request)):
        raise _cannot_keep()
    request = (asking + request.strip().lstrip(",，:：、").strip()).strip()
    if not request:
        raise SkillError(_("What shall I do then? Say the time first, and the request after it."))
    return rhythm, request


def after_days(text: str) -> str | None:
    """What follows the opening words, if those say how often."""
    match = RECURRING.match(folded(text)) or DAYS.match(folded(text)) or WITHOUT_A_DAY.match(folded(text))
    return text[match.end() :] if match else None


def _require_the_whole_time(match: re.Match[str]) -> None:
    rest = match.string, match.end()
    if SECOND_TIME.match(*rest):
        raise SkillError(_("A schedule has one time of day. Set up one for each time."))
    if MORE_OF_THE_TIME.match(*rest) or (match.groupdict().get("only_part") and LOOSE_HOUR.match(*rest)):
        raise _which_time()


def _recurring(match: re.Match[str], now: datetime, hours: WorkingTime) -> Rhythm:
    if TWO_READINGS.search(match[0]):
        raise _which_time()
    name = next(name for name in words.DAYS if match[name])
    kind, days = _days(name, match[name])
    day = hours.day_of(now) + 2 * DAY
    moment = time_on(day, _time_words(match, hours), now, hours)
    # "Friday at 12 at night" is on Saturday, which only matters if some days are left out.
    if moment is None or (hours.day_of(moment) != day and name != "daily"):
        raise _which_time()
    skips = name == "workdays" or bool(match["skipping"])
    return Rhythm(kind, moment.astimezone(hours.zone).time(), days, skips_days_off=skips)


def _days(name: str, said: str) -> tuple[Kind, tuple[int, ...]]:
    if name == "weekly":
        return Kind.WEEKLY, _weekdays(said)
    if name == "monthly":
        days = sorted(set(map(number, re.findall(NUMBER, said))))
        if days[0] < 1 or days[-1] > LAST_DAY:
            raise _which_day()
        return Kind.MONTHLY, tuple(days)
    others = {"workdays": (Kind.DAILY, ()), "weekend": (Kind.WEEKLY, (5, 6)), "last_day": (Kind.MONTHLY, (LAST_DAY,))}
    return others.get(name) or (Kind(name), ())


def _weekdays(said: str) -> tuple[int, ...]:
    days: list[int] = []
    each = pattern(rf"({words.THROUGH})? 每?{words.WEEK}? ({words.WEEKDAY}|[1-7]|{words.ENGLISH_WEEKDAY})")
    for through, name in each.findall(said):
        while through and days[-1] != weekday(name):
            days.append((days[-1] + 1) % 7)
        days.append(weekday(name))
    return tuple(sorted(set(days)))


def _time_words(match: re.Match[str], hours: WorkingTime) -> str:
    """As `time_on` takes them. It reads deadlines, so to it "morning" is noon; here that is when work begins."""
    if match["shift"]:
        return match["shift"]
    if part := match["only_part"]:
        if pattern(words.MORNING).fullmatch(part):
            return f"morning {hours.start if time(5) <= hours.start < time(12) else time(9):%H:%M}"
        if part in ("中午", "noon"):
            return "noon"
        raise _which_time()
    part = ENGLISH_PART.sub("", match["part"] or "").replace("傍晚", "下午")
    clock = "".join(match["clock"].split()).replace("o'clock", ":00").replace(".", "")
    if not part and re.match(r"(?:0{1,2}|零)[点时:]", clock):
        part = "凌晨"
    return part + (clock if part else EARLY_CLOCK.sub("0", clock))


def _longest_once(plain: str, ends: list[int], now: datetime, hours: WorkingTime) -> tuple[Rhythm, re.Match[str]]:
    """The longest, or 一点五小时后 would be one o'clock. The match ends where the request begins."""
    lead_in = LEAD_IN.match(plain)
    assert lead_in
    readable = (end for end in reversed(ends) if _moment(plain[lead_in.end() : end], now, hours))
    end = next(readable, ends[0])
    softener = SOFTENER.match(plain, end)
    assert softener
    return _once(plain[lead_in.end() : end], now, hours), softener


def _moment(phrase: str, now: datetime, hours: WorkingTime) -> datetime | None:
    return resolve_deadline(phrase, now, hours) or resolve_deadline(EARLY_CLOCK.sub("0", phrase), now, hours)


def _once(phrase: str, now: datetime, hours: WorkingTime) -> Rhythm:
    if (moment := _moment(phrase, now, hours)) is None:
        raise SkillError(_("“%(when)s” is past, or I cannot tell when it is. Which day and time?") % {"when": phrase})
    local = (moment + timedelta(seconds=59)).astimezone(hours.zone)
    bare = BARE_HOUR_ON_A_WEEKDAY.search(phrase)
    if bare and number(bare["hour"]) != local.hour and moment >= hours.end_of_work(local.date()) + timedelta(hours=1):
        # Said at noon on a Monday, "周一 10 点" may be next week's. A deadline would take it for tonight's.
        raise _which_time()
    return Rhythm(Kind.ONCE, time(local.hour, local.minute), only_on=local.date())


def _which_time() -> SkillError:
    return SkillError(_("At what time? Say it all again with the hour, such as “every Friday at 17:00 …”."))


def _which_day() -> SkillError:
    return SkillError(
        _("On which day? Say it all again, such as “every Friday at 17:00 …” or “the 1st of every month at 9:00 …”.")
    )


def _cannot_keep() -> SkillError:
    return SkillError(
        _(
            "A schedule has one time of day, can skip days off, and runs until it is cancelled. "
            "I cannot keep other conditions. Say it again without, or name just the days that you want."
        )
    )


def _not_understood() -> SkillError:
    return SkillError(
        _(
            "When shall I do it? Say the time first: every day, every working day, given days of the week or of the "
            "month, or just once, and then the hour. A schedule runs at most once a day."
        )
    )
