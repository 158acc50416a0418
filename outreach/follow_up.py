"""The timers of a concern: what happens when a wait runs out."""

from django.db import transaction
from django.utils import timezone

from concerns import decisions, lifecycle
from concerns.core import evaluate
from concerns.intents import current_turn, intend, retire
from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from facts.items import lock_item
from outreach import engine, escalation, gate
from outreach.messages import withdraw
from outreach.models import Message
from outreach.policy import is_emergency
from outreach.results import write_result
from outreach.review import review
from people.models import Policy

Kind = Intent.Kind


@transaction.atomic
def attend_to(item_id: str) -> None:
    """Something is known about an item: end or correct its concern, and open one if it needs it."""
    item = lock_item(item_id)
    if concern := lifecycle.open_concerns().filter(item=item).first():
        check_escalation(concern.pk)
    if intent := evaluate(item):
        engine.execute_outreach(intent)


@transaction.atomic
def check_escalation(concern_id: int) -> None:
    """Take the concern's next step if it is due. Calling this early, or twice, does no harm."""
    concern, policy = lifecycle.lock(concern_id), Policy.current()
    review(concern, policy)
    if _wait_is_over(concern, policy):
        _take_next_step(concern)
        review(concern, policy)
    # Whatever brought us here may have changed what the gate would say.
    concern.intents.filter(status=Intent.Status.WAITING).update(check_at=timezone.now())
    if is_emergency(concern.item, policy):
        _leave_the_ordinary_queue(concern)


def _wait_is_over(concern: Concern, policy: Policy) -> bool:
    if concern.wait_from is None or concern.state == Concern.State.CONTACTING:
        lifecycle.look_again(concern, None)
        return False
    ends = escalation.wait_ends(concern, concern.holder, concern.reason, concern.wait_from, policy)
    if timezone.now() < ends:
        decisions.record(concern, Decision.Action.WAITED, concern.reason, concern.holder, ends)
        lifecycle.look_again(concern, ends)
        return False
    if hold := gate.unread_answer(concern):
        decisions.record(concern, Decision.Action.HELD, hold.reason)
        lifecycle.look_again(concern, hold.look_again_at)
        return False
    return True


def _take_next_step(concern: Concern) -> None:
    turn = current_turn(concern)
    if concern.state == Concern.State.QUIET:
        reason = Reason.DATE_PASSED if concern.reason == Reason.NEW_DATE else Reason.TIME_TO_ASK_AGAIN
        engine.ask(turn, concern.holder, reason)
        return
    last = escalation.tried(turn).filter(recipient=concern.holder).latest("pk")
    write_result(last, "timeout")
    if last.kind == Kind.APPROVAL:
        retire(turn.intents.filter(kind=Kind.APPROVAL), Reason.APPROVAL_LAPSED)
        engine.deny_approval(turn, Reason.APPROVAL_LAPSED)
    elif last.kind == Kind.REMIND or concern.item.is_silence:
        engine.escalate(turn, Reason.NO_ANSWER)
    else:
        remind = intend(turn, Kind.REMIND, concern.holder, Reason.NO_ANSWER, escalation_round=last.escalation_round)
        engine.execute_outreach(remind)


def _leave_the_ordinary_queue(concern: Concern) -> None:
    """A matter that has just become an emergency must not wait behind a slow model, or a morning's other cards."""
    for message in Message.objects.filter(
        status__in=Message.IN_FLIGHT,
        in_doubt_since=None,
        lane=Message.Lane.ORDINARY,
        sections__intent__in=concern.intents.filter(kind__in=Intent.LADDER, status=Intent.Status.CARDED),
    ):
        withdraw(message)
