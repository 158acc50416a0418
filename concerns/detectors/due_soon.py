"""B1: work that will fall due soon. Nobody is asked about it: its owner's brief lists it."""

from datetime import datetime

from concerns.detectors.overdue import due_moment
from facts.models import WorkItem
from people.models import Policy
from people.worktime import WorkingTime


def is_due_soon(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> bool:
    due = due_moment(item, hours)
    return due is not None and now < due <= hours.after(now, policy.due_soon_hours)
