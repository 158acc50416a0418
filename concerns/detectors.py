"""Whether a work item needs attention now (N1 to N4). Nothing here reads or writes the database."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Q

from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Policy
from people.worktime import WorkingTime


@dataclass(frozen=True)
class Signal:
    item: WorkItem
    topic: Reason
    late_since: datetime


def detect(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Signal | Reason:
    """A signal, or the reason why there is none. `hours` are the owner's."""
    if item.state != WorkItem.State.OPEN:
        return Reason.ITEM_DONE if item.state == WorkItem.State.DONE else Reason.ITEM_CANCELLED
    is_on, detector = {
        WorkItem.Kind.TASK: (policy.notice_overdue, _overdue),
        WorkItem.Kind.COMMITMENT: (policy.notice_overdue, _overdue),
        WorkItem.Kind.MERGE_REQUEST: (policy.notice_reviews, _review_waiting),
        WorkItem.Kind.APPROVAL: (policy.notice_approvals, _approval_waiting),
        WorkItem.Kind.INCIDENT: (policy.notice_incidents, _incident),
        WorkItem.Kind.PIPELINE: (policy.notice_incidents, _pipeline_red),
    }[WorkItem.Kind(item.kind)]
    found = detector(item, policy, hours, now)
    return found if is_on or found is Reason.NOT_DUE else Reason.RULE_OFF


def cutoffs(policy: Policy, now: datetime) -> tuple[datetime, date, datetime, datetime]:
    """The arguments of `may_be_due`. Working hours are never more than clock hours."""
    review, approval = (now - timedelta(hours=wait) for wait in (policy.review_wait_hours, policy.approval_wait_hours))
    # A day's margin, because the owner's date can be ahead of ours.
    return now, now.date() + timedelta(days=1), review, approval


def may_be_due(due_at: datetime, due_on: date, review_since: datetime, approval_since: datetime) -> Q:
    """A first cut for the database to make: all else is `NOT_DUE`."""
    kinds = WorkItem.Kind
    return (
        ((Q(due_at__lte=due_at) | Q(due_on__lte=due_on)) & Q(kind__in=[kinds.TASK, kinds.COMMITMENT]))
        | Q(kind=kinds.MERGE_REQUEST, waiting_since__lte=review_since)
        | Q(kind=kinds.APPROVAL, waiting_since__lte=approval_since)
        | Q(kind__in=[kinds.INCIDENT, kinds.PIPELINE])
    )


def _overdue(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Signal | Reason:
    due = hours.end_of_work(item.due_on) if item.due_on else item.due_at
    if due is None or now < due:
        return Reason.NOT_DUE
    grace = policy.overdue_grace_hours
    was_away = any(start <= due <= end for start, end in hours.leaves)
    if was_away or not hours.calendar.is_working_day(item.due_on or hours.day_of(due)):
        grace = max(grace, policy.day_off_grace_hours)
    if now < hours.after(due, grace):
        return Reason.WITHIN_GRACE
    if item.last_activity_at and now < hours.after(item.last_activity_at, policy.activity_quiet_hours):
        return Reason.RECENT_ACTIVITY
    is_their_own_promise = item.said_in and not item.handed_over_at
    return Signal(item, Reason.PROMISE_DUE if is_their_own_promise else Reason.OVERDUE, due)


def _review_waiting(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Signal | Reason:
    if now < hours.after(item.waiting_since, policy.review_wait_hours):
        return Reason.NOT_DUE
    since = max(item.waiting_since, item.last_activity_at or item.waiting_since)
    if now < hours.after(since, policy.review_wait_hours):
        return Reason.RECENT_ACTIVITY
    return Signal(item, Reason.REVIEW_WAITING, since)


def _approval_waiting(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Signal | Reason:
    if now < hours.after(item.waiting_since, policy.approval_wait_hours):
        return Reason.NOT_DUE
    return Signal(item, Reason.APPROVAL_WAITING, item.waiting_since)


def _incident(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Signal | Reason:
    return Signal(item, Reason.INCIDENT, item.waiting_since)


def _pipeline_red(item: WorkItem, policy: Policy, hours: WorkingTime, now: datetime) -> Signal | Reason:
    if now < item.waiting_since + timedelta(minutes=policy.pipeline_red_minutes):
        return Reason.NOT_DUE
    return Signal(item, Reason.PIPELINE_RED, item.waiting_since)
