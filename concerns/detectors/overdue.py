"""N1: a task or a commitment that is past due, with no recent activity."""

from datetime import datetime

from django.db.models import Q

from concerns.detectors.base import Detector, NoSignal, Signal, Verdict
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Policy
from people.worktime import DAY, WorkingTime

KINDS = (WorkItem.Kind.TASK, WorkItem.Kind.COMMITMENT)


def due_moment(item: WorkItem, hours: WorkingTime) -> datetime | None:
    return hours.end_of_work(item.due_on) if item.due_on else item.due_at


def detect(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Verdict:
    due = due_moment(item, hours)
    if due is None or now < due:
        return NoSignal(Reason.NOT_DUE, due)
    grace = policy.overdue_grace_hours
    was_away = any(start <= due <= end for start, end in hours.leaves)
    if was_away or not hours.calendar.is_working_day(item.due_on or hours.day_of(due)):
        grace = max(grace, policy.day_off_grace_hours)
    if now < (until := hours.after(due, grace)):
        return NoSignal(Reason.WITHIN_GRACE, until)
    if item.last_activity_at and now < (until := hours.after(item.last_activity_at, policy.activity_quiet_hours)):
        return NoSignal(Reason.RECENT_ACTIVITY, until)
    is_their_own_promise = item.said_in and not item.handed_over_at
    return Signal(Reason.PROMISE_DUE if is_their_own_promise else Reason.OVERDUE, due)


def candidates(policy: Policy, now: datetime) -> Q:
    # A day's margin, because the owner's date can be ahead of ours.
    return (Q(due_at__lte=now) | Q(due_on__lte=now.date() + DAY)) & Q(kind__in=KINDS)


OVERDUE = Detector("notice_overdue", lambda item: item.kind in KINDS, detect, candidates)
