"""Writing the results of outreach back to the Fact log."""

from typing import Literal

from django.db.models import QuerySet

from concerns.models import Intent
from connectors.prepared import prepared
from facts.log import write_fact
from facts.models import Fact
from outreach.models import Section

Status = Literal["sent", "replied", "timeout", "escalated", "resolved", "failed", "unknown"]


@prepared
def _last_said(intent_id: int) -> QuerySet[Section, tuple[str, str]]:
    sections = Section.objects.filter(intent=intent_id, message__in_reply_to=None)
    return sections.order_by("-pk").values_list("wording", "message__channel")[:1]


def write_result(intent: Intent, status: Status, reply_summary: str | None = None) -> None:
    """`reply_summary` is our conclusion about a reply, never the person's words."""
    wording, channel = next(iter(_last_said(intent.pk)), (None, ""))
    content = {
        "outreach_id": intent.pk,
        "concern_id": intent.concern_id,
        "kind": intent.kind,
        "target_person_id": intent.recipient_id,
        "topic": intent.concern.topic,
        "authorization_level": f"L{intent.authorization_level}",
        "escalation_round": intent.escalation_round,
        "message_sent": wording if status != "failed" else None,
        "channel": channel or intent.recipient.preferred_channel,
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
