"""N5: someone who is usually active has gone quiet."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from concerns.detectors.base import NoSignal, Signal, Verdict
from concerns.lifecycle import open_concerns
from concerns.models import Intent
from concerns.reasons import Reason
from facts.models import Fact, Source, WorkItem
from facts.sources.health import all_working_since
from facts.sources.sync import label
from people.models import Person, Policy
from people.worktime import DAY, WorkingTime

HABIT_DAYS, HABIT_WINDOW = 3, 10
HABIT_MEMORY = 60 * DAY
# Well below the number of values that SQLite takes in one query.
PEOPLE_AT_ONCE = 20_000

HoursOf = Callable[[str], WorkingTime]


class Signs(NamedTuple):
    person_id: str
    last_active: datetime | None
    # Writing to us shows that someone is there, though it is not activity on their work.
    last_wrote: datetime | None
    last_asked: datetime | None
    is_followed_up: bool
    has_work: bool


def detect(signs: Signs, policy: Policy, hours: WorkingTime, now: datetime, watched_since: datetime | None) -> Verdict:
    """`watched_since` is since when no source has failed. A signal still needs `has_habit`."""
    if not policy.notice_silence or watched_since is None:
        return NoSignal(Reason.SOURCE_STALE if policy.notice_silence else Reason.RULE_OFF)
    if signs.last_active is None:
        return NoSignal(Reason.LOW_CONFIDENCE)
    seen = max(signs.last_active, signs.last_wrote or signs.last_active)
    if now < (until := hours.after(max(seen, watched_since), policy.silence_hours)):
        return NoSignal(Reason.RECENT_ACTIVITY, until)
    if signs.is_followed_up or not signs.has_work:
        return NoSignal(Reason.NEEDS_NOBODY)
    if signs.last_asked and signs.last_asked > signs.last_active:
        return NoSignal(Reason.ALREADY_SETTLED)
    return Signal(Reason.SILENCE, seen)


def has_habit(active_days: set[date], last_active: datetime, hours: WorkingTime) -> bool:
    back = (hours.day_of(last_active) - n * DAY for n in range(HABIT_MEMORY.days))
    window = islice((day for day in back if hours.calendar.is_working_day(day)), HABIT_WINDOW)
    return len(active_days.intersection(window)) >= HABIT_DAYS


def candidates(policy: Policy, now: datetime) -> QuerySet[Person]:
    """Working hours are never more than clock hours, and old silence is no news."""
    activity = Fact.objects.filter(person=OuterRef("pk"), fact_type=Fact.Type.ACTIVITY)
    return Person.objects.filter(
        ~Exists(activity.filter(occurred_at__gt=now - timedelta(hours=policy.silence_hours))),
        Exists(activity.filter(occurred_at__gt=now - timedelta(days=policy.backlog_days))),
        ~Exists(open_concerns().filter(owner=OuterRef("pk"))),
        status=Person.Status.ACTIVE,
    )


def silences(
    people: QuerySet[Person], policy: Policy, hours_of: HoursOf, now: datetime, asked: tuple[str, ...]
) -> dict[str, Verdict]:
    """Load what the rule needs, and apply it. `asked` are the statuses in which an earlier question counts."""
    everyone, watched_since = _signs(people, asked), all_working_since()
    verdicts = {each.person_id: detect(each, policy, hours_of(each.person_id), now, watched_since) for each in everyone}
    quiet = {
        each.person_id: each.last_active
        for each in everyone
        if each.last_active and isinstance(verdicts[each.person_id], Signal)
    }
    return verdicts | dict.fromkeys(_without_a_habit(quiet, hours_of), NoSignal(Reason.LOW_CONFIDENCE))


def _signs(people: QuerySet[Person], asked: tuple[str, ...]) -> list[Signs]:
    them = OuterRef("pk")
    facts = Fact.objects.filter(person=them)
    rows = people.order_by().values_list(
        "pk",
        _latest(facts.filter(fact_type=Fact.Type.ACTIVITY), "occurred_at"),
        _latest(facts.filter(fact_type__in=(Fact.Type.MESSAGE, Fact.Type.PRESS)), "occurred_at"),
        _latest(Intent.objects.filter(recipient=them, reason=Reason.SILENCE, status__in=asked), "created_at"),
        Exists(open_concerns().filter(Q(owner=them) | Q(holder=them))),
        Exists(WorkItem.objects.filter(owner=them, state=WorkItem.State.OPEN)),
    )
    return [Signs._make(row) for row in rows]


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
    yield from (each for each, at in last_active.items() if not has_habit(active_days[each], at, hours_of(each)))
