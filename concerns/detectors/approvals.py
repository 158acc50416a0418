"""N3: an approval that has been pending with one approver for long."""

from datetime import datetime, timedelta

from django.db.models import Q

from concerns.detectors.base import Detector, NoSignal, Signal, Verdict
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Policy
from people.worktime import WorkingTime

KIND = WorkItem.Kind.APPROVAL


def detect(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Verdict:
    if now < (until := hours.after(item.waiting_since, policy.approval_wait_hours)):
        return NoSignal(Reason.NOT_DUE, until)
    return Signal(Reason.APPROVAL_WAITING, item.waiting_since)


def candidates(policy: Policy, now: datetime) -> Q:
    """Working hours are never more than clock hours."""
    return Q(kind=KIND, waiting_since__lte=now - timedelta(hours=policy.approval_wait_hours))


APPROVALS = Detector("notice_approvals", lambda item: item.kind == KIND, detect, candidates)
