"""Making a schedule's request when its time has come."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from facts.models import Fact
from outreach import chat
from people.models import Policy
from people.speaking import as_for
from people.worktime import WorkingTime
from skills.models.schedules import Schedule
from skills.requests import start_request
from skills.schedules import keeping

Outcome = Schedule.Outcome

# Any later, and it would come at an hour that nobody chose.
GRACE = timedelta(hours=1)


@transaction.atomic
def fire(schedule_id: int) -> None:
    """Safe to call at any time, and from many workers: each occurrence is handled once."""
    schedule = Schedule.objects.select_for_update(no_key=True).filter(pk=schedule_id, ending="").first()
    if schedule is None:
        # Erasing a person deletes their schedules outright.
        keeping.remove_entry(schedule_id)
        return
    if schedule.person.has_left:
        keeping.end(schedule, Schedule.Ending.LEFT)
        return
    now, hours = timezone.now(), keeping.hours_of(schedule.person)
    occurrence = schedule.rhythm.latest(now, hours)
    if occurrence and occurrence > schedule.created_at and (fact := _claim(schedule, occurrence, hours)):
        with as_for(schedule.person):
            schedule.last_at, schedule.last_outcome = occurrence, _handle(schedule, fact, occurrence, hours)
        schedule.save(update_fields=["last_at", "last_outcome"])
    keeping.wind_up(schedule, now, hours)


def _claim(schedule: Schedule, occurrence: datetime, hours: WorkingTime) -> Fact | None:
    """By the day and not the moment, so that an owner who moves to another zone does not get that day's twice."""
    fact, is_new = Fact.objects.get_or_create(
        key=f"schedule:{schedule.pk}:{hours.day_of(occurrence)}",
        defaults={
            "fact_type": Fact.Type.SCHEDULE_DUE,
            "source": "schedule",
            "person": schedule.person,
            # HR can read this fact, so the words stay in the schedule.
            "content": {"schedule": schedule.pk},
            "occurred_at": timezone.now(),
        },
    )
    return fact if is_new else None


def _handle(schedule: Schedule, fact: Fact, occurrence: datetime, hours: WorkingTime) -> Outcome:
    if not schedule.person.skill_role and schedule.last_outcome == Outcome.NO_ROLE:
        # Without a role they cannot cancel it from the chat, so a refusal each time would never end.
        return Outcome.NO_ROLE
    if schedule.rhythm.skips(occurrence, hours):
        return Outcome.DAY_OFF
    if timezone.now() - occurrence > GRACE:
        return Outcome.MISSED
    if Policy.current().mode == Policy.Mode.PAUSED:
        return Outcome.PAUSED
    if not schedule.person.skill_role:
        message = _("You may no longer use skills, so I am skipping “%(request)s” until you may again.")
        chat.say(fact, message % {"request": schedule.text})
        return Outcome.NO_ROLE
    start_request(fact, schedule.text, is_scheduled=True)
    return Outcome.STARTED
