"""N4: an incident at once, and a default branch's pipeline that stays red."""

from datetime import datetime, timedelta

from django.db.models import Q

from concerns.detectors.base import Detector, NoSignal, Signal, Verdict
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Policy
from people.worktime import WorkingTime

KINDS = (WorkItem.Kind.INCIDENT, WorkItem.Kind.PIPELINE)


def detect(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Verdict:
    if item.kind == WorkItem.Kind.INCIDENT:
        return Signal(Reason.INCIDENT, item.waiting_since)
    if now < (until := item.waiting_since + timedelta(minutes=policy.pipeline_red_minutes)):
        return NoSignal(Reason.NOT_DUE, until)
    return Signal(Reason.PIPELINE_RED, item.waiting_since)


INCIDENTS = Detector("notice_incidents", lambda item: item.kind in KINDS, detect, lambda policy, now: Q(kind__in=KINDS))
