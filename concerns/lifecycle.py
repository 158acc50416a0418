"""The Concern state machine. Every function here but `lock` expects a concern that `lock` returned."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone

from concerns import decisions
from concerns.intents import retire
from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Person

State = Concern.State
Action = Decision.Action

NEXT_STATES = {
    State.BACKLOG: {State.CONTACTING, State.STALLED, State.CLOSED},
    State.CONTACTING: set(State),
    State.WAITING: set(State) - {State.BACKLOG},
    State.QUIET: set(State) - {State.BACKLOG},
    State.STALLED: set(State) - {State.BACKLOG},
    # Only to take back an answer that we misunderstood.
    State.CLOSED: {State.WAITING},
}


def open_concerns() -> QuerySet[Concern]:
    return Concern.objects.exclude(state=State.CLOSED)


def lock(concern_id: int) -> Concern:
    """Take locks in one order everywhere: a recipient or an item first, then concerns by id."""
    lock_own_items([concern_id])
    return Concern.objects.select_for_update(no_key=True).get(pk=concern_id)


def lock_own_items(concern_ids: Iterable[Any]) -> None:
    """Closing a concern may write its item, if that is a promise or a requested follow-up."""
    if connection.features.has_select_for_update:
        own = WorkItem.objects.filter(~Q(said_in="") | Q(requested_in__isnull=False), concerns__in=concern_ids)
        list(own.select_for_update(no_key=True, of=["self"]).values_list("pk"))


def shelve(concern: Concern) -> None:
    _move(concern, State.BACKLOG, Reason.BACKLOG)
    decisions.record(concern, Action.WAITED, Reason.BACKLOG)


def contact(concern: Concern, intent: Intent) -> None:
    """The start of a wait that ran out is kept, in case leave entered later shows that it has not."""
    concern.holder = intent.recipient
    _move(concern, State.CONTACTING, intent.reason, concern.wait_from if intent.reason == Reason.NO_ANSWER else None)


def wait(concern: Concern, holder: Person, reason: str, since: datetime, until: datetime) -> None:
    concern.holder = holder
    for_an_answer = reason in (Reason.AWAITING_ANSWER, Reason.AWAITING_APPROVAL)
    _move(concern, State.WAITING if for_an_answer else State.QUIET, reason, wait_from=since, due_at=until)
    decisions.record(concern, Action.WAITED, reason, holder, until)


def stall(concern: Concern, reason: str) -> None:
    _move(concern, State.STALLED, reason)
    decisions.record(concern, Action.STALLED, reason)


def close(concern: Concern, reason: str, by: Person | None = None) -> None:
    retire(concern.intents.all(), reason)
    _move(concern, State.CLOSED, reason)
    decisions.record(concern, Action.CLOSED, reason, by)


def look_again(concern: Concern, at: datetime | None) -> None:
    concern.due_at = at
    concern.save(update_fields=["due_at"])


def look_again_at_all() -> None:
    """After a change to people or policy. A closed concern can still have a sensitive notice to deliver."""
    with_a_notice = Intent.objects.filter(kind=Intent.Kind.SENSITIVE, status__in=Intent.UNSENT).values("concern")
    concerns = open_concerns() | Concern.objects.filter(pk__in=with_a_notice)
    in_lock_order = concerns.select_for_update(no_key=True).order_by("pk").values("pk")
    # Those already due keep their place in line, or a run of changes would never let the last have their turn.
    now = timezone.now()
    Concern.objects.filter(pk__in=in_lock_order).update(due_at=Case(When(due_at__lt=now, then="due_at"), default=now))


def _move(
    concern: Concern, state: State, reason: str, wait_from: datetime | None = None, due_at: datetime | None = None
) -> None:
    if state not in NEXT_STATES[State(concern.state)]:
        raise ValueError(f"Concern {concern.pk} cannot go from {concern.state} to {state}.")
    concern.state, concern.reason, concern.wait_from, concern.due_at = state, reason, wait_from, due_at
    closed = state == State.CLOSED
    concern.closed_at = timezone.now() if closed else None
    concern.closed_revision = concern.item.revision if closed else None
    concern.save()
