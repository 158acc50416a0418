"""B2: on a day with a brief, reports wait for the next one, which takes their place."""

from datetime import datetime, timedelta

from concerns.models import Intent
from outreach.gate.traffic import Passage
from outreach.snapshot import Snapshot
from people.brief_time import brief_clock, rounds
from people.models import Person

# Time for the brief to be made, before a report that waited for it is looked at again.
MARGIN = timedelta(minutes=5)


def left_to_the_brief(snapshot: Snapshot, reader: Person, cards: list[Passage]) -> datetime | None:
    """Until when their reports wait. None if they have had no brief today and none is to come."""
    company = snapshot.company
    if (clock := brief_clock(reader, company.policy)) is None:
        return None
    hours = company.hours(reader)
    today, coming = (
        hours.day_of(company.now),
        next(rounds(clock, hours, company.now - MARGIN + timedelta.resolution), None),
    )
    is_at_the_gate = any(
        (each.kind, each.recipient, each.status) == (Intent.Kind.BRIEF, reader, Intent.Status.WAITING)
        for each in snapshot.intents
    )
    has_had_one = any(
        each.kind == Intent.Kind.BRIEF and hours.day_of(each.left_at or company.now) == today for each in cards
    )
    return coming.at + MARGIN if coming and (coming.day <= today or is_at_the_gate or has_had_one) else None
