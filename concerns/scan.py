"""The periodic look at all open work. No event marks a due date passing, or a person going quiet.

When nothing is new it takes the same few queries, however large the company.
"""

from datetime import datetime
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from concerns import silence
from concerns.core import has_news, notice, with_record
from concerns.detectors import cutoffs, may_be_due
from concerns.lifecycle import open_concerns
from connectors.prepared import streamed
from facts.log import write_fact
from facts.models import Fact, Source, WorkItem
from people.models import Person, Policy
from people.worktime import Timetable


def scan() -> int:
    """Write a fact for each matter that has come to need attention, for the core to act on. Returns how many."""
    policy, now = Policy.current(), timezone.now()
    timetable = Timetable(policy)
    return _scan_items(policy, timetable, now) + (_scan_people(policy, timetable, now) if policy.notice_silence else 0)


def _scan_items(policy: Policy, timetable: Timetable, now: datetime) -> int:
    found = 0
    for item_id in _items_with_news(policy, timetable, now):
        item = WorkItem.objects.select_related("owner", "origin").get(pk=item_id)
        if signal := notice(item, policy, timetable.calendar):
            content = {"topic": signal.topic, "late_since": signal.late_since}
            write_fact(Fact.Type.SCHEDULE_TRIGGER, source="scan", item=item, person=item.owner, content=content)
            found += 1
    return found


@streamed
def _candidates(*limits: Any) -> QuerySet[WorkItem]:
    due = WorkItem.objects.filter(may_be_due(*limits), state=WorkItem.State.OPEN)
    return with_record(due.exclude(Exists(open_concerns().filter(item=OuterRef("pk"))))).order_by()


def _items_with_news(policy: Policy, timetable: Timetable, now: datetime) -> list[str]:
    sources, ids = Source.objects.in_bulk(), []
    for item in _candidates(*cutoffs(policy, now)):
        if item.origin_id:
            item.origin = sources.get(item.origin_id) or item.origin
        if has_news(item, policy, timetable.of(item.owner_id), now):
            ids.append(item.pk)
    return sorted(ids)


def _scan_people(policy: Policy, timetable: Timetable, now: datetime) -> int:
    found = 0
    for person_id, since in silence.silences(policy, timetable.of, now).items():
        # Silence is counted in working time, so outside it there is nothing new to find.
        if isinstance(since, datetime) and timetable.of(person_id).next_working(now) == now:
            person = Person.objects.get(pk=person_id)
            matter = {"kind": WorkItem.Kind.SILENCE, "owner": person, "title": "silence"}
            item, _ = WorkItem.objects.get_or_create(pk=silence.matter_id(person), defaults=matter)
            # Each new silence is a new state of the matter, which earlier answers do not settle.
            same = WorkItem.objects.filter(pk=item.pk)
            same.exclude(waiting_since=since).update(waiting_since=since, revision=F("revision") + 1)
            if notice(same.get(), policy, timetable.calendar):
                write_fact(
                    Fact.Type.ABSENCE_DETECTION, source="scan", item=item, person=person, content={"since": since}
                )
                found += 1
    return found
