"""N2: a merge request that has waited long, since it opened or last had activity."""

from datetime import datetime, timedelta

from django.db.models import Q

from concerns.detectors.base import Detector, NoSignal, Signal, Verdict
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Policy
from people.worktime import WorkingTime

KIND = WorkItem.Kind.MERGE_REQUEST


def detect(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Verdict:
    if now < (until := hours.after(item.waiting_since, policy.review_wait_hours)):
        return NoSignal(Reason.NOT_DUE, until)
    since = max(item.waiting_since, item.last_activity_at or item.waiting_since)
    if now < (until := hours.after(since, policy.review_wait_hours)):
        return NoSignal(Reason.RECENT_ACTIVITY, until)
    return Signal(Reason.REVIEW_WAITING, since)


def candidates(policy: Policy, now: datetime) -> Q:
    """Working hours are never more than clock hours."""
    return Q(kind=KIND, waiting_since__lte=now - timedelta(hours=policy.review_wait_hours))


REVIEWS = Detector("notice_reviews", lambda item: item.kind == KIND, detect, candidates)
