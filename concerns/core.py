"""The cognitive core: the only place that decides to start reaching out."""

from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, When
from django.utils import timezone

from concerns import decisions, lifecycle
from concerns.assessment import assess
from concerns.detectors import Signal, detect
from concerns.intents import begin_turn, intend
from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from concerns.silence import silent_since
from facts.models import WorkItem
from people.calendar import Calendar
from people.models import Policy
from people.worktime import WorkingTime, working_time

# Ordinary states of an item. Writing them down would bury the decisions that someone may ask about.
UNREMARKABLE = (Reason.NOT_DUE, Reason.ITEM_DONE, Reason.ITEM_CANCELLED)


def judge(item: WorkItem, policy: Policy, calendar: Calendar | None = None) -> Signal | Reason:
    """A signal if the item is worth disturbing someone for right now; otherwise why not."""
    hours, now = working_time(item.owner, policy, calendar), timezone.now()
    if item.is_silence and item.owner:
        since = silent_since(item.owner, policy, hours, now)
        found = since if isinstance(since, Reason) else Signal(item, Reason.SILENCE, since)
    else:
        found = detect(item, policy, hours, now)
    return _weigh(item, found)


def _weigh(item: WorkItem, found: Signal | Reason) -> Signal | Reason:
    if isinstance(found, Reason):
        return found
    return Reason.SOURCE_OFF if item.origin and not item.origin.is_enabled else assess(item).objection or found


def notice(item: WorkItem, policy: Policy, calendar: Calendar | None = None) -> Signal | None:
    """For an item with no open concern: a signal, or nothing with the reason on record."""
    verdict = judge(item, policy, calendar)
    if isinstance(verdict, Signal):
        is_settled = _settlements(item.pk, item.revision, item.owner_id).exists()
        if not (objection := _objection(item, is_settled)):
            return verdict
        verdict = objection
    if verdict not in UNREMARKABLE:
        decisions.record_for_item(item, verdict)
    return None


def with_record(items: QuerySet[WorkItem]) -> QuerySet[WorkItem]:
    """Adds what `has_news` needs to know of each item's past."""
    left_alone = Case(When(action=Decision.Action.LEFT_ALONE, then="reason"))
    last = Decision.objects.filter(item=OuterRef("pk")).order_by("-pk").values(left_alone_for=left_alone)[:1]
    settlements = _settlements(OuterRef("pk"), OuterRef("revision"), OuterRef("owner"))
    return items.annotate(left_alone_for=Subquery(last), is_settled=Exists(settlements))


def has_news(item: Any, policy: Policy, hours: WorkingTime, now: datetime) -> bool:
    """Whether `notice` would return or record anything for an item from `with_record`. It makes no query."""
    verdict = _weigh(item, detect(item, policy, hours, now))
    reason = _objection(item, item.is_settled) if isinstance(verdict, Signal) else verdict
    return reason is None or reason not in (*UNREMARKABLE, item.left_alone_for)


def _objection(item: WorkItem, is_settled: bool) -> Reason | None:
    if is_settled:
        return Reason.ALREADY_SETTLED
    return Reason.SOURCE_STALE if item.is_out_of_date and item.kind != WorkItem.Kind.INCIDENT else None


def _settlements(item: str | OuterRef, revision: int | OuterRef, owner: str | OuterRef | None) -> QuerySet[Concern]:
    until_it_changes = (Reason.SAID_DONE, Reason.DISMISSED, Reason.BACKLOG_IGNORED, Reason.LEFT_AT_THAT)
    return Concern.objects.filter(
        Q(reason__in=until_it_changes, closed_revision=revision) | Q(reason=Reason.SENSITIVE, owner=owner), item=item
    )


def evaluate(item: WorkItem) -> Intent | None:
    """Open a concern if the item needs one, and return the first thing to say. The item's row must be locked."""
    policy = Policy.current()
    if lifecycle.open_concerns().filter(item=item).exists() or not (signal := notice(item, policy)):
        return None
    assert item.owner, "an item with no owner fails the assessment"
    concern = Concern.objects.create(
        item=item,
        owner=item.owner,
        holder=item.owner,
        topic=signal.topic,
        assessment=asdict(assess(item)),
        state=Concern.State.CONTACTING,
        reason=signal.topic,
    )
    decisions.record(concern, Decision.Action.OPENED, signal.topic, item.owner)
    turn = begin_turn(concern, item.owner, signal.topic)
    if is_backlog(signal, policy, as_of=item.first_seen_at):
        lifecycle.shelve(concern)
        return None
    return intend(turn, Intent.Kind.ASK, item.owner, signal.topic)


def is_backlog(signal: Signal, policy: Policy, as_of: datetime) -> bool:
    """N8: too long late to chase without a manager's word. It stays so until they give it, and then never again."""
    record = signal.item.decisions
    if shelved := record.filter(reason=Reason.BACKLOG).last():
        as_of = max(as_of, shelved.at)
    is_old = as_of - signal.late_since > timedelta(days=policy.backlog_days)
    return is_old and not record.filter(reason=Reason.BACKLOG_FOLLOWED).exists()
