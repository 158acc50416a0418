"""Writing the results of outreach back to the Fact log. They go to no inbox, because they never start outreach."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from concerns.models import Intent
from concerns.steps import Plan, Step
from facts.log import new_fact
from facts.models import Fact
from outreach.models import Section

Status = Literal["sent", "replied", "timeout", "escalated", "resolved", "failed", "unknown"]


def record_result(plan: Plan, intent: Intent, status: Status, reply_summary: str | None = None) -> None:
    """`reply_summary` is our conclusion about a reply, never the person's words."""
    plan.steps.append(Result(intent, status, reply_summary))


@dataclass(frozen=True)
class Result(Step):
    intent: Intent
    status: Status
    reply_summary: str | None

    @classmethod
    def write(cls, steps: Sequence[Self]) -> None:
        sections = Section.objects.filter(intent__in=[step.intent for step in steps], message__in_reply_to=None)
        last_said = {intent: said for intent, *said in sections.values_list("intent", "wording", "message__channel")}
        Fact.objects.bulk_create([step._as_fact(*last_said.get(step.intent.pk, (None, ""))) for step in steps])

    def _as_fact(self, wording: str | None, channel: str) -> Fact:
        intent, item = self.intent, self.intent.subject
        content = {
            "outreach_id": intent.pk,
            "concern_id": intent.concern_id,
            "kind": intent.kind,
            "target_person_id": intent.recipient_id,
            "topic": intent.concern.topic if intent.concern else intent.reason,
            "authorization_level": f"L{intent.authorization_level}",
            "escalation_round": intent.escalation_round,
            "message_sent": wording if self.status != "failed" else None,
            "channel": channel or intent.recipient.preferred_channel,
            "status": self.status,
            "reply_summary": self.reply_summary,
            "resolved": self.status == "resolved",
        }
        return new_fact(
            Fact.Type.OUTREACH_RESULT, "outreach_engine", content, intent.recipient_id, item.pk if item else None
        )
