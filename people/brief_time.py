"""When a person's daily brief comes (B1)."""

from collections.abc import Iterator
from datetime import date, datetime, time
from typing import NamedTuple

from people.models import Person, Policy
from people.worktime import DAY, HORIZON, WorkingTime


class Round(NamedTuple):
    """The brief of one working day."""

    day: date
    at: datetime
    # The end of that day's work, after which it is no longer worth sending.
    until: datetime


def brief_clock(person: Person, policy: Policy) -> time | None:
    """None if they get no brief."""
    if policy.brief_at is None or not (person.wants_brief and person.allow_proactive_ping):
        return None
    return person.brief_at or policy.brief_at if person.status == Person.Status.ACTIVE else None


def rounds(clock: time, hours: WorkingTime, since: datetime) -> Iterator[Round]:
    """From that moment on. Someone who is not at work at that time gets it when they next are, the same day."""
    first = hours.day_of(since) - DAY
    for day in (first + n * DAY for n in range(HORIZON.days)):
        if hours.calendar.is_working_day(day):
            start, until = hours.at(day, hours.start), hours.end_of_work(day)
            wanted = hours.at(day if clock >= hours.start else day + DAY, clock)
            if since <= (at := hours.next_working(wanted if wanted < until else start)) < until:
                yield Round(day, at, until)
