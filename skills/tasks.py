"""Reading what people type, and carrying out their requests."""

from django.db.models import Exists, OuterRef, QuerySet

from facts import inbox
from facts.models import Fact, InboxEntry
from skills import progress, turns
from skills.calls import executing
from skills.chat.messages import handle_message
from skills.machines.tasks import take_reports
from skills.models import Request, Run
from skills.models.schedules import Schedule
from skills.schedules.firing import fire
from skills.schedules.tasks import run_schedule
from stages.registry import stage

__all__ = ["run_schedule", "take_reports"]


def _typed_messages() -> QuerySet[InboxEntry]:
    """Each person's oldest, because their next message may correct it."""
    unread = InboxEntry.objects.filter(fact__fact_type=Fact.Type.MESSAGE, due_at__isnull=False)
    return unread.exclude(Exists(unread.filter(fact__person=OuterRef("fact__person"), pk__lt=OuterRef("pk"))))


@stage("replies", _typed_messages, threads=3, is_urgent=True)
def read_messages(entries: list[InboxEntry]) -> None:
    fact = entries[0].fact
    with inbox.counting_failures(entries):
        if fact.person and not fact.person.has_left:
            handle_message(fact)
        else:
            inbox.take(fact)


@stage("schedules", Schedule.objects.all)
def fire_schedules(schedules: list[Schedule]) -> None:
    fire(schedules[0].pk)


@stage("requests", Request.objects.all, threads=4)
def advance_requests(requests: list[Request]) -> None:
    turns.advance(*requests)


@stage("progress", Request.objects.all, due="progress_at")
def show_progress(requests: list[Request]) -> None:
    progress.show(*requests)


# Apart, so that a search for a colleague never waits behind a long job on a machine.
@stage("server_runs", lambda: Run.objects.filter(machine=""), threads=2)
def run_on_the_server(runs: list[Run]) -> None:
    executing.attend_to(*runs)


@stage("machine_runs", lambda: Run.objects.exclude(machine=""), threads=4)
def run_on_machines(runs: list[Run]) -> None:
    executing.attend_to(*runs)
