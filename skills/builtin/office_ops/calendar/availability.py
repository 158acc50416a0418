"""When people can meet. Of anyone else's calendar, only the busy times are ever asked for."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import reduce

from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from connectors.feishu.calendar import busy_times
from people.calendar import company_calendar
from people.models import Person, Policy
from people.worktime import Span, working_time
from skills.builtin.office_ops.feishu import asking_feishu, open_id_of
from skills.kit import SkillError

MOST_PEOPLE = 20
NOT_IN_TENANT = 195100
QUARTER = timedelta(minutes=15)
A_MIDNIGHT = datetime(2000, 1, 1, tzinfo=UTC)


def free_times(people: Sequence[Person], first: datetime, last: datetime) -> dict[Person, list[Span]]:
    """At work and in no meeting. Leave is not told apart from any other reason."""
    if len(people) > MOST_PEOPLE:
        raise SkillError(_("That is more than %(most)d people.") % {"most": MOST_PEOPLE})
    policy = Policy.current()
    calendar = company_calendar(policy)
    free = {}
    for person in people:
        hours = working_time(person, policy, calendar)
        free[person] = replace(hours, leaves=[*hours.leaves, *_busy(person, first, last)]).between(first, last)
    return free


def common_slots(people: Sequence[Person], first: datetime, last: datetime, length: timedelta) -> list[Span]:
    """Each starts on a quarter of an hour."""
    shared = reduce(_overlaps, free_times(people, first, last).values())
    slots = [(start + (A_MIDNIGHT - start) % QUARTER, end) for start, end in shared]
    return [(start, end) for start, end in slots if end - start >= length]


def not_free(people: Sequence[Person], start: datetime, end: datetime) -> list[Person]:
    return [
        person
        for person, spans in free_times(people, start, end).items()
        if sum((until - since for since, until in spans), timedelta()) < end - start
    ]


def _busy(person: Person, first: datetime, last: datetime) -> list[Span]:
    with asking_feishu():
        try:
            return busy_times(open_id_of(person), first, last)
        except ServiceError as error:
            if error.code == NOT_IN_TENANT:
                raise SkillError(_("Feishu has no calendar for %(name)s.") % {"name": person}) from error
            raise


def _overlaps(ours: list[Span], theirs: list[Span]) -> list[Span]:
    pairs = ((max(start, since), min(end, until)) for start, end in ours for since, until in theirs)
    return [(start, end) for start, end in pairs if start < end]
