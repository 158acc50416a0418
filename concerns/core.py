"""The cognitive core: the only place that decides to start reaching out."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction

from concerns import lifecycle, work_state
from concerns.assessment import assess, on_record
from concerns.case import Case
from concerns.detectors import NoSignal, Signal, Verdict, detect, flags
from concerns.intents import begin_turn, intend
from concerns.models import Concern, Decision, Intent
from concerns.past import Past, Shelf, shelves, unwatched
from concerns.reasons import Reason
from concerns.sources import Sources
from concerns.steps import Plan, write
from concerns.waking import look_again
from facts import inbox
from facts.models import Fact, InboxEntry, WorkItem
from people.company import Company, link, load_company
from people.models import Policy
from people.worktime import WorkingTime

# Ordinary states of an item. Writing them down would bury the decisions that someone may ask about.
UNREMARKABLE = (Reason.NOT_DUE, Reason.ITEM_DONE, Reason.ITEM_CANCELLED)


def judge(
    item: WorkItem, policy: Policy, hours: WorkingTime, sources: Sources, now: datetime, is_flagged: bool = False
) -> Verdict:
    """A signal if the item is worth disturbing someone for right now; otherwise why not."""
    found = detect(item, policy, hours, now)
    if isinstance(found, NoSignal) and is_flagged and item.flagged_at and item.state == WorkItem.State.OPEN:
        found = Signal(Reason.FLAGGED, item.flagged_at)
    if isinstance(found, Signal) and (why := Reason.SOURCE_OFF if sources.is_off(item) else assess(item).objection):
        return NoSignal(why)
    return found


def judge_unwatched(item: WorkItem, policy: Policy, hours: WorkingTime, sources: Sources, now: datetime) -> Verdict:
    """For an item from `unwatched`."""
    is_flagged = flags.is_fresh(item, hours, now) and not Past.of(item).was_raised_since_flag
    return judge(item, policy, hours, sources, now, is_flagged)


def notice(item: WorkItem, past: Past, verdict: Verdict, sources: Sources, plan: Plan) -> Signal | None:
    """For an item with no open concern: the signal to act on, or nothing with the reason on record."""
    if isinstance(verdict, NoSignal):
        reason = verdict.reason
    elif past.is_settled:
        reason = Reason.ALREADY_SETTLED
    elif sources.is_failing(item) and item.kind != WorkItem.Kind.INCIDENT:
        reason = Reason.SOURCE_STALE
    else:
        return verdict
    if reason not in (*UNREMARKABLE, past.left_alone_for):
        plan.add(Decision(item_id=item.pk, action=Decision.Action.LEFT_ALONE, reason=reason, at=plan.now))
    return None


def begin_concern(item: WorkItem, topic: Reason, company: Company, plan: Plan) -> Case:
    assert item.owner, "an item with no owner fails the assessment"
    about = {"item": item, "owner": item.owner, "holder": item.owner, "assessment": on_record(item)}
    state = {"topic": topic, "state": Concern.State.CONTACTING, "reason": topic, "opened_at": plan.now}
    case = Case(company, plan, plan.add(Concern(**about, **state)))
    case.record(Decision.Action.OPENED, topic, item.owner)
    begin_turn(case, item.owner, topic)
    return case


def open_concern(item: WorkItem, signal: Signal, shelf: Shelf, company: Company, plan: Plan) -> Intent | None:
    """The first thing to say goes straight to the gate, which authorizes it."""
    case = begin_concern(item, signal.topic, company, plan)
    if shelf.holds(signal, company.policy, as_of=item.first_seen_at):
        lifecycle.shelve(case)
        return None
    return intend(case, case.turn, Intent.Kind.ASK, case.turn.person, signal.topic, check_at=plan.now)


def lock_items(item_ids: Collection[str]) -> list[str]:
    locked = WorkItem.objects.select_for_update(no_key=True).filter(pk__in=item_ids).order_by("pk")
    return list(locked.values_list("pk", flat=True))


@transaction.atomic
def evaluate_all(item_ids: Collection[str]) -> list[Intent]:
    """Open a concern for each item that needs one, and have those that are open looked at again."""
    # Locked first and read after, or a concern opened during the wait for the lock would not be seen.
    ids = lock_items(item_ids)
    items = list(unwatched(WorkItem.objects.filter(pk__in=ids)))
    if len(items) < len(ids):
        look_again(lifecycle.open_concerns().filter(item__in=ids))
    if not (items := [item for item in items if item.state == WorkItem.State.OPEN]):
        return []
    company, sources, shelved = load_company(item.owner_id for item in items), Sources.load(), shelves(ids)
    link(items, company.people, "owner")
    plan, intents = Plan(company.now), []
    for item in items:
        verdict = judge_unwatched(item, company.policy, company.hours(item.owner), sources, company.now)
        if signal := notice(item, Past.of(item), verdict, sources, plan):
            intents.append(open_concern(item, signal, shelved[item.pk], company, plan))
    write(plan)
    return list(filter(None, intents))


def evaluate(item: WorkItem) -> Intent | None:
    """Open a concern if the item needs one, and return the first thing to say."""
    return next(iter(evaluate_all([item.pk])), None)


@transaction.atomic
def take_news(entries: list[InboxEntry]) -> list[Fact]:
    facts = inbox.take_all(entries)
    evaluate_all({fact.item_id for fact in facts if fact.item_id})
    work_state.note_facts(facts)
    return facts
