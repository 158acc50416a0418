"""Running a call. It is marked as running first, so one that falls due again in that state was cut short."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from people.models import Policy
from people.speaking import as_for
from skills import library, progress, requests
from skills.calls import checking, confirmations, runs
from skills.catalog.skill import BrokenSkill
from skills.kit import SkillError
from skills.models import Run
from skills.running.job import Outcome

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
    text = _("%(shortcut)s was not confirmed within 10 minutes, so I have not run it.") % {"shortcut": run.in_words}
    runs.close(run, Status.EXPIRED, text)
    run.request.answer = text
    requests.end(run.request)


def _start(run: Run) -> None:
    try:
        _require_good_time(run)
        skill, action = checking.check_again(run)
        work = library.provider_of(skill).prepare(skill, action, run)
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
    outcome = work(lambda: told_to_stop.exists())
    with runs.locked(run):
        if run.status == Status.RUNNING:
            runs.record(run, outcome)


def _require_good_time(run: Run) -> None:
    if timezone.now() - (run.confirmed_at or run.created_at) > TOO_LATE:
        raise SkillError(
            _("I could not start %(shortcut)s in time, so I have not run it.") % {"shortcut": run.in_words}
        )
    if Policy.current().mode == Policy.Mode.PAUSED:
        raise SkillError(_("Qinghai was paused when you asked, so I have not done this."))
