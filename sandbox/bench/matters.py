"""A company that is at work whenever a benchmark runs, and late tasks whose questions wait at the gate."""

from collections.abc import Iterable
from datetime import datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from concerns.models import Concern, Intent, Level, Turn
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Change, Policy
from sandbox.bench.company import ASSESSMENT, fill_people, person_id
from sandbox.bench.rows import analyze, insert, stored


@transaction.atomic
def round_the_clock_company(people: int) -> None:
    always = {"calendar": Policy.Calendar.EVERY_DAY, "work_hours_start": time(9), "work_hours_end": time(9)}
    Policy.objects.update_or_create(pk=1, defaults={"mode": Policy.Mode.LIVE, **always})
    Change.objects.all().delete()
    fill_people(people)
    analyze()


@transaction.atomic
def late_tasks(owners: Iterable[int]) -> None:
    """One for each, all within a grace that `Live.end_the_grace` ends. No card waits for others to join it."""
    Policy.objects.update(overdue_grace_hours=100, merge_window_minutes=0)
    items = ((f"L{owner:07}", f"任务 {owner}", person_id(owner)) for owner in owners)
    insert(WorkItem, "id title owner", items, due_at=timezone.now() - timedelta(hours=3))
    analyze()


@transaction.atomic
def hold_questions(owners: Iterable[int], until: datetime) -> None:
    """One late task for each, as the gate leaves them overnight: decided on, and with no card written yet."""
    first = Concern.objects.count() + 1
    rows = [(pk, f"L{pk:07}", person_id(owner)) for pk, owner in enumerate(owners, start=first)]
    decided, late = timezone.now() - timedelta(hours=12), Reason.OVERDUE
    items = ((item, f"任务 {item}", owner) for _pk, item, owner in rows)
    insert(WorkItem, "id title owner", items, due_at=timezone.now() - timedelta(days=20))
    concerns = ((pk, item, owner, owner) for pk, item, owner in rows)
    state = {"state": Concern.State.CONTACTING, "opened_at": decided, "assessment": ASSESSMENT}
    insert(Concern, "id item owner holder", concerns, topic=late, reason=late, **state)
    insert(Turn, "id concern person", ((pk, pk, owner) for pk, _item, owner in rows), reason=late)
    intents = ((pk, pk, owner, owner, stored(until)) for pk, _item, owner in rows)
    question = {"kind": Intent.Kind.ASK, "reason": late, "urgency": Level.LOW, "created_at": decided}
    insert(Intent, "concern turn recipient about check_at", intents, **question)
    analyze()
