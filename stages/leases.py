"""A row is its worker's for as long as that worker lives, and for at most `TERM` longer.

Claiming a row moves its due time ahead by one term, which is all that quick work ever writes. Slow work is renewed in a
table of its own, because handlers tell by the due time whether someone has changed their row meanwhile.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from stages.models import Lease

TERM = timedelta(seconds=15)
RENEW_SECONDS = 2


@dataclass(eq=False)
class Holding:
    queue: str
    rows: list[int]
    since: float = field(default_factory=time.monotonic)
    is_renewed: bool = False

    def release(self) -> None:
        Lease.objects.filter(queue=self.queue, row__in=self.rows).delete()


_in_hand: set[Holding] = set()


def held_rows(queue: str, now: datetime) -> QuerySet[Lease, Any]:
    return Lease.objects.filter(queue=queue, until__gt=now).values("row")


@contextmanager
def holding(queue: str, rows: list[int]) -> Iterator[None]:
    held = Holding(queue, rows)
    _in_hand.add(held)
    try:
        yield
    finally:
        _in_hand.remove(held)
        if held.is_renewed:
            held.release()


def renew(older_than: float = RENEW_SECONDS) -> None:
    slow = {held for held in _in_hand.copy() if time.monotonic() - held.since >= older_than}
    if not slow:
        return
    for held in slow:
        held.is_renewed = True
    now = timezone.now()
    rows = sorted({(held.queue, row) for held in slow for row in held.rows})
    leases = [Lease(queue=queue, row=row, until=now + TERM) for queue, row in rows]
    Lease.objects.bulk_create(leases, update_conflicts=True, unique_fields=["queue", "row"], update_fields=["until"])
    # Work that ended during that write has left its lease behind, as a dead worker does.
    for held in slow - _in_hand:
        held.release()
    Lease.objects.filter(until__lt=now).delete()
