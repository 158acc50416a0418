"""People move, leave and go on leave. What was meant for one of them goes to whoever should have it now (L3 to L5)."""

from concerns.assessment import urgency_of
from concerns.intents import drop, intend, retire
from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from outreach.ladder import chain, moves
from outreach.matter import Matter
from outreach.policy import is_emergency, wakes_people, why_unreachable

Kind, Status, State = Intent.Kind, Intent.Status, Concern.State


def reroute(matter: Matter) -> None:
    if matter.concern.state in (State.CONTACTING, State.WAITING):
        _follow_the_chain(matter)
    elif matter.concern.state == State.QUIET:
        _follow_a_reorganisation(matter)
    elif matter.concern.reason == Reason.CHAIN_EXHAUSTED:
        _climb_on_if_raised(matter)
    _readdress_news(matter)
    _pass_over_the_unreachable(matter)


def _follow_the_chain(matter: Matter) -> None:
    turn, holder = matter.turn, matter.concern.holder
    question = [each for each in matter.questions(turn, to=holder) if not each.void_reason][-1]
    if question.kind == Kind.APPROVAL:
        if chain.approver(matter, turn) != holder:
            _take_from_holder(matter)
            moves.request_approval(matter, turn)
    elif question.kind == Kind.ESCALATE and question.status in Intent.UNSENT:
        seat = chain.next_seat(matter, turn)
        if seat is None or seat.person != holder:
            _take_from_holder(matter)
            moves.escalate(matter, turn, question.reason)
    elif not chain.is_in_reach(matter, turn, holder):
        _take_from_holder(matter)
        moves.escalate(matter, turn, Reason.NEW_MANAGER)


def _follow_a_reorganisation(matter: Matter) -> None:
    """A few days' leave is no reason to break an agreed quiet, so a manager who is only away keeps the matter."""
    turn, holder = matter.turn, matter.concern.holder
    above = [person for seat in chain.reach(matter, turn) for person in (seat.manager, seat.manager.delegate)]
    if holder not in (turn.person, *above):
        _take_from_holder(matter)
        moves.escalate(matter, turn, Reason.NEW_MANAGER)


def _take_from_holder(matter: Matter) -> None:
    retire(matter.plan, matter.questions(matter.turn, to=matter.concern.holder), Reason.LEFT_CHAIN)


def _climb_on_if_raised(matter: Matter) -> None:
    """A matter that stalled at the second manager may go higher once it has become more urgent."""
    tried = chain.tried(matter, matter.turn)
    if tried and tried[-1].urgency < urgency_of(matter.item) and chain.next_seat(matter, matter.turn):
        moves.escalate(matter, matter.turn, Reason.PRIORITY_RAISED)


def _readdress_news(matter: Matter) -> None:
    for news in matter.unsent:
        if news.kind == Kind.REPORT and news.recipient != matter.company.manager_of(news.about):
            drop(matter.plan, [news], Reason.LEFT_CHAIN)
            moves.report(matter, matter.turn_of(news), news.about, news.reason)
        elif news.kind == Kind.SENSITIVE and news.recipient != matter.company.sensitive_recipient:
            drop(matter.plan, [news], Reason.LEFT_CHAIN)
            moves.notify_sensitive(matter, news.about)


def _pass_over_the_unreachable(matter: Matter) -> None:
    concern, company = matter.concern, matter.company
    for intent in [intent for intent in matter.unsent if intent.status != Status.DRAFTED]:
        if why := why_unreachable(intent.recipient, company, in_emergency=wakes_people(intent, matter.policy)):
            moves.pass_over(matter, intent, why)
    if concern.state != State.WAITING:
        return
    for_approval = concern.reason == Reason.AWAITING_APPROVAL
    in_emergency = not for_approval and is_emergency(matter.item, matter.policy)
    if why := why_unreachable(concern.holder, company, in_emergency=in_emergency):
        # There is no point in waiting out someone who can no longer be reminded.
        matter.record(Decision.Action.DROPPED, why, concern.holder)
        kind = Kind.APPROVAL if for_approval else Kind.REMIND
        moves.pass_over(matter, intend(matter, matter.turn, kind, concern.holder, Reason.NO_ANSWER), why)
