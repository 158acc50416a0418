"""The five dimensions on which a signal is weighed (N6). Structured facts need no model."""

from dataclasses import dataclass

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
        impact=IMPACT[WorkItem.Priority(item.priority)],
        urgency=urgency_of(item),
        continuity=item.state == WorkItem.State.OPEN,
        confidence=item.confidence,
        scope=item.owner_id,
    )


def urgency_of(item: WorkItem) -> Level:
    is_incident = item.kind == WorkItem.Kind.INCIDENT
    if item.priority == WorkItem.Priority.CRITICAL or (item.is_important and is_incident):
        return Level.HIGH
    if item.is_important or is_incident:
        return Level.MEDIUM
    has_no_clock = item.kind in (WorkItem.Kind.TASK, WorkItem.Kind.COMMITMENT) and item.due is None
    return Level.NONE if has_no_clock else Level.LOW
