"""The periodic look at all open work. No event marks a due date passing, or a person going quiet.

When nothing is new it takes the same few queries, however large the company.
"""

from datetime import datetime

from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from concerns import silence
from concerns.core import has_news, notice, with_record
from concerns.detectors import may_be_due
from concerns.lifecycle import open_concerns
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


def _items_with_news(policy: Policy, timetable: Timetable, now: datetime) -> list[str]:
    candidates = WorkItem.objects.filter(may_be_due(policy, now), state=WorkItem.State.OPEN).exclude(
        Exists(open_concerns().filter(item=OuterRef("pk")))
    )
    sources, ids = Source.objects.in_bulk(), []
    for item in with_record(candidates).order_by().iterator():
        if item.origin_id:
            item.origin = sources.get(item.origin_id) or item.origin
        if has_news(item, policy, timetable.of(item.owner_id), now):
            ids.append(item.pk)
    return sorted(ids)


def _scan_people(policy: Policy, timetable: Timetable, now: datetime) -> int:
    found = 0
    for person_id, since in silence.silences(silence.possibly_silent(policy, now), policy, timetable.of, now).items():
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
