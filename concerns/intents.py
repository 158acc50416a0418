"""Turns and intents: whose matter it is, and what we mean to say."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from concerns import decisions
from concerns.assessment import urgency_of
from concerns.case import Case
from concerns.models import Decision, Intent, Level, Turn
from concerns.steps import Plan
from people.models import Person

# Feishu can revert an edit that arrives while a press on the same card is being answered.
REDRAW_DELAY = timedelta(seconds=4)


def begin_turn(
    case: Case, person: Person, reason: str, blocks: Person | None = None, is_delicate: bool = False
) -> Turn:
    turn = Turn(concern=case.concern, person=person, reason=reason, blocks=blocks, is_delicate=is_delicate)
    case.turns.append(case.plan.add(turn))
    return turn


def end_turns(case: Case, turns: Iterable[Turn], reason: str) -> None:
    for turn in turns:
        if not turn.is_over:
            retire(case.plan, case.questions(turn), reason)
            case.plan.set(turn, is_over=True)


def intend(case: Case, turn: Turn, kind: str, recipient: Person, reason: str, **more: Any) -> Intent:
    usual = {"about": turn.person, "urgency": urgency_of(case.item)}
    intent = _new(case.plan, kind, recipient, reason, concern=case.concern, turn=turn, **usual | more)
    case.intents.append(intent)
    return intent


def give_notice(plan: Plan, kind: str, recipient: Person, reason: str, **more: Any) -> Intent:
    """A notice is an intent with no concern: it passes the gate, and nothing follows from it. See outreach.notices."""
    return _new(
        plan, kind, recipient, reason, **{"about": recipient, "urgency": Level.LOW, "check_at": plan.now} | more
    )


def _new(plan: Plan, kind: str, recipient: Person, reason: str, **fields: Any) -> Intent:
    intent = plan.add(Intent(kind=kind, recipient=recipient, reason=reason, created_at=plan.now, **fields))
    decisions.record_for_intent(plan, intent, Decision.Action.INTENDED, reason)
    return intent


def drop(plan: Plan, intents: Iterable[Intent], reason: str) -> None:
    """Those not yet sent never will be. The outbox sees this when their message is about to leave."""
    for intent in intents:
        if intent.status in Intent.UNSENT:
            plan.set(intent, status=Intent.Status.DROPPED, void_reason=reason, check_at=None)
            decisions.record_for_intent(plan, intent, Decision.Action.DROPPED, reason)


def retire(plan: Plan, intents: Iterable[Intent], reason: str) -> None:
    """Drop those not yet sent, and make the cards of the others void."""
    for intent in intents:
        drop(plan, [intent], reason)
        if not intent.void_reason:
            redraw(plan, [intent])
            plan.set(intent, void_reason=reason)


def redraw(plan: Plan, intents: Iterable[Intent]) -> None:
    for intent in intents:
        if intent.status == Intent.Status.SENT:
            plan.set(intent, redraw_at=plan.now + REDRAW_DELAY)
