"""The card that shows a slow request is still in hand, and stopping one."""

from django.db import transaction
from django.utils.translation import gettext as _

from outreach import chat
from outreach.snapshot import lock_recipient
from people.speaking import as_for
from skills import requests
from skills.calls import runs
from skills.models import Request, Run

STOP = "stop"


@transaction.atomic
def show(request: Request) -> None:
    lock_recipient(request.person_id)
    request.refresh_from_db()
    if request.progress_at is None:
        return
    with as_for(request.person):
        request.progress = request.progress or chat.say(request.fact, *_face(request), requests.place_of(request))
    request.progress_at = None
    # Its step stays as it is, because the step under way is still wanted.
    request.save(update_fields=["progress", "progress_at"])


def update(request: Request) -> None:
    if request.progress:
        chat.rewrite(request.progress, *_face(request))


def _face(request: Request) -> tuple[str, list[chat.Button]]:
    text = _("I am working on it…")
    if run := request.runs.filter(status=Run.Status.RUNNING).first():
        text = _("I am running %(shortcut)s…") % {"shortcut": run.in_words}
    return text, [chat.Button(_("Stop this"), STOP, request.pk)]


def stop(unfinished: list[Request]) -> str:
    """Returns what to tell the person, who must be locked."""
    theirs = Run.objects.filter(request__in=unfinished)
    was_running = theirs.filter(status=Run.Status.RUNNING).update(is_told_to_stop=True)
    for run in theirs.filter(status__in=[Run.Status.PROPOSED, Run.Status.QUEUED]):
        runs.close(run, Run.Status.CANCELLED, "")
    text = _("I am stopping it. What it has done so far stays done.") if was_running else _("I have stopped.")
    for request in unfinished:
        request.refresh_from_db()
        request.answer = text
        requests.end(request)
    return text
