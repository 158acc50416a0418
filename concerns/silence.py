"""Noticing that someone who is usually active has gone quiet (N5)."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from concerns.lifecycle import open_concerns
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from facts.models import Fact, Source, WorkItem
from facts.sources.health import all_working_since
from facts.sources.sync import label
from people.models import Person, Policy
from people.worktime import DAY, WorkingTime

HABIT_DAYS, HABIT_WINDOW = 3, 10
# Writing to us shows that someone is there, though it is not activity on their work.
SIGNS_OF_LIFE = (Fact.Type.ACTIVITY, Fact.Type.MESSAGE, Fact.Type.PRESS)


def matter_id(person: Person) -> str:
    return f"silence:{person.pk}"


def possibly_silent(policy: Policy, now: datetime) -> QuerySet[Person]:
    """A cheap first cut. Working hours are never more than clock hours, and very old silence is no news."""
    activity = Fact.objects.filter(person=OuterRef("pk"), fact_type=Fact.Type.ACTIVITY)
    return Person.objects.filter(
        Exists(activity.filter(occurred_at__gt=now - timedelta(days=policy.backlog_days))),
        ~Exists(activity.filter(occurred_at__gt=now - timedelta(hours=policy.silence_hours))),
        ~Exists(open_concerns().filter(owner=OuterRef("pk"))),
        status=Person.Status.ACTIVE,
    ).prefetch_related("leaves")


def silent_since(person: Person, policy: Policy, hours: WorkingTime, now: datetime) -> datetime | Reason:
    """When their silence began, or why it is not worth a question."""
    if not policy.notice_silence:
        return Reason.RULE_OFF
    if (watched_since := all_working_since()) is None:
        return Reason.SOURCE_STALE
    # Once they have been asked, what they write is their answer, and must find the question still open.
    is_asked = open_concerns().filter(item=matter_id(person), state=Concern.State.WAITING).exists()
    last = person.facts.aggregate(
        active=Max("occurred_at", filter=Q(fact_type=Fact.Type.ACTIVITY)),
        seen=Max("occurred_at", filter=Q(fact_type__in=[Fact.Type.ACTIVITY] if is_asked else SIGNS_OF_LIFE)),
    )
    if last["active"] is None or now < hours.after(max(last["seen"], watched_since), policy.silence_hours):
        return Reason.RECENT_ACTIVITY
    followed_up = open_concerns().filter(Q(owner=person) | Q(holder=person)).exclude(item=matter_id(person))
    if followed_up.exists() or not person.items.work().filter(state=WorkItem.State.OPEN).exists():
        return Reason.NEEDS_NOBODY
    if not _was_usually_active(person, last["active"], hours):
        return Reason.LOW_CONFIDENCE
    asked = Intent.objects.filter(
        concern__item=matter_id(person),
        concern__closed_at__isnull=False,
        status__in=(Intent.Status.SENT, Intent.Status.UNREACHABLE),
        created_at__gt=last["active"],
    )
    since: datetime = last["seen"]
    return Reason.ALREADY_SETTLED if asked.exists() else since


def _was_usually_active(person: Person, last_active: datetime, hours: WorkingTime) -> bool:
    window = list(islice(_working_days_back(hours.day_of(last_active), hours), HABIT_WINDOW))
    recent = person.facts.filter(fact_type=Fact.Type.ACTIVITY, occurred_at__gt=last_active - 60 * DAY)
    # A habit that showed only where we no longer look says nothing about today.
    recent = recent.exclude(source__in=[label(source) for source in Source.objects.filter(is_enabled=False)])
    active_days = {hours.day_of(at) for at in recent.values_list("occurred_at", flat=True)}
    return len(active_days.intersection(window)) >= HABIT_DAYS


def _working_days_back(day: date, hours: WorkingTime) -> Iterator[date]:
    return filter(hours.calendar.is_working_day, (day - n * DAY for n in range(60)))
