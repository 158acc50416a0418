"""What Qinghai holds about the person who is logged in, for their page and their download."""

from typing import Any

from django.db.models import F, Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from concerns.models import Concern, Intent
from concerns.reasons import Reason
from console import roles
from console.open_work import described, open_work_of
from console.person_layers import record_of
from facts.models import Fact
from outreach.models import Message, Section
from people.models import Person
from skills.schedules import keeping

DELIVERED = (Message.Status.SENT, Message.Status.UNKNOWN)


def own_record(person: Person) -> dict[str, dict[str, Any]]:
    """Without the managers' notes even for an admin, who can read them elsewhere."""
    return record_of(person, with_notes=False, with_ids=True)


def contacts(request: HttpRequest, person: Person) -> QuerySet[Message]:
    received = roles.visible_messages(request).filter(recipient=person, status__in=DELIVERED).select_related("sender")
    return received.prefetch_related(Prefetch("sections", Section.objects.select_related("intent"))).order_by("-pk")


def others_told(request: HttpRequest, person: Person) -> QuerySet[Intent]:
    about_them = Q(about=person) | Q(concern__in=Concern.objects.filter(owner=person))
    told = Intent.objects.filter(about_them, status=Intent.Status.SENT, concern__in=roles.visible_concerns(request))
    return told.exclude(recipient=person).select_related("recipient", "concern__item").order_by("-sent_at", "-pk")


def words(request: HttpRequest, person: Person) -> QuerySet[Fact]:
    return roles.visible_facts(request).filter(person=person, fact_type=Fact.Type.MESSAGE).order_by("-pk")


def silence_checks(person: Person) -> QuerySet[Intent]:
    """Only for the person themselves."""
    return person.intents.filter(reason=Reason.SILENCE).order_by("-pk")


def everything(request: HttpRequest, person: Person) -> dict[str, Any]:
    visible = roles.visible_concerns(request)
    matters = visible.filter(owner=person)
    activity = roles.visible_facts(request).filter(person=person, fact_type=Fact.Type.ACTIVITY)
    answers = person.answers.filter(concern__in=visible)
    return {
        "downloaded_at": timezone.now(),
        "person": own_record(person),
        # What an event holds can be a manager's doing, and what the person said is in the record above.
        "record_changes": list(person.events.order_by("pk").values("kind", "source", "occurred_at")),
        "leave": list(person.leaves.values("starts_at", "ends_at")),
        "open_work": described(open_work_of(person)),
        "activity": list(activity.values("occurred_at", "source", "item")),
        "concerns": list(matters.values("item", "item__title", "topic", "state", "reason", "opened_at", "closed_at")),
        "contacts": [_contact(message) for message in contacts(request, person)],
        "answers": list(answers.values("given_at", "concern__item", "meaning", "until", "is_retracted")),
        "words": [{"at": fact.occurred_at, "text": fact.content.get("text")} for fact in words(request, person)],
        "skill_runs": list(person.runs.values("created_at", "skill", "shortcut", "args", "status", "result")),
        "memories": list(person.memories.values("created_at", "text")),
        "schedules": [each.summary for each in keeping.in_force(person)],
        "silence_checks": list(
            silence_checks(person).values(
                "reason", opened_at=F("created_at"), closed_at=F("sent_at"), state=F("status")
            )
        ),
        "others_told": [
            {
                "at": intent.sent_at,
                "who": str(intent.recipient),
                "item": intent.subject and intent.subject.pk,
                **_why(intent),
            }
            for intent in others_told(request, person)
        ],
    }


def _contact(message: Message) -> dict[str, Any]:
    return {
        "at": message.left_at,
        "channel": message.channel,
        "status": message.status,
        "is_reply": message.lane == Message.Lane.REPLY and not message.sender,
        "passed_on_for": message.sender and str(message.sender),
        "text": message.text,
        "matters": [{"title": section.title, **_why(section.intent)} for section in message.sections.all()],
    }


def _why(intent: Intent) -> dict[str, str]:
    return {"kind": intent.kind, "reason": intent.reason, "why": intent.get_reason_display()}
