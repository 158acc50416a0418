"""The Concern state machine."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from concerns.case import Case
from concerns.intents import retire
from concerns.models import Concern, Decision, Intent, Turn
from concerns.reasons import Reason
from people.models import Person

State = Concern.State
Action = Decision.Action


def open_concerns() -> QuerySet[Concern]:
    return Concern.objects.exclude(state=State.CLOSED)


def permitted_turns() -> QuerySet[Turn]:
    """Z3: until a manager approves, neither a named blocker nor those above them may hear of the matter."""
    needs_approval = Exists(Intent.objects.filter(turn=OuterRef("pk"), kind=Intent.Kind.APPROVAL))
    return Turn.objects.filter(Q(blocks=None) | Q(is_approved=True) | ~needs_approval)


def shelve(case: Case) -> None:
    _move(case, State.BACKLOG, Reason.BACKLOG)
    case.record(Action.WAITED, Reason.BACKLOG)


def contact(case: Case, intent: Intent) -> None:
    """The start of a wait that ran out is kept, in case leave entered later shows that it has not."""
    case.plan.set(case.concern, holder=intent.recipient)
    _move(case, State.CONTACTING, intent.reason, case.concern.wait_from if intent.reason == Reason.NO_ANSWER else None)


def wait(case: Case, holder: Person, reason: str, since: datetime, until: datetime) -> None:
    case.plan.set(case.concern, holder=holder)
    for_an_answer = reason in (Reason.AWAITING_ANSWER, Reason.AWAITING_APPROVAL)
    _move(case, State.WAITING if for_an_answer else State.QUIET, reason, wait_from=since, due_at=until)
    case.record(Action.WAITED, reason, holder, until)


def rest(case: Case, look_again_at: datetime | None) -> None:
    """No step is to come: only an answer, or a change in how the item stands, moves it on."""
    case.plan.set(case.concern, holder=case.concern.owner)
    _move(case, State.QUIET, Reason.ASKED_ONCE, due_at=look_again_at)
    case.record(Action.WAITED, Reason.ASKED_ONCE)


def stall(case: Case, reason: str) -> None:
    _move(case, State.STALLED, reason)
    case.record(Action.STALLED, reason)


def close(case: Case, reason: str, by: Person | None = None) -> None:
    retire(case.plan, case.intents, reason)
    case.plan.set(case.concern, bookmark={})
    _move(case, State.CLOSED, reason)
    case.record(Action.CLOSED, reason, by)


def _move(
    case: Case, state: State, reason: str, wait_from: datetime | None = None, due_at: datetime | None = None
) -> None:
    concern, closed = case.concern, state == State.CLOSED
    # Any other move can happen, as an answer can come late or be taken back.
    if closed and not concern.is_open:
        raise ValueError(f"Concern {concern.pk} is closed already.")
    case.plan.set(concern, state=state, reason=reason, wait_from=wait_from, due_at=due_at)
    case.plan.set(
        concern, closed_at=case.now if closed else None, closed_revision=case.item.revision if closed else None
    )
