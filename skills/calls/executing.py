"""Running a call. It is marked as running first, so one that falls due again in that state was cut short."""

import logging
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.errors import MaybeTaken, ServiceError
from people.models import Policy
from people.speaking import as_for
from skills import hooks, progress, requests
from skills.calls import checking, confirmations, runs
from skills.catalog.actions import Action
from skills.catalog.skill import BrokenSkill, Skill
from skills.kit import OutcomeUnknown, Result, SkillError
from skills.machines import fleet
from skills.models import Run
from skills.running import calling
from skills.running.job import Job, Outcome

log = logging.getLogger(__name__)

Status = Run.Status

# After an outage nobody expects yesterday's command to run.
TOO_LATE = timedelta(minutes=10)


def attend_to(run: Run) -> None:
    with as_for(run.person):
        claimed_as = run.status
        if claimed_as == Status.QUEUED:
            _start(run)
            return
        with runs.locked(run):
            if run.status == claimed_as == Status.PROPOSED:
                expire(run)
            elif run.status == claimed_as == Status.RUNNING:
                runs.lose(run, _("I was interrupted while it ran."))


def expire(run: Run) -> None:
    """The card shows it, which spares them a message."""
    text = _("%(shortcut)s was not confirmed within 10 minutes, so I have not run it.") % {"shortcut": run.shortcut}
    runs.close(run, Status.EXPIRED, text)
    run.request.answer = text
    requests.end(run.request)


def _start(run: Run) -> None:
    try:
        _require_good_time(run)
        skill, action = checking.check_again(run)
        job = None if skill.runs_in_server else _job(run, skill, action)
    except (SkillError, BrokenSkill, ServiceError) as error:
        with runs.locked(run):
            if run.status == Status.QUEUED:
                runs.record(run, Outcome("failed", str(error)))
        return
    with runs.locked(run):
        if run.status != Status.QUEUED:
            return
        run.status, run.started_at = Status.RUNNING, timezone.now()
        run.save()
        confirmations.show_status(run)
        progress.update(run.request)
    told_to_stop = Run.objects.filter(pk=run.pk, is_told_to_stop=True)
    if job:
        outcome = fleet.execute(run.machine, job, run.key, lambda: told_to_stop.exists())
    else:
        outcome = _in_server(run, skill, action)
    with runs.locked(run):
        if run.status == Status.RUNNING:
            runs.record(run, outcome)


def _require_good_time(run: Run) -> None:
    if timezone.now() - (run.confirmed_at or run.created_at) > TOO_LATE:
        raise SkillError(
            _("I could not start %(shortcut)s in time, so I have not run it.") % {"shortcut": run.shortcut}
        )
    if Policy.current().mode == Policy.Mode.PAUSED:
        raise SkillError(_("Qinghai was paused when you asked, so I have not done this."))


def _job(run: Run, skill: Skill, action: Action) -> Job:
    who = run.person
    person = {"person_id": who.pk, "name": who.display_name, "language": who.language, "timezone": who.timezone}
    return Job(skill.folder, action.function, run.args, person, skill.seconds, hooks.supply(skill, run))


def _in_server(run: Run, skill: Skill, action: Action) -> Outcome:
    function = getattr(hooks.builtin_module(skill, "implementation"), action.function)
    try:
        result = calling.call(function, run, run.args, run.person.timezone)
    except (OutcomeUnknown, MaybeTaken) as error:
        return Outcome("unknown", str(error))
    except (SkillError, ServiceError) as error:
        return Outcome("failed", str(error))
    except Exception:
        log.exception("Run %s failed", run.pk)
        return Outcome("unknown", _("It ended with an error, which is in the server's log."))
    return Outcome("done", result.text, result.data) if isinstance(result, Result) else Outcome("done", result)
