"""Turns and intents: whose matter it is, and what we mean to say. The concern's row must be locked."""

from datetime import timedelta
from typing import TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from concerns import decisions
from concerns.assessment import urgency_of
from concerns.models import Concern, Decision, Intent, Turn
from connectors.prepared import prepared
from people.models import Person

# Feishu can revert an edit that arrives while a press on the same card is being answered.
REDRAW_DELAY = timedelta(seconds=4)

Part = TypeVar("Part", Turn, Intent)

_live_turns = prepared(lambda concern_id: Turn.objects.filter(concern=concern_id, is_over=False))
_unsent = prepared(lambda concern_id: Intent.objects.filter(concern=concern_id, status__in=Intent.UNSENT))


def live_turns(concern: Concern) -> list[Turn]:
    """The owner's turn first, and the current one last."""
    return _belonging_to(concern, _live_turns(concern.pk))


def unsent(concern: Concern) -> list[Intent]:
    """Oldest first."""
    return _belonging_to(concern, _unsent(concern.pk))


def _belonging_to(concern: Concern, rows: list[Part]) -> list[Part]:
    """They share the locked concern, as a related manager's rows do, so that a change made through one is not lost."""
    for row in rows:
        row.concern = concern
    return rows


def current_turn(concern: Concern) -> Turn:
    return live_turns(concern)[-1]


def begin_turn(
    concern: Concern, person: Person, reason: str, blocks: Person | None = None, is_delicate: bool = False
) -> Turn:
    return concern.turns.create(person=person, reason=reason, blocks=blocks, is_delicate=is_delicate)


def end_turns(turns: QuerySet[Turn], reason: str) -> None:
    for turn in turns.filter(is_over=False):
        retire(turn.intents.filter(kind__in=Intent.QUESTIONS), reason)
    turns.update(is_over=True)


def intend(
    turn: Turn,
    kind: str,
    recipient: Person,
    reason: str,
    *,
    about: Person | None = None,
    seat: Person | None = None,
    escalation_round: int = 1,
) -> Intent:
    intent = turn.intents.create(
        concern=turn.concern,
        kind=kind,
        reason=reason,
        recipient=recipient,
        about=about or turn.person,
        seat=seat,
        urgency=urgency_of(turn.concern.item),
        escalation_round=escalation_round,
    )
    decisions.record_for_intent(intent, Decision.Action.INTENDED, reason)
    return intent


def standing_questions() -> QuerySet[Intent]:
    """Questions that reached someone and can still be answered."""
    return Intent.objects.filter(kind__in=Intent.QUESTIONS, status=Intent.Status.SENT, void_reason="")


def drop(intents: QuerySet[Intent], reason: str) -> None:
    """Those not yet sent never will be. The outbox sees this when their message is about to leave."""
    for intent in intents.filter(status__in=Intent.UNSENT):
        intent.status, intent.void_reason, intent.check_at = Intent.Status.DROPPED, reason, None
        intent.save(update_fields=["status", "void_reason", "check_at"])
        decisions.record_for_intent(intent, Decision.Action.DROPPED, reason)


def retire(intents: QuerySet[Intent], reason: str) -> None:
    """Drop those not yet sent, and make the cards of the others void."""
    drop(intents, reason)
    standing = intents.filter(void_reason="")
    redraw(standing)
    standing.update(void_reason=reason)


def redraw(intents: QuerySet[Intent]) -> None:
    intents.filter(status=Intent.Status.SENT).update(redraw_at=timezone.now() + REDRAW_DELAY)
