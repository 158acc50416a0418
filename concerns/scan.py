"""The periodic look at all open work. No event marks a due date passing."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from concerns.core import notice
from concerns.lifecycle import open_concerns
from facts.log import write_fact
from facts.models import Fact, WorkItem
from people.calendar import company_calendar
from people.models import Policy


def scan() -> int:
    """Write a fact for each item that has come to need attention, and return how many. The core takes it from there."""
    policy, now = Policy.current(), timezone.now()
    calendar = company_calendar(policy)
    # A day's margin, because the owner's date can be ahead of ours.
    past_due = Q(due_at__lte=now) | Q(due_on__lte=now.date() + timedelta(days=1))
    has_no_due_date = ~Q(kind__in=[WorkItem.Kind.TASK, WorkItem.Kind.COMMITMENT])
    candidates = (
        WorkItem.objects.filter(past_due | has_no_due_date, state=WorkItem.State.OPEN)
        .exclude(Exists(open_concerns().filter(item=OuterRef("pk"))))
        .prefetch_related("owner__leaves")
    )
    signals = [signal for item in candidates if (signal := notice(item, policy, calendar))]
    for signal in signals:
        content = {"topic": signal.topic, "late_since": signal.late_since}
        item = signal.item
        write_fact(Fact.Type.SCHEDULE_TRIGGER, source="scan", item=item, person=item.owner, content=content)
    return len(signals)
