"""Noticing that someone who is usually active has gone quiet (N5)."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Concat

from concerns.lifecycle import open_concerns
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from connectors.prepared import prepared
from facts.models import Fact, Source, WorkItem
from facts.sources.health import all_working_since
from facts.sources.sync import label
from people.models import Person, Policy
from people.worktime import DAY, WorkingTime

HABIT_DAYS, HABIT_WINDOW = 3, 10
HABIT_MEMORY = 60 * DAY
MATTER = "silence:"
# Well below the number of values that SQLite takes in one query.
PEOPLE_AT_ONCE = 20_000

HoursOf = Callable[[str], WorkingTime]
Row = tuple[Any, ...]


class Signs(NamedTuple):
    person_id: str
    last_active: datetime | None
    # Writing to us shows that someone is there, though it is not activity on their work.
    last_wrote: datetime | None
    is_asked_now: bool
    last_asked: datetime | None
    is_followed_up: bool
    has_work: bool


def matter_id(person: Person) -> str:
    return MATTER + person.pk


def silent_since(person: Person, policy: Policy, hours: WorkingTime, now: datetime) -> datetime | Reason:
    return _verdicts(_signs_of(person.pk), policy, lambda _: hours, now)[person.pk]


def silences(policy: Policy, hours_of: HoursOf, now: datetime) -> dict[str, datetime | Reason]:
    """After a cheap first cut: working hours are never more than clock hours, and old silence is no news."""
    rows = _signs_of_the_quiet(now - timedelta(hours=policy.silence_hours), now - timedelta(days=policy.backlog_days))
    return _verdicts(rows, policy, hours_of, now)


def _verdicts(rows: list[Row], policy: Policy, hours_of: HoursOf, now: datetime) -> dict[str, datetime | Reason]:
    """For each person, when their silence began, or why it is not worth a question."""
    everyone = map(Signs._make, rows)
    if not policy.notice_silence or (watched_since := all_working_since()) is None:
        why = Reason.SOURCE_STALE if policy.notice_silence else Reason.RULE_OFF
        return {signs.person_id: why for signs in everyone}
    verdicts: dict[str, datetime | Reason] = {}
    last_active = {}
    for signs in everyone:
        person, active = signs.person_id, signs.last_active
        # Once they have been asked, what they write is their answer, and must find the question still open.
        seen = active and (active if signs.is_asked_now else max(active, signs.last_wrote or active))
        if not (active and seen) or now < hours_of(person).after(max(seen, watched_since), policy.silence_hours):
            verdicts[person] = Reason.RECENT_ACTIVITY
        elif signs.is_followed_up or not signs.has_work:
            verdicts[person] = Reason.NEEDS_NOBODY
        else:
            verdicts[person] = Reason.ALREADY_SETTLED if signs.last_asked and signs.last_asked > active else seen
            last_active[person] = active
    return verdicts | dict.fromkeys(_without_a_habit(last_active, hours_of), Reason.LOW_CONFIDENCE)


@prepared
def _signs_of(person_id: str) -> QuerySet[Person, Row]:
    return _signs(Person.objects.filter(pk=person_id))


@prepared
def _signs_of_the_quiet(quiet_since: datetime, active_since: datetime) -> QuerySet[Person, Row]:
    activity = Fact.objects.filter(person=OuterRef("pk"), fact_type=Fact.Type.ACTIVITY)
    quiet = Person.objects.filter(
        ~Exists(activity.filter(occurred_at__gt=quiet_since)),
        Exists(activity.filter(occurred_at__gt=active_since)),
        ~Exists(open_concerns().filter(owner=OuterRef("pk"))),
        status=Person.Status.ACTIVE,
    )
    return _signs(quiet)


def _signs(people: QuerySet[Person]) -> QuerySet[Person, Row]:
    them = OuterRef("pk")
    matter, facts = Concat(Value(MATTER), them), Fact.objects.filter(person=them)
    asked = Intent.objects.filter(
        concern__item=matter,
        concern__closed_at__isnull=False,
        status__in=(Intent.Status.SENT, Intent.Status.UNREACHABLE),
    )
    return people.values_list(
        "pk",
        _latest(facts.filter(fact_type=Fact.Type.ACTIVITY), "occurred_at"),
        _latest(facts.filter(fact_type__in=(Fact.Type.MESSAGE, Fact.Type.PRESS)), "occurred_at"),
        Exists(open_concerns().filter(item=matter, state=Concern.State.WAITING)),
        _latest(asked, "created_at"),
        Exists(open_concerns().filter(Q(owner=them) | Q(holder=them)).exclude(item=matter)),
        Exists(WorkItem.objects.work().filter(owner=them, state=WorkItem.State.OPEN)),
    )


def _latest(rows: QuerySet[Any], field: str) -> Subquery:
    return Subquery(rows.order_by(f"-{field}").values(field)[:1])


def _without_a_habit(last_active: Mapping[str, datetime], hours_of: HoursOf) -> Iterator[str]:
    if not last_active:
        return
    recent = Fact.objects.filter(fact_type=Fact.Type.ACTIVITY, occurred_at__gt=min(last_active.values()) - HABIT_MEMORY)
    # A habit that showed only where we no longer look says nothing about today.
    recent = recent.exclude(source__in=[label(source) for source in Source.objects.filter(is_enabled=False)])
    active_days, people = defaultdict(set), iter(last_active)
    while some := list(islice(people, PEOPLE_AT_ONCE)):
        for person, at in recent.filter(person__in=some).order_by().values_list("person", "occurred_at").iterator():
            active_days[person].add(hours_of(person).day_of(at))
    for person, at in last_active.items():
        hours = hours_of(person)
        window = islice(_working_days_back(hours.day_of(at), hours), HABIT_WINDOW)
        if len(active_days[person].intersection(window)) < HABIT_DAYS:
            yield person


def _working_days_back(day: date, hours: WorkingTime) -> Iterator[date]:
    return filter(hours.calendar.is_working_day, (day - n * DAY for n in range(HABIT_MEMORY.days)))
