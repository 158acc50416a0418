"""A company in which the scan has much to look at, and nothing new to find."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from concerns.models import Concern, Decision
from concerns.reasons import Reason
from facts.models import Fact, WorkItem
from people.models import Leave
from sandbox.bench.company import ITEMS_A_PERSON, person_id
from sandbox.bench.matters import round_the_clock_company
from sandbox.bench.rows import insert, roomy_cache, stored

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def fill_open_work(people: int) -> None:
    """Of every 100 items 5 are followed up, 5 are late but left alone, 10 wait for someone, and 80 are not due."""
    now, numbers = timezone.now(), range(people * ITEMS_A_PERSON)

    def items(first: int, last: int, **same: Any) -> list[tuple[str, str]]:
        # A run of hundreds shifts by one person, so that no sort of item always has the same owners.
        rows = [(f"T{n:07}", person_id((n + n // 100) % people)) for n in numbers if first <= n % 100 <= last]
        same.setdefault("waiting_since", now - 9 * DAY)
        insert(WorkItem, "id title owner", ((item, f"任务 {item}", owner) for item, owner in rows), **same)
        return rows

    with roomy_cache(), transaction.atomic():
        round_the_clock_company(people)
        late = now - 3 * DAY
        _concerns(items(0, 4, due_at=late), state=Concern.State.WAITING, due_at=now + DAY, wait_from=now)
        _left_alone(items(5, 6, due_at=late, priority=WorkItem.Priority.LOW), Reason.LOW_IMPACT)
        _left_alone(items(7, 8, due_at=late, last_activity_at=now - HOUR), Reason.RECENT_ACTIVITY)
        _left_alone(said_done := items(9, 9, due_at=late), Reason.ALREADY_SETTLED)
        _concerns(said_done, state=Concern.State.CLOSED, reason=Reason.SAID_DONE, closed_at=now, closed_revision=1)
        items(10, 14, kind=WorkItem.Kind.MERGE_REQUEST, waiting_since=now - HOUR)
        items(15, 19, kind=WorkItem.Kind.APPROVAL, waiting_since=now - HOUR)
        items(20, 99, due_at=now + 10 * DAY, last_activity_at=now - DAY)
        insert(Fact, "person occurred_at", _activity(people, now), fact_type=Fact.Type.ACTIVITY, source="api")
        on_leave = ((person_id(n),) for n in range(0, people, 20))
        insert(Leave, "person", on_leave, starts_at=now + 7 * DAY, ends_at=now + 9 * DAY)


def _concerns(rows: list[tuple[str, str]], **same: Any) -> None:
    same.setdefault("reason", Reason.AWAITING_ANSWER)
    insert(Concern, "item owner holder", ((item, owner, owner) for item, owner in rows), topic=Reason.OVERDUE, **same)


def _left_alone(rows: list[tuple[str, str]], reason: Reason) -> None:
    insert(Decision, "item", ((item,) for item, _owner in rows), action=Decision.Action.LEFT_ALONE, reason=reason)


def _activity(people: int, now: datetime) -> Iterator[tuple[str, str | None]]:
    """One in ten has been quiet for days, but was never active enough for that to mean anything."""
    daily, seldom = ([stored(now - HOUR - days * DAY) for days in ago] for ago in ((0, 1, 2, 3, 4), (3, 4)))
    return ((person_id(n), at) for n in range(people) for at in (daily if n % 10 else seldom))
