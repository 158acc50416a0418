"""Making each person's brief at their time, of what is new to them (B2)."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from concerns.intents import drop, give_notice
from concerns.models import Intent
from concerns.reasons import Reason
from concerns.sources import Sources
from concerns.steps import Plan
from outreach.brief.entries import Entry, load_entries
from outreach.gate.checking import MOST_MATTERS
from outreach.models import Message
from outreach.policy import is_draft_for
from outreach.snapshot import deciding
from people.brief_time import Round, brief_clock, rounds
from people.company import Company, grouped, load_company
from people.models import BriefTimer, Person, Policy
from people.worktime import DAY


def reset_timers(people: QuerySet[Person] | None) -> None:
    """Their hours, their leave, their own choice or the policy may have changed. None is the whole company."""
    timers, now = BriefTimer.objects.all(), timezone.now()
    if Policy.current().brief_at is None:
        timers.exclude(due_at=None).update(due_at=None)
        return
    timers = timers if people is None else timers.filter(person_id__in=people.values("pk"))
    timers.filter(Q(due_at=None) | Q(due_at__gt=now)).update(due_at=now, since=now)
    new = Person.objects.exclude(pk__in=BriefTimer.objects.values("person_id")).filter(status=Person.Status.ACTIVE)
    added = [BriefTimer(person_id=pk, due_at=now, since=now) for pk in new.values_list("pk", flat=True)]
    BriefTimer.objects.bulk_create(added, ignore_conflicts=True)


def prepare_briefs(claimed: list[BriefTimer]) -> None:
    company = load_company(each.person_id for each in claimed)
    coming = {each.person_id: _next_round(each, company) for each in claimed}
    due = {pk: each for pk, each in coming.items() if each and each.at <= company.now}
    reports = Intent.objects.filter(kind=Intent.Kind.REPORT, status=Intent.Status.WAITING, recipient__in=due)
    reported = grouped(reports.values_list("recipient", "concern__item"))
    # It reads much, so before the lock. Each entry is checked again at the gate.
    readers = [company.people[pk] for pk in due]
    entries = load_entries(readers, company, {pk: set(each) for pk, each in reported.items()}) if due else {}
    news = _news(entries, reported, company)
    with transaction.atomic():
        timers = list(BriefTimer.objects.select_for_update().filter(person_id__in=coming).order_by("pk"))
        with deciding(intents=reports) as snapshot:
            waiting = [each for each in snapshot.intents if each.kind == Intent.Kind.REPORT]
            theirs = grouped((each.recipient_id, each) for each in waiting if each.status == Intent.Status.WAITING)
            for timer in timers:
                if (today := due.get(timer.person_id)) and timer.last_day != today.day:
                    timer.last_day, reader = today.day, company.people[timer.person_id]
                    pk = reader.pk
                    _list(snapshot.plan, reader, today, news[pk], len(entries[pk]), theirs.get(pk, []))
        _wind(timers, claimed[0].due_at, company)


def _next_round(timer: BriefTimer, company: Company) -> Round | None:
    person = company.people.get(timer.person_id)
    if not (clock := person and brief_clock(person, company.policy)):
        return None
    ahead = rounds(clock, company.hours(person), max(timer.since, company.now - DAY))
    return next(
        (each for each in ahead if company.now < each.until and each.day > (timer.last_day or each.day - DAY)), None
    )


def _wind(timers: list[BriefTimer], claimed_until: datetime | None, company: Company) -> None:
    for timer in timers:
        # One that was reset meanwhile is looked at again.
        if timer.due_at == claimed_until:
            timer.due_at = (coming := _next_round(timer, company)) and coming.at
    BriefTimer.objects.bulk_create(
        timers, update_conflicts=True, update_fields=["due_at", "last_day"], unique_fields=["id"]
    )


def _news(entries: dict[str, list[Entry]], reported: dict[str, list[str]], company: Company) -> dict[str, list[Entry]]:
    """Nothing on the word of a source that is failing: it would take the place of what can be said."""
    if not entries:
        return {}
    marks, sources = _last_marks(entries, company), Sources.load()
    return {
        reader: [
            each
            for each in theirs
            if not sources.is_failing(each.item)
            and (
                each.mark(company.people[reader]) != marks.get((reader, each.item.pk))
                or each.item.pk in reported.get(reader, ())
            )
        ][:MOST_MATTERS]
        for reader, theirs in entries.items()
    }


def _last_marks(readers: Collection[str], company: Company) -> dict[tuple[str, str], str]:
    """How each open item stood when each reader last had it in a brief. Drafts count only until they go live."""
    drafted = [pk for pk in readers if is_draft_for(company.people[pk], company)]
    told = Q(sections__message__status__in=(Message.Status.SENT, Message.Status.UNKNOWN))
    told |= Q(sections__message__status=Message.Status.DRAFT, recipient__in=drafted)
    listed = Intent.objects.filter(told, kind=Intent.Kind.BRIEF, recipient__in=list(readers), item__state="open")
    return {
        (reader, item): content["mark"] for reader, item, content in listed.values_list("recipient", "item", "content")
    }


def _list(plan: Plan, reader: Person, today: Round, news: list[Entry], of: int, reports: list[Intent]) -> None:
    for entry in news:
        replaced = [each for each in reports if each.subject == entry.item]
        content = {
            "until": today.until.isoformat(),
            "of": of,
            "mark": entry.mark(reader),
            "reports": sorted({each.reason for each in replaced}),
        }
        about: dict[str, Any] = {"item": entry.item, "about": entry.item.owner, "content": content}
        about |= {"concern": entry.concern, "turn": entry.turn} if entry.turn else {}
        give_notice(plan, Intent.Kind.BRIEF, reader, Reason.MORNING_BRIEF, **about)
        drop(plan, replaced, Reason.LEFT_TO_THE_BRIEF)
