"""Removing text that is older than the settings allow. Whatever is still in use stays, however old."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from concerns.lifecycle import open_concerns
from console.retention import scrubbing
from console.retention.scrubbing import REMOVED
from facts.models import Fact, InboxEntry
from facts.models.awareness import MeetingNote
from outreach.models import Answer, Message, Section
from skills.models import Request, Run
from skills.models.schedules import Schedule

# On SQLite a transaction holds up every other writer, so each is kept short.
BATCH = 300
LONGEST_DAYS = 100 * 365


def remove_expired() -> dict[str, int]:
    """Returns how many rows of each kind lost their text."""
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    counts = {}
    if days := settings.QINGHAI_KEEP_EVENTS_DAYS:
        events = _read_facts(Fact.Type.EVENT, _ago(days)).exclude(content={})
        counts["raw events"] = _in_batches(events, scrubbing.scrub_events)
    if days := settings.QINGHAI_KEEP_TEXT_DAYS:
        counts |= _remove_text(_ago(days))
    return counts


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=min(days, LONGEST_DAYS))


def _remove_text(before: datetime) -> dict[str, int]:
    results = _read_facts(Fact.Type.OUTREACH_RESULT, before).exclude(content__has_key="is_scrubbed")
    answers = Answer.objects.filter(recorded_at__lt=before).exclude(phrase="").exclude(concern__in=open_concerns())
    notes = MeetingNote.objects.filter(held_at__lt=before, status=MeetingNote.Status.FAILED)
    schedules = Schedule.objects.filter(due_at=None, created_at__lt=before).exclude(last_at__gte=before)
    return {
        "messages received": _in_batches(_typed(before), scrubbing.scrub_typed),
        "messages sent": _in_batches(_messages(before), scrubbing.scrub_messages),
        "answers": _in_batches(answers, scrubbing.scrub_answers),
        "results": _in_batches(results.exclude(item__in=open_concerns().values("item")), scrubbing.scrub_results),
        "requests": _in_batches(_requests(before), scrubbing.scrub_requests),
        "ended schedules": schedules.exclude(text=REMOVED).update(text=REMOVED),
        "unread meeting notes": notes.exclude(text__in=["", REMOVED]).update(text=REMOVED),
    }


def _read_facts(fact_type: Fact.Type, before: datetime) -> QuerySet[Fact]:
    """One that we have given up on counts as read, or its text would stay for good."""
    waiting = InboxEntry.objects.filter(due_at__isnull=False).values("fact")
    return Fact.objects.filter(fact_type=fact_type, recorded_at__lt=before).exclude(pk__in=waiting)


def _typed(before: datetime) -> QuerySet[Fact]:
    on_open_matters = Answer.objects.filter(concern__in=open_concerns(), fact__isnull=False).values("fact")
    being_answered = Message.objects.filter(status__in=Message.IN_FLIGHT, in_reply_to__isnull=False)
    return (
        _read_facts(Fact.Type.MESSAGE, before)
        .exclude(content__text=REMOVED, content__has_key="text")
        .exclude(pk__in=on_open_matters)
        .exclude(pk__in=being_answered.values("in_reply_to"))
        .exclude(pk__in=Request.objects.exclude(status=Request.Status.ENDED).values("fact"))
        # Of a stranger we hold only the id, by which an admin adds them.
        .exclude(person=None)
    )


def _messages(before: datetime) -> QuerySet[Message]:
    return (
        Message.objects.filter(created_at__lt=before)
        .exclude(text=REMOVED)
        .exclude(status__in=Message.IN_FLIGHT)
        .exclude(pk__in=Section.objects.filter(intent__concern__in=open_concerns()).values("message"))
    )


def _requests(before: datetime) -> QuerySet[Request]:
    ended = Request.objects.filter(created_at__lt=before, status=Request.Status.ENDED).exclude(text=REMOVED)
    return ended.exclude(pk__in=Run.objects.filter(status__in=Run.UNFINISHED).values("request"))


def _in_batches(rows: QuerySet[Any], scrub: Callable[[QuerySet[Any]], None]) -> int:
    ids = list(rows.values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            scrub(rows.model.objects.filter(pk__in=ids[start : start + BATCH]))
    return len(ids)
