"""The ladder's ways in. Each loads a snapshot under the lock, lets `outreach.ladder` decide, and writes the steps."""

from collections.abc import Collection

from concerns.models import Intent
from outreach.delivery.messages import leave_the_ordinary_queue
from outreach.ladder.moves import put_forward
from outreach.ladder.timers import follow_up
from outreach.policy import wakes_people
from outreach.snapshot import deciding


def execute_outreach(intent: Intent) -> None:
    """Authorize an intent and put it before the gate, or do what the rules ask for in its place."""
    with deciding(intents=Intent.objects.filter(pk=intent.pk)) as snapshot:
        intent = snapshot.intent(intent.pk)
        if (matter := snapshot.matter_of(intent)) and intent.status == Intent.Status.WAITING:
            put_forward(matter, intent)


def check_escalation(concern_id: int) -> None:
    """Review a concern, and take its next step if that is due."""
    check_escalations([concern_id])


def check_escalations(concern_ids: Collection[int]) -> None:
    with deciding(concerns=concern_ids) as snapshot:
        for matter in snapshot.matters.values():
            follow_up(matter)
            for intent in matter.intents:
                if intent.status == Intent.Status.CARDED and wakes_people(intent, matter.policy):
                    snapshot.plan.call(leave_the_ordinary_queue, intent)
