"""Setting schedules up and ending them. The row's due time is a schedule's only timer."""

import re
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Person, Policy
from people.worktime import WorkingTime, working_time
from skills.kit import SkillError
from skills.models.schedules import Schedule
from skills.schedules import phrases
from skills.schedules.rhythm import Kind, Rhythm
from skills.schedules.words import folded

TASK = "skills.run_schedule"
MOST_FOR_ONE_PERSON = 20
LONGEST_REQUEST = 1000
SATURDAY = 5


def in_force(person: Person) -> QuerySet[Schedule]:
    return person.schedules.filter(ending="")


def hours_of(person: Person) -> WorkingTime:
    return working_time(person, Policy.current())


def coming(person: Person) -> list[tuple[Schedule, datetime | None]]:
    """Their schedules, each with its next run."""
    schedules = list(in_force(person))
    hours = hours_of(person) if schedules else WorkingTime()
    return [(each, each.rhythm.next_run(timezone.now(), hours)) for each in schedules]


def find(person: Person, which: str) -> Schedule:
    """One of their own, by its number or by words that only it has."""
    theirs, words = list(in_force(person)), _squeezed(which)
    if numbered := re.fullmatch(r"(?:#|编号)?([0-9]{1,18})号?", words):
        found = [each for each in theirs if each.pk == int(numbered[1])]
    else:
        found = [each for each in theirs if words and words in _squeezed(f"{each.rhythm}{each.text}")]
    if len(found) == 1:
        return found[0]
    if not theirs:
        raise SkillError(_("You have no schedules."))
    question = _("Which one? Send /unschedule and its number.")
    raise SkillError("\n".join([question, *(each.summary for each in found or theirs)]))


def plan(person: Person, text: str, said_at: datetime) -> tuple[Rhythm, str]:
    """What the words would set up. "Tomorrow" counts from when they were said, however late they are confirmed."""
    if len(text) > LONGEST_REQUEST:
        raise SkillError(_("A scheduled request may have %(n)d characters at most.") % {"n": LONGEST_REQUEST})
    hours = hours_of(person)
    rhythm, request = phrases.read(text, said_at, hours)
    if rhythm.only_on and rhythm.next_run(timezone.now(), hours) is None:
        raise SkillError(_("That time has passed meanwhile. Which day and time?"))
    only_weekends = rhythm.kind == Kind.WEEKLY and min(rhythm.days) >= SATURDAY
    if rhythm.skips_days_off and only_weekends and hours.calendar.kind != Policy.Calendar.EVERY_DAY:
        raise SkillError(_("Weekends are days off, so it would hardly ever run. Leave out the part about skipping."))
    return rhythm, request


@transaction.atomic
def create(person: Person, rhythm: Rhythm, text: str, group: str = "") -> tuple[Schedule, bool]:
    """Also says whether it is new: asking twice for the same thing must not bring it twice."""
    Person.objects.select_for_update(no_key=True).get(pk=person.pk)
    others = list(in_force(person))
    if same := next((each for each in others if (each.rhythm, each.text, each.group) == (rhythm, text, group)), None):
        return same, False
    if len(others) >= MOST_FOR_ONE_PERSON:
        message = _("You have %(n)d schedules, which is the limit. Cancel one first: /schedules lists them.")
        raise SkillError(message % {"n": len(others)})
    schedule = Schedule.objects.create(person=person, text=text, group=group, **vars(rhythm))
    wind_up(schedule, schedule.created_at, hours_of(person))
    return schedule, True


def wind_up(schedule: Schedule, now: datetime, hours: WorkingTime) -> None:
    """Set its timer for the next time, in the zone that its owner has today."""
    schedule.due_at = next(schedule.rhythm.after(now, hours), None)
    if schedule.due_at is None:
        end(schedule, Schedule.Ending.OVER)
        return
    schedule.save(update_fields=["due_at"])


def end(schedule: Schedule, ending: Schedule.Ending) -> None:
    Schedule.objects.filter(pk=schedule.pk, ending="").update(ending=ending, due_at=None)


def _squeezed(text: str) -> str:
    return "".join(folded(text).split())
