"""The five dimensions on which a signal is weighed (N6). Structured facts need no model."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from concerns.models import Level
from concerns.reasons import Reason
from facts.models import WorkItem

MIN_CONFIDENCE = 0.7
IMPACT = {
    WorkItem.Priority.LOW: Level.LOW,
    WorkItem.Priority.NORMAL: Level.MEDIUM,
    WorkItem.Priority.HIGH: Level.HIGH,
    WorkItem.Priority.CRITICAL: Level.HIGH,
}


class Ground(TextChoices):
    ROUTINE = "routine", _("Its priority is normal.")
    IMPORTANT = "important", _("Its priority is high or critical.")
    HOLDS_UP = "holds_up", _("It holds up more important work that is in danger.")
    INCIDENT = "incident", _("It is an incident.")
    CAN_WAIT = "can_wait", _("It has waited, and is neither important nor an incident.")
    STILL_OPEN = "still_open", _("It is still open, and only a person can move it on.")
    RECORDED = "recorded", _("It is on record in its source.")
    OVERHEARD = "overheard", _("It was read from a chat or a meeting.")
    ESTIMATED = "estimated", _("That is how sure its source is of it.")
    NAMED = "named", _("Its source names them as the one to act.")
    PROMISED = "promised", _("They were heard to take it on.")
    HANDED_OVER = "handed_over", _("A manager gave it to them.")


@dataclass(frozen=True)
class Assessment:
    impact: Level
    urgency: Level
    continuity: bool  # It cannot move without a person.
    confidence: float
    scope: str | None  # The id of whom to ask.

    @property
    def objection(self) -> Reason | None:
        tests = [
            (self.impact >= Level.MEDIUM, Reason.LOW_IMPACT),
            (self.urgency >= Level.LOW, Reason.LOW_URGENCY),
            (self.continuity, Reason.NEEDS_NOBODY),
            (self.confidence >= MIN_CONFIDENCE, Reason.LOW_CONFIDENCE),
            (self.scope is not None, Reason.NOBODY_TO_ASK),
        ]
        return next((reason for passed, reason in tests if not passed), None)


def assess(item: WorkItem) -> Assessment:
    return Assessment(
        impact=IMPACT[WorkItem.Priority(item.effective_priority)],
        urgency=urgency_of(item),
        continuity=item.state == WorkItem.State.OPEN,
        confidence=item.confidence,
        scope=item.owner_id,
    )


def on_record(item: WorkItem) -> dict[str, Any]:
    """The scores and the ground for each, as a concern stores them."""
    own = Ground.IMPORTANT if item.is_important else Ground.ROUTINE
    impact = own if item.effective_priority == item.priority else Ground.HOLDS_UP
    urgency = impact if item.is_important else Ground.CAN_WAIT
    sureness = Ground.RECORDED if item.confidence == 1 else Ground.ESTIMATED
    named = Ground.PROMISED if item.said_in else Ground.NAMED
    grounds = {
        "impact": impact,
        "urgency": Ground.INCIDENT if item.kind == WorkItem.Kind.INCIDENT else urgency,
        "continuity": Ground.STILL_OPEN,
        "confidence": Ground.OVERHEARD if item.said_in else sureness,
        "scope": Ground.HANDED_OVER if item.handed_over_at else named,
    }
    return asdict(assess(item)) | {"grounds": grounds}


def urgency_of(item: WorkItem) -> Level:
    is_incident = item.kind == WorkItem.Kind.INCIDENT
    if item.effective_priority == WorkItem.Priority.CRITICAL or (item.is_important and is_incident):
        return Level.HIGH
    if item.is_important or is_incident:
        return Level.MEDIUM
    has_no_clock = item.kind == WorkItem.Kind.COMMITMENT and item.due is None
    return Level.NONE if has_no_clock else Level.LOW
