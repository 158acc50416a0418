"""Reading what people type, and carrying out their requests."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from facts import inbox
from facts.models import Fact, InboxEntry
from skills import progress, turns
from skills.calls import executing
from skills.chat.messages import handle_message
from skills.machines.tasks import take_reports
from skills.models import Request, Run
from skills.models.schedules import Schedule
from skills.providers.mcp.tasks import list_mcp_tools
from skills.schedules.firing import fire
from skills.schedules.tasks import run_schedule
from stages.registry import stage

__all__ = ["list_mcp_tools", "run_schedule", "take_reports"]


# A plain form of commands.reading.SLASH, which both databases can match.
COMMAND = Q(fact__content__text__regex=r"^\s*[/／][A-Za-z][A-Za-z0-9_-]*(\s|$|[一-鿿])")
STOP = Q(fact__content__text__iregex=r"^\s*[/／]stop\s*$")


def _unread() -> QuerySet[InboxEntry]:
    return InboxEntry.objects.filter(fact__fact_type=Fact.Type.MESSAGE, due_at__isnull=False)


def _is_behind(entries: QuerySet[InboxEntry]) -> Exists:
    return Exists(entries.filter(fact__person=OuterRef("fact__person"), pk__lt=OuterRef("pk")))


def _typed_messages() -> QuerySet[InboxEntry]:
    """Each person's oldest, because their next message may correct it."""
    return _unread().exclude(_is_behind(_unread())).exclude(Exists(_unread().filter(COMMAND, pk=OuterRef("pk"))))


def _commands() -> QuerySet[InboxEntry]:
    """They pass a message that waits for the model, but for /stop, which is meant to end what that message starts."""
    commands = _unread().filter(COMMAND)
    return commands.exclude(_is_behind(commands)).exclude(STOP & _is_behind(_unread()))


@stage("replies", _typed_messages, threads=3, is_urgent=True)
def read_messages(entries: list[InboxEntry]) -> None:
    fact = entries[0].fact
    with inbox.counting_failures(entries):
        if fact.person and not fact.person.has_left:
            handle_message(fact)
        else:
            inbox.take(fact)


@stage("commands", _commands, is_urgent=True)
def read_commands(entries: list[InboxEntry]) -> None:
    read_messages(entries)


@stage("schedules", Schedule.objects.all)
def fire_schedules(schedules: list[Schedule]) -> None:
    fire(schedules[0].pk)


@stage("requests", lambda: Request.objects.filter(may_use_model=False), threads=2)
def advance_requests(requests: list[Request]) -> None:
    turns.advance(*requests)


@stage("agent", lambda: Request.objects.filter(may_use_model=True), threads=4)
def advance_with_the_model(requests: list[Request]) -> None:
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
