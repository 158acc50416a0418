"""Holding a concern against the world as it is now. This runs on every change, and before every message (N9)."""

from django.utils import timezone

from concerns import decisions, lifecycle
from concerns.assessment import urgency_of
from concerns.core import is_backlog, judge
from concerns.detectors import Signal
from concerns.intents import current_turn, drop, intend, retire
from concerns.models import Concern, Decision, Intent, Turn
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach import engine, escalation
from outreach.policy import is_draft, is_emergency, sensitive_topic_in, why_unreachable
from people.models import Policy
from people.org import sensitive_recipient

Kind, Status, State = Intent.Kind, Intent.Status, Concern.State


def review(concern: Concern, policy: Policy) -> None:
    """The concern must be locked."""
    signal = _recheck(concern, policy) if concern.is_open else None
    if (
        policy.mode == Policy.Mode.LIVE
        and concern.intents.filter(status=Status.DRAFTED)
        and not is_draft(concern, policy)
    ):
        _go_live(concern, signal, policy)
    if concern.state in (State.CONTACTING, State.WAITING):
        _follow_the_chain(current_turn(concern))
    elif concern.reason == Reason.CHAIN_EXHAUSTED:
        _climb_on_if_raised(current_turn(concern))
    _readdress_notices(concern, policy)
    _pass_over_the_unreachable(concern, policy)


def _recheck(concern: Concern, policy: Policy) -> Signal | None:
    item = concern.item
    verdict = judge(item, policy)
    if item.owner_id != concern.owner_id and item.state == WorkItem.State.OPEN:
        engine.resolve(concern, Reason.REASSIGNED)
    elif isinstance(verdict, Reason):
        # Closing would forget the quiet we promised, and the next lull would bring a question before its end.
        if not (verdict is Reason.RECENT_ACTIVITY and concern.state == State.QUIET):
            engine.resolve(concern, verdict)
    elif concern.state != State.BACKLOG and (topic := sensitive_topic_in(item.title, policy)):
        engine.end_for_sensitive_title(concern, topic)
    else:
        return verdict
    return None


def _go_live(concern: Concern, signal: Signal | None, policy: Policy) -> None:
    """G6: drafts are never sent. The ladder starts again, and news that is still owed is written afresh."""
    drafts = concern.intents.filter(status=Status.DRAFTED)
    drop(drafts.filter(reason__in=escalation.REPORTS_OF_AN_ASK), Reason.WENT_LIVE)
    drafts.exclude(kind__in=Intent.QUESTIONS).update(status=Status.WAITING, check_at=timezone.now())
    if not drafts.exists():
        return
    turn = current_turn(concern)
    retire(turn.intents.filter(kind__in=Intent.QUESTIONS), Reason.WENT_LIVE)
    if signal and is_backlog(signal, policy, as_of=timezone.now()):
        lifecycle.shelve(concern)
    else:
        engine.ask(turn, turn.person, turn.reason)


def _follow_the_chain(turn: Turn) -> None:
    """L3 and L5: a question that is with the wrong manager by now goes to the right one."""
    concern = turn.concern
    question = turn.intents.filter(kind__in=Intent.QUESTIONS, void_reason="", recipient=concern.holder).latest("pk")
    theirs = turn.intents.filter(kind__in=Intent.QUESTIONS, recipient=concern.holder)
    if question.kind == Kind.APPROVAL:
        if escalation.approver(turn) != concern.holder:
            retire(theirs, Reason.LEFT_CHAIN)
            engine.request_approval(turn)
    elif question.kind == Kind.ESCALATE and question.status in Intent.UNSENT:
        seat = escalation.next_seat(turn)
        if seat is None or seat.person != concern.holder:
            retire(theirs, Reason.LEFT_CHAIN)
            engine.escalate(turn, question.reason)
    elif not escalation.is_in_reach(turn, concern.holder):
        retire(theirs, Reason.LEFT_CHAIN)
        engine.escalate(turn, Reason.NEW_MANAGER)


def _climb_on_if_raised(turn: Turn) -> None:
    """A matter that stalled at the second manager may go higher once it has become more urgent."""
    last = escalation.tried(turn).last()
    if last and last.urgency < urgency_of(turn.concern.item) and escalation.next_seat(turn):
        engine.escalate(turn, Reason.PRIORITY_RAISED)


def _readdress_notices(concern: Concern, policy: Policy) -> None:
    for notice in concern.intents.filter(status__in=Intent.UNSENT, kind__in=(Kind.REPORT, Kind.SENSITIVE)):
        is_report = notice.kind == Kind.REPORT
        if notice.recipient != (escalation.manager_of(notice.about) if is_report else sensitive_recipient(policy)):
            drop(concern.intents.filter(pk=notice.pk), Reason.LEFT_CHAIN)
            if is_report:
                engine.report(concern.turns.get(pk=notice.turn_id), notice.about, notice.reason)
            else:
                engine.notify_sensitive(concern, notice.about)


def _pass_over_the_unreachable(concern: Concern, policy: Policy) -> None:
    for intent in concern.intents.filter(status__in=(Status.WAITING, Status.CARDED)):
        if why := why_unreachable(intent.recipient, in_emergency=engine.wakes_people(intent, policy)):
            engine.pass_over(intent, why)
    if concern.state != State.WAITING:
        return
    for_approval = concern.reason == Reason.AWAITING_APPROVAL
    if why := why_unreachable(concern.holder, in_emergency=not for_approval and is_emergency(concern.item, policy)):
        # There is no point in waiting out someone who can no longer be reminded.
        decisions.record(concern, Decision.Action.DROPPED, why, concern.holder)
        kind = Kind.APPROVAL if for_approval else Kind.REMIND
        engine.pass_over(intend(current_turn(concern), kind, concern.holder, Reason.NO_ANSWER), why)
