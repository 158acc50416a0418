"""A remark in a watched group has put an item at risk. It counts only where no other rule finds anything."""

from datetime import datetime, timedelta

from django.db.models import Q

from facts.models import WorkItem
from people.worktime import WorkingTime

# Working hours. After them the remark is old news, and a question about it would only puzzle.
FRESH_HOURS = 20
# Long enough for those hours to pass in spite of a holiday.
MEMORY = timedelta(days=30)


def stale_at(item: WorkItem, hours: WorkingTime) -> datetime | None:
    return item.flagged_at and min(hours.after(item.flagged_at, FRESH_HOURS), item.flagged_at + MEMORY)


def is_fresh(item: WorkItem, hours: WorkingTime, now: datetime) -> bool:
    return now < (stale_at(item, hours) or now)


def candidates(now: datetime) -> Q:
    return Q(flagged_at__gt=now - MEMORY)
