"""People move, leave and go on leave. What was meant for one of them goes to whoever should have it now (L3 to L5)."""

from concerns import decisions
from concerns.assessment import urgency_of
from concerns.intents import current_turn, drop, intend, retire, unsent
from concerns.models import Concern, Decision, Intent, Turn
from concerns.reasons import Reason
from outreach import engine, escalation
from outreach.policy import is_emergency, why_unreachable
from people.models import Policy
from people.org import sensitive_recipient

Kind, Status, State = Intent.Kind, Intent.Status, Concern.State


def reroute(concern: Concern, policy: Policy) -> None:
    if concern.state in (State.CONTACTING, State.WAITING):
        _follow_the_chain(current_turn(concern))
    elif concern.state == State.QUIET:
        _follow_a_reorganisation(current_turn(concern))
    elif concern.reason == Reason.CHAIN_EXHAUSTED:
        _climb_on_if_raised(current_turn(concern))
    _readdress_notices(concern, policy)
    _pass_over_the_unreachable(concern, policy)


def _follow_the_chain(turn: Turn) -> None:
    holder = turn.concern.holder
    question = turn.intents.filter(kind__in=Intent.QUESTIONS, void_reason="", recipient=holder).latest("pk")
    if question.kind == Kind.APPROVAL:
        if escalation.approver(turn) != holder:
            _take_from_holder(turn)
            engine.request_approval(turn)
    elif question.kind == Kind.ESCALATE and question.status in Intent.UNSENT:
        seat = escalation.next_seat(turn)
        if seat is None or seat.person != holder:
            _take_from_holder(turn)
            engine.escalate(turn, question.reason)
    elif not escalation.is_in_reach(turn, holder):
        _take_from_holder(turn)
        engine.escalate(turn, Reason.NEW_MANAGER)


def _follow_a_reorganisation(turn: Turn) -> None:
    """A few days' leave is no reason to break an agreed quiet, so a manager who is only away keeps the matter."""
    holder = turn.concern.holder
    if holder != turn.person and not any(
        holder in (seat.manager, seat.manager.delegate) for seat in escalation.reach(turn)
    ):
        _take_from_holder(turn)
        engine.escalate(turn, Reason.NEW_MANAGER)


def _take_from_holder(turn: Turn) -> None:
    retire(turn.intents.filter(kind__in=Intent.QUESTIONS, recipient=turn.concern.holder), Reason.LEFT_CHAIN)


def _climb_on_if_raised(turn: Turn) -> None:
    """A matter that stalled at the second manager may go higher once it has become more urgent."""
    last = escalation.tried(turn).last()
    if last and last.urgency < urgency_of(turn.concern.item) and escalation.next_seat(turn):
        engine.escalate(turn, Reason.PRIORITY_RAISED)


def _readdress_notices(concern: Concern, policy: Policy) -> None:
    for notice in [intent for intent in unsent(concern) if intent.kind in (Kind.REPORT, Kind.SENSITIVE)]:
        is_report = notice.kind == Kind.REPORT
        if notice.recipient != (escalation.manager_of(notice.about) if is_report else sensitive_recipient(policy)):
            drop(concern.intents.filter(pk=notice.pk), Reason.LEFT_CHAIN)
            if is_report:
                engine.report(concern.turns.get(pk=notice.turn_id), notice.about, notice.reason)
            else:
                engine.notify_sensitive(concern, notice.about)


def _pass_over_the_unreachable(concern: Concern, policy: Policy) -> None:
    for intent in [intent for intent in unsent(concern) if intent.status != Status.DRAFTED]:
        recipient = concern.holder if intent.recipient_id == concern.holder_id else intent.recipient
        if why := why_unreachable(recipient, in_emergency=engine.wakes_people(intent, policy)):
            engine.pass_over(intent, why)
    if concern.state != State.WAITING:
        return
    for_approval = concern.reason == Reason.AWAITING_APPROVAL
    if why := why_unreachable(concern.holder, in_emergency=not for_approval and is_emergency(concern.item, policy)):
        # There is no point in waiting out someone who can no longer be reminded.
        decisions.record(concern, Decision.Action.DROPPED, why, concern.holder)
        kind = Kind.APPROVAL if for_approval else Kind.REMIND
        engine.pass_over(intend(current_turn(concern), kind, concern.holder, Reason.NO_ANSWER), why)
