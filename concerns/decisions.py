"""The record of why. A reason that has not changed is not written again."""

from datetime import datetime

from concerns.models import Concern, Decision, Intent
from facts.models import WorkItem
from people.models import Person

Action = Decision.Action


def record_for_item(item: WorkItem, reason: str) -> None:
    _write(Decision(item=item, action=Action.LEFT_ALONE, reason=reason), after=item.decisions.last())


def record(
    concern: Concern, action: Action, reason: str, person: Person | None = None, until: datetime | None = None
) -> None:
    new = Decision(item_id=concern.item_id, concern=concern, action=action, reason=reason, person=person, until=until)
    _write(new, after=concern.decisions.filter(intent=None).last())


def record_for_intent(intent: Intent, action: Action, reason: str, until: datetime | None = None) -> None:
    new = Decision(
        item_id=intent.concern.item_id,
        concern_id=intent.concern_id,
        intent=intent,
        action=action,
        reason=reason,
        person_id=intent.recipient_id,
        until=until,
    )
    _write(new, after=intent.decisions.last())


def _write(new: Decision, after: Decision | None) -> None:
    if after is None or any(
        getattr(new, name) != getattr(after, name) for name in ("action", "reason", "person_id", "until")
    ):
        new.save()
