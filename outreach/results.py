"""Writing the results of outreach back to the Fact log."""

from typing import Literal

from concerns.models import Intent
from facts.log import write_fact
from facts.models import Fact

Status = Literal["sent", "replied", "timeout", "escalated", "resolved", "failed", "unknown"]


def write_result(intent: Intent, status: Status, reply_summary: str | None = None) -> None:
    """`reply_summary` is our conclusion about a reply, never the person's words."""
    section = intent.sections.filter(message__in_reply_to=None).select_related("message").last()
    content = {
        "outreach_id": intent.pk,
        "concern_id": intent.concern_id,
        "kind": intent.kind,
        "target_person_id": intent.recipient_id,
        "topic": intent.concern.topic,
        "authorization_level": f"L{intent.authorization_level}",
        "escalation_round": intent.escalation_round,
        "message_sent": section.wording if section and status != "failed" else None,
        "channel": (section and section.message.channel) or intent.recipient.preferred_channel,
        "status": status,
        "reply_summary": reply_summary,
        "resolved": status == "resolved",
    }
    write_fact(
        Fact.Type.OUTREACH_RESULT,
        source="outreach_engine",
        person=intent.recipient,
        item=intent.concern.item,
        content=content,
    )
