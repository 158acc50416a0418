"""Whether a work item needs attention now. One file for each rule; a person's silence has its own way in."""

from datetime import datetime
from functools import reduce
from operator import or_

from django.db.models import Q

from concerns.detectors import flags
from concerns.detectors.approvals import APPROVALS
from concerns.detectors.base import NoSignal, Signal, Verdict
from concerns.detectors.incidents import INCIDENTS
from concerns.detectors.overdue import OVERDUE
from concerns.detectors.quiet import QUIET
from concerns.detectors.reviews import REVIEWS
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Policy
from people.worktime import WorkingTime

__all__ = ["NoSignal", "Signal", "Verdict", "candidates", "detect"]

# The first that applies to an item decides.
DETECTORS = [QUIET, OVERDUE, REVIEWS, APPROVALS, INCIDENTS]


def detect(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Verdict:
    """`hours` are the owner's."""
    if item.state != WorkItem.State.OPEN:
        return NoSignal(Reason.ITEM_DONE if item.state == WorkItem.State.DONE else Reason.ITEM_CANCELLED)
    detector = next(each for each in DETECTORS if each.applies(item))
    found = detector.detect(item, policy, hours, now)
    is_not_due = isinstance(found, NoSignal) and found.reason == Reason.NOT_DUE
    return found if is_not_due or getattr(policy, detector.switch) else NoSignal(Reason.RULE_OFF)


def candidates(policy: Policy, now: datetime) -> Q:
    by_rule = reduce(or_, (each.candidates(policy, now) for each in DETECTORS))
    return (by_rule | flags.candidates(now)) & Q(state=WorkItem.State.OPEN)
