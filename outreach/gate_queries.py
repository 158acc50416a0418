"""What the gate reads. It asks all of this twice for every card, so the SQL is kept."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from concerns.intents import standing_questions
from concerns.models import Intent
from connectors.prepared import prepared
from facts.inbox import unread_answers
from outreach.models import Message, TeamHold


@prepared
def lock_waiting(person_id: str) -> QuerySet[Intent]:
    waiting = Intent.objects.filter(recipient=person_id, status=Intent.Status.WAITING).select_related("concern__item")
    return waiting.select_for_update(of=["self"], no_key=True).order_by("concern_id", "pk")


@prepared
def unread_answer(concern_id: int) -> QuerySet[Any, Any]:
    asked = standing_questions().filter(concern=concern_id).values_list("recipient", flat=True)
    return unread_answers(asked).values_list("pk")[:1]


@prepared
def team_holds(now: datetime) -> QuerySet[TeamHold, tuple[str, datetime]]:
    return TeamHold.objects.filter(lifted_at=None, until__gt=now).values_list("manager", "until")


@prepared
def left_about(person_id: str, is_draft: bool, item_id: str) -> QuerySet[Message, Any]:
    cards = _cards(person_id, is_draft).filter(sections__intent__concern__item=item_id, left_at__isnull=False)
    return cards.exclude(lane=Message.Lane.REPLY).values_list("left_at", flat=True)


@prepared
def left_since(person_id: str, lane: str, is_draft: bool, since: datetime) -> QuerySet[Message, Any]:
    return _cards(person_id, is_draft).filter(lane=lane, left_at__gte=since).values_list("left_at", flat=True)


@prepared
def in_flight(person_id: str, lane: str, is_draft: bool) -> QuerySet[Message, Any]:
    return _cards(person_id, is_draft).filter(lane=lane, status__in=Message.IN_FLIGHT).values_list("pk")[:1]


def _cards(person_id: str, is_draft: bool) -> QuerySet[Message]:
    return Message.objects.filter(recipient=person_id, is_draft=is_draft).order_by()
