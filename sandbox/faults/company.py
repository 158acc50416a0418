"""The company of a trial: its people, how each behaves, and their matters."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum, auto
from itertools import cycle

MATTERS_EACH = 4
TEAM_SIZE = 8
# Both the merge window and the cooldown.
SPACING_SECONDS = 1
PROBER = "prober"


class Habit(StrEnum):
    DONE = auto()
    # Gives a new date, which leaves the concern open.
    LATER = auto()
    # Types a message, and presses once it is answered.
    TYPES = auto()
    # Answers only while the escalation is on its way to their lead.
    LAST_MOMENT = auto()
    SILENT = auto()
    # Is silent too, and takes one card a day.
    LIMITED = auto()
    # Lives where it is midnight.
    ASLEEP = auto()
    # Takes on the matters of the silent.
    LEAD = auto()


@dataclass(frozen=True)
class Member:
    id: str
    habit: Habit
    lead: str | None = None


@dataclass(frozen=True)
class Company:
    members: dict[str, Member]
    # By the matter's id, which is also its title.
    owners: dict[str, Member]


def company_with(matters: int, chance: random.Random) -> Company:
    habits = cycle(habit for habit in Habit if habit != Habit.LEAD)
    staff = [Member(f"p{n}", next(habits), f"lead{n // TEAM_SIZE}") for n in range(-(-matters // MATTERS_EACH))]
    leads = [Member(member.lead, Habit.LEAD) for member in staff if member.lead]
    owners = [staff[n // MATTERS_EACH] for n in range(matters)]
    chance.shuffle(owners)
    members = {member.id: member for member in [*leads, *staff]}
    return Company(members, {f"M{n}": owner for n, owner in enumerate(owners)})


def zone_where_it_is(hour: int) -> str:
    """The trial runs on the real clock, so it picks zones that keep the ends of the working day hours away."""
    # The sign in these names is the opposite of the usual one.
    return f"Etc/GMT{(datetime.now(UTC).hour - hour + 12) % 24 - 12:+d}"
