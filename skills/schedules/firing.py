"""Making a schedule's request when its time has come."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from facts.models import Fact
from outreach import chat
from people.models import Person, Policy
from people.models.layers import Channel
from people.speaking import as_for
from people.times import when
from people.worktime import WorkingTime
from skills import library
from skills.commands import reading
from skills.models.schedules import Schedule
from skills.requests import save, start_request
from skills.schedules import keeping, reminders
from skills.schedules.obstacles import obstacle_to

Outcome = Schedule.Outcome

# Any later, and it would come at an hour that nobody chose.
GRACE = timedelta(hours=1)
LISTS = ("my_agenda", "my_work", "team_stuck", "list_risks", "show_project")


@transaction.atomic
def fire(schedule_id: int) -> None:
    """Safe to call at any time, and from many workers: each occurrence is handled once."""
    schedule = Schedule.objects.select_for_update(no_key=True).filter(pk=schedule_id, ending="").first()
    if schedule is None:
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
            # The answer goes by this channel, and groups are Feishu's.
            "source": Channel.FEISHU if schedule.group else "schedule",
            "person": schedule.person,
            # HR can read this fact, so the words stay in the schedule.
            "content": {"schedule": schedule.pk} | ({"group": schedule.group} if schedule.group else {}),
            "occurred_at": timezone.now(),
        },
    )
    return fact if is_new else None


def _handle(schedule: Schedule, fact: Fact, occurrence: datetime, hours: WorkingTime) -> Outcome:
    obstacle = obstacle_to(schedule.text, schedule.person)
    if obstacle and schedule.last_outcome == Outcome.REFUSED:
        # They have been told, and a refusal each time would never end.
        return Outcome.REFUSED
    if schedule.rhythm.skips(occurrence, hours):
        return Outcome.DAY_OFF
    is_late = timezone.now() - occurrence > GRACE
    if is_late or Policy.current().mode == Policy.Mode.PAUSED:
        if schedule.only_on:
            _own_up(schedule, fact, occurrence)
        return Outcome.MISSED if is_late else Outcome.PAUSED
    if obstacle:
        message = _("I am skipping your schedule %(schedule)s, and will not say so each time. %(why)s")
        chat.say(fact, message % {"schedule": schedule.summary, "why": obstacle})
        return Outcome.REFUSED
    _carry_out(schedule, fact)
    return Outcome.STARTED


def _carry_out(schedule: Schedule, fact: Fact) -> None:
    person, subject = schedule.person, reminders.subject_of(schedule.text)
    if subject is None:
        request = start_request(fact, schedule.text, is_scheduled=True)
        if schedule.group and not reading.SLASH.fullmatch(schedule.text):
            request.refresh_from_db()
            command = reading.understood(schedule.text, person)
            save(request, command=command, is_private=command is None)
    elif schedule.group:
        text = _("A reminder from %(name)s: %(subject)s") % {"name": person, "subject": subject}
        chat.say(fact, text, group=schedule.group)
    elif _asks_for_a_list(subject, person):
        start_request(fact, subject, is_scheduled=True)
    elif subject:
        chat.say(fact, _("A reminder: %(subject)s") % {"subject": subject})
    else:
        chat.say(fact, _("You asked me to remind you at this time."))


def _asks_for_a_list(subject: str, person: Person) -> bool:
    """提醒我今天有什么会 wants the meetings, and not those words back."""
    command = reading.understood(subject, person)
    skill = library.named(command["skill"]) if command and command["shortcut"] in LISTS else None
    return skill is not None and library.may_use(person, skill)


def _own_up(schedule: Schedule, fact: Fact, occurrence: datetime) -> None:
    """A single time has no next run, and leaves their list, so they would never learn that it did not happen."""
    # An answer to something that old waits for their working hours.
    Fact.objects.filter(pk=fact.pk).update(occurred_at=occurrence)
    message = _(
        "I was stopped or paused at %(when)s, so I have not done “%(request)s”. Ask again if you still want it."
    )
    chat.say(fact, message % {"when": when(occurrence, schedule.person), "request": schedule.text})
