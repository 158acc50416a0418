"""The periodic look at all open work. No event marks a due date passing, or a person going quiet.

When nothing is new it takes the same few queries, however large the company.
"""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from concerns import detectors
from concerns.core import judge_unwatched, notice
from concerns.danger import load_work
from concerns.detectors import Signal, silence
from concerns.foresight import look_ahead
from concerns.intents import give_notice
from concerns.models import Intent
from concerns.past import Past, unwatched
from concerns.reasons import Reason
from concerns.sources import Sources
from concerns.steps import Plan, write
from facts.log import new_fact, store_facts
from facts.models import Fact, WorkItem
from people.models import Person, Policy
from people.worktime import Timetable
from stages.nudges import nudge

# So that the workers start on the first while the rest are written, and nobody waits long for SQLite's lock.
WRITTEN_AT_ONCE = 250
ASKED = (*Intent.UNSENT, Intent.Status.SENT, Intent.Status.UNREACHABLE)


def scan(people: QuerySet[Person] | None = None) -> int:
    """Write a fact for each matter that has come to need attention. Returns how many. `people` narrows it to theirs."""
    policy, now = Policy.current(), timezone.now()
    timetable = Timetable(policy)
    if policy.notice_danger and people is None:
        # First, because the priority that it lends decides what is worth asking about.
        look_ahead(policy, timetable, now)
    found = _scan_items(people, policy, timetable, now)
    return found + (_scan_people(people, policy, timetable, now) if policy.notice_silence else 0)


def _scan_items(people: QuerySet[Person] | None, policy: Policy, timetable: Timetable, now: datetime) -> int:
    candidates = unwatched(WorkItem.objects.filter(detectors.candidates(policy, now))).defer("note", "depends_on")
    if people is not None:
        candidates = candidates.filter(owner__in=people)
    sources, plan, facts = Sources.load(), Plan(now), []
    for item in candidates.order_by().iterator():
        verdict = judge_unwatched(item, policy, timetable.of(item.owner_id), sources, now)
        if signal := notice(item, Past.of(item), verdict, sources, plan):
            content = {"topic": signal.topic, "late_since": signal.late_since}
            facts.append(new_fact(Fact.Type.SCHEDULE_TRIGGER, "scan", content, item.owner_id, item.pk))
    # By owner, so that one person's matters reach the gate together.
    facts.sort(key=lambda fact: (fact.person_id, fact.item_id))
    for start in range(0, len(facts), WRITTEN_AT_ONCE):
        store_facts(facts[start : start + WRITTEN_AT_ONCE])
    write(plan)
    return len(facts)


def _scan_people(people: QuerySet[Person] | None, policy: Policy, timetable: Timetable, now: datetime) -> int:
    def silent(among: QuerySet[Person]) -> dict[str, Signal]:
        verdicts = silence.silences(among, policy, timetable.of, now, ASKED)
        # Silence is counted in working time, so outside it there is nothing new to find.
        signals = {person: each for person, each in verdicts.items() if isinstance(each, Signal)}
        return {person: each for person, each in signals.items() if timetable.of(person).next_working(now) == now}

    candidates = silence.candidates(policy, now)
    if not (found := silent(candidates if people is None else candidates.filter(pk__in=people))):
        return 0
    with transaction.atomic():
        suspects = Person.objects.filter(pk__in=found)
        locked = {each.pk: each for each in suspects.select_for_update(no_key=True).order_by("pk")}
        # Another scan may have asked them meanwhile.
        plan, found = Plan(now), silent(suspects)
        for person, signal in found.items():
            plan.add(new_fact(Fact.Type.ABSENCE_DETECTION, "scan", {"since": signal.late_since}, person))
            give_notice(plan, Intent.Kind.ASK, locked[person], Reason.SILENCE)
        write(plan)
        nudge()
    return len(found)


def next_news() -> datetime | None:
    """The first moment at which a scan could find something, if nothing happens meanwhile. It reads all open work."""
    policy, now, sources = Policy.current(), timezone.now(), Sources.load()
    if sources.by_id:
        # A source goes stale, and comes back, in its own time.
        return now
    timetable, moments = Timetable(policy), []
    if policy.notice_danger and load_work(policy, timetable.of).items:
        # Danger comes with the passing of any date along a chain of work, followed up already or not.
        return now
    for item in unwatched(WorkItem.objects.filter(state=WorkItem.State.OPEN)):
        verdict = judge_unwatched(item, policy, timetable.of(item.owner_id), sources, now)
        moments.append(None if isinstance(verdict, Signal) else verdict.until)
    active = Person.objects.filter(pk__in=Fact.objects.filter(fact_type=Fact.Type.ACTIVITY).values("person"))
    for person, verdict in silence.silences(active, policy, timetable.of, now, ASKED).items():
        moments.append(timetable.of(person).next_working(now) if isinstance(verdict, Signal) else verdict.until)
    return min(filter(None, moments), default=None)
