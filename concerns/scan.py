"""The periodic look at all open work. No event marks a due date passing, or a person going quiet."""

from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from concerns import silence
from concerns.core import notice
from concerns.lifecycle import open_concerns
from facts.log import write_fact
from facts.models import Fact, WorkItem
from people.calendar import Calendar, company_calendar
from people.models import Policy
from people.worktime import working_time


def scan() -> int:
    """Write a fact for each matter that has come to need attention, for the core to act on. Returns how many."""
    policy, now = Policy.current(), timezone.now()
    calendar = company_calendar(policy)
    return _scan_items(policy, calendar, now) + (_scan_people(policy, calendar, now) if policy.notice_silence else 0)


def _scan_items(policy: Policy, calendar: Calendar, now: datetime) -> int:
    # A day's margin, because the owner's date can be ahead of ours.
    past_due = Q(due_at__lte=now) | Q(due_on__lte=now.date() + timedelta(days=1))
    has_no_due_date = ~Q(kind__in=[WorkItem.Kind.TASK, WorkItem.Kind.COMMITMENT])
    candidates = (
        WorkItem.objects.work()
        .filter(past_due | has_no_due_date, state=WorkItem.State.OPEN)
        .exclude(Exists(open_concerns().filter(item=OuterRef("pk"))))
        .prefetch_related("origin", "owner__leaves")
    )
    signals = [signal for item in candidates if (signal := notice(item, policy, calendar))]
    for signal in signals:
        item, content = signal.item, {"topic": signal.topic, "late_since": signal.late_since}
        write_fact(Fact.Type.SCHEDULE_TRIGGER, source="scan", item=item, person=item.owner, content=content)
    return len(signals)


def _scan_people(policy: Policy, calendar: Calendar, now: datetime) -> int:
    found = 0
    for person in silence.possibly_silent(policy, now):
        hours = working_time(person, policy, calendar)
        # Silence is counted in working time, so outside it there is nothing new to find.
        since = silence.silent_since(person, policy, hours, now) if hours.next_working(now) == now else None
        if isinstance(since, datetime):
            matter = {"kind": WorkItem.Kind.SILENCE, "owner": person, "title": "silence"}
            item, _ = WorkItem.objects.get_or_create(pk=silence.matter_id(person), defaults=matter)
            # Each new silence is a new state of the matter, which earlier answers do not settle.
            same = WorkItem.objects.filter(pk=item.pk)
            same.exclude(waiting_since=since).update(waiting_since=since, revision=F("revision") + 1)
            if notice(same.get(), policy, calendar):
                write_fact(
                    Fact.Type.ABSENCE_DETECTION, source="scan", item=item, person=person, content={"since": since}
                )
                found += 1
    return found
