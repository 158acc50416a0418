from django.conf import settings
from django.utils import dateformat, timezone
from django.utils.translation import gettext as _

from people.worktime import WorkingTime
from skills.builtin.schedule.rules import planned
from skills.models import Run
from skills.models.schedules import Schedule
from skills.schedules import keeping
from skills.schedules.rhythm import Kind

__all__ = ["cancel_schedule", "create_schedule", "list_schedules", "schedule_for_group", "set_reminder"]


def create_schedule(run: Run, text: str) -> str:
    """Have a request made at a set time, or again and again. The time comes first in `text`."""
    return _set_up(run)


def set_reminder(run: Run, text: str) -> str:
    """Remind the person of something. `text` is the time, and then what of."""
    return _set_up(run)


def schedule_for_group(run: Run, text: str) -> str:
    """Post a reminder or a command's result, at set times, to the group in which this was asked."""
    return _set_up(run)


def _set_up(run: Run) -> str:
    schedule, is_new = keeping.create(run.person, *planned(run))
    lines = [
        _("The schedule is set up.") if is_new else _("You have this schedule already."),
        _described(schedule, keeping.hours_of(run.person)),
    ]
    if schedule.kind == Kind.DAILY and not schedule.skips_days_off:
        lines.append(_("It runs on days off too. For working days only, say “every working day” instead."))
    return "\n".join([*lines, _("To cancel it: /unschedule %(id)d") % {"id": schedule.pk}])


def list_schedules(run: Run) -> str:
    """List the person's own schedules."""
    hours = keeping.hours_of(run.person)
    if listed := [_described(schedule, hours) for schedule in keeping.in_force(run.person)]:
        return "\n\n".join([*listed, _("To cancel one, send /unschedule and its number.")])
    return _("You have no schedules.")


def cancel_schedule(run: Run, which: str) -> str:
    """Cancel a schedule, given its number or a few words of its request."""
    schedule = keeping.find(run.person, which)
    keeping.end(schedule, Schedule.Ending.CANCELLED)
    return _("Cancelled: %(schedule)s") % {"schedule": schedule.summary}


def _described(schedule: Schedule, hours: WorkingTime) -> str:
    lines = [schedule.summary]
    if coming := schedule.rhythm.next_run(timezone.now(), hours):
        moment = dateformat.format(coming.astimezone(hours.zone), "Y-m-d l H:i")
        zone = "" if hours.zone.key == settings.TIME_ZONE else f" ({hours.zone.key})"
        lines.append(_("Next run: %(when)s") % {"when": moment + zone})
    if schedule.last_outcome not in ("", Schedule.Outcome.STARTED):
        lines.append(_("Last time: %(outcome)s") % {"outcome": schedule.get_last_outcome_display()})
    return "\n".join(lines)
