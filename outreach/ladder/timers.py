"""What happens when a wait runs out."""

from datetime import timedelta

from concerns.intents import intend, retire
from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from outreach.delivery.results import record_result
from outreach.ladder import chain, moves, once
from outreach.ladder.review import may_come_back, review
from outreach.matter import Matter

Kind = Intent.Kind

# How long to wait for something that is about to end by itself, such as the reading of an answer.
SOON = timedelta(seconds=10)


def follow_up(matter: Matter) -> None:
    """Take the concern's next step if it is due. Doing this early, or twice, does no harm."""
    review(matter)
    if _wait_is_over(matter):
        _take_next_step(matter)
        review(matter)
    # Whatever brought us here may have changed what the gate would say.
    for intent in matter.intents:
        if intent.status == Intent.Status.WAITING:
            matter.plan.set(intent, check_at=matter.now)


def _wait_is_over(matter: Matter) -> bool:
    concern = matter.concern
    if until := may_come_back(matter):
        matter.record(Decision.Action.HELD, Reason.ITEM_MISSING, until=until)
        matter.plan.set(concern, due_at=until)
    elif concern.reason == Reason.ASKED_ONCE:
        once.rest(matter)
    elif concern.wait_from is None or concern.state == Concern.State.CONTACTING:
        matter.plan.set(concern, due_at=None)
    elif matter.now < (ends := chain.wait_ends(matter, concern.holder, concern.reason, concern.wait_from)):
        matter.record(Decision.Action.WAITED, concern.reason, concern.holder, ends)
        matter.plan.set(concern, due_at=ends)
    elif matter.has_unread_answer:
        matter.record(Decision.Action.HELD, Reason.UNREAD_ANSWER)
        matter.plan.set(concern, due_at=matter.now + SOON)
    else:
        return True
    return False


def _take_next_step(matter: Matter) -> None:
    concern, turn = matter.concern, matter.turn
    if concern.state == Concern.State.QUIET:
        reason = Reason.DATE_PASSED if concern.reason == Reason.NEW_DATE else Reason.TIME_TO_ASK_AGAIN
        moves.ask(matter, turn, concern.holder, reason)
        return
    last = chain.tried(matter, turn, to=concern.holder)[-1]
    record_result(matter.plan, last, "timeout")
    if last.kind == Kind.APPROVAL:
        retire(matter.plan, matter.intents_of(turn, Kind.APPROVAL), Reason.APPROVAL_LAPSED)
        moves.deny_approval(matter, turn, Reason.APPROVAL_LAPSED)
    elif last.kind == Kind.REMIND and not last.is_answered:
        moves.go_on_without(matter, concern.holder, Reason.NO_ANSWER)
    else:
        as_before = {"escalation_round": last.escalation_round, "is_aside": matter.is_aside}
        moves.put_forward(matter, intend(matter, turn, Kind.REMIND, concern.holder, Reason.NO_ANSWER, **as_before))
