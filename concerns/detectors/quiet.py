"""N10: a task with no due date that has not moved for long."""

from datetime import datetime, timedelta

from django.db.models import Q

from concerns.detectors.base import Detector, NoSignal, Signal, Verdict
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Policy
from people.worktime import WorkingTime

KIND = WorkItem.Kind.TASK


def detect(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Verdict:
    if not policy.notice_quiet:
        # Most companies have thousands of these, and each would otherwise get a line saying that the rule is off.
        return NoSignal(Reason.NOT_DUE)
    if item.is_waiting:
        return NoSignal(Reason.WAITS_FOR_OUTSIDE)
    since = max(filter(None, (item.waiting_since, item.last_activity_at, item.resumed_at)))
    if now < (until := hours.after(since, policy.quiet_hours)):
        return NoSignal(Reason.RECENT_ACTIVITY if since == item.last_activity_at else Reason.NOT_DUE, until)
    return Signal(Reason.GONE_QUIET, since)


def candidates(policy: Policy, now: datetime) -> Q:
    """Working hours are never more than clock hours."""
    if not policy.notice_quiet:
        return Q(pk__in=[])
    return Q(kind=KIND, due_at=None, due_on=None, waiting_since__lte=now - timedelta(hours=policy.quiet_hours))


QUIET = Detector("notice_quiet", lambda item: item.kind == KIND and item.due is None, detect, candidates)
