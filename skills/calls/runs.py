"""The life of a run. Like its request, it changes only under the lock on its person."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from facts.log import storable
from outreach import chat
from outreach.snapshot import lock_recipient
from skills import requests, sending
from skills.calls import confirmations
from skills.catalog.actions import Action
from skills.models import Choice, Request, Run
from skills.running.job import Outcome
from stages.nudges import nudge

Status = Run.Status


@contextmanager
def locked(run: Run) -> Iterator[None]:
    with transaction.atomic():
        lock_recipient(run.person_id)
        run.refresh_from_db()
        run.request.refresh_from_db()
        yield


def submit(run: Run, action: Action | None, is_shareable: bool) -> None:
    """Record a prepared run, in a step of its request. The request's next step is due when the run has ended."""
    if not (is_shareable or (_is_a_post(run) and run.status == Status.QUEUED)):
        requests.keep_private(run.request)
    if run.status == Status.QUEUED:
        run.due_at, run.request.due_at = timezone.now(), None
        nudge()
    elif run.status != Status.PROPOSED:
        run.ended_at = timezone.now()
    run.save()
    if action and run.status == Status.PROPOSED:
        confirmations.ask(run, action)


def confirm(run: Run) -> None:
    run.status, run.confirmed_at, run.due_at = Status.QUEUED, timezone.now(), timezone.now()
    run.save()
    confirmations.show_status(run)
    requests.save(run.request, progress_at=requests.progress_time(run.request))
    nudge()


def close(run: Run, status: Run.Status, result: str) -> None:
    run.status, run.result, run.ended_at, run.due_at = status, storable(result), timezone.now(), None
    run.save()
    confirmations.show_status(run)


def abandon(run: Run, status: Run.Status, text: str) -> None:
    """End the run and its request, with no word from the model, which might try again or gloss over it."""
    close(run, status, text)
    if run.request.status == Request.Status.ENDED:
        requests.tell(run.request, text)
    else:
        requests.end(run.request, with_what_was_done(run.request, text))


def with_what_was_done(request: Request, text: str) -> str:
    """When the model does not get to sum up, the request's results are given in the skills' own words."""
    done = request.runs.filter(status=Status.DONE).exclude(skill="contact_resolver").order_by("pk")
    return "\n\n".join([*(run.result for run in done), text])


def lose(run: Run, cause: str) -> None:
    if _is_a_post(run):
        requests.keep_private(run.request)
    message = _("I cannot tell whether %(shortcut)s took effect, and will not run it again. Please check. %(cause)s")
    abandon(run, Status.UNKNOWN, message % {"shortcut": run.in_words, "cause": cause})


def record(run: Run, outcome: Outcome) -> None:
    request = run.request
    if outcome.status == "unknown":
        lose(run, outcome.text)
        return
    run.data, run.file_names = storable(outcome.data), storable(list(outcome.files))
    if _is_a_post(run) and outcome.status == "done":
        _post(run, outcome)
    else:
        close(run, Status(outcome.status), outcome.text)
        if outcome.files or _is_a_post(run):
            requests.keep_private(request)
        for name, data in outcome.files.items():
            chat.send_file(request.fact, name, data)
    if request.status != Request.Status.ENDED:
        if not Choice.objects.filter(request=request).exists():
            requests.resume(request)
    elif outcome.status == "done":
        late = _("%(shortcut)s had finished before I could stop it.") % {"shortcut": run.in_words}
        requests.tell(request, f"{late}\n{run.result}")


def _is_a_post(run: Run) -> bool:
    """Its owner has confirmed that the group may read what this command gives."""
    request = run.request
    return bool(request.is_scheduled and request.group and request.command) and not request.is_private


def _post(run: Run, outcome: Outcome) -> None:
    close(run, Status.DONE, _("On a schedule set by %(name)s:") % {"name": run.person} + f"\n{outcome.text}")
    for name, data in outcome.files.items():
        sending.post_file(run.request.fact, run.request.group, name, data)
