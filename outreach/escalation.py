"""Who hears next, and after how long. The chain is looked up afresh each time; nothing here writes."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from concerns.intents import live_turns
from concerns.models import Concern, Intent, Turn
from concerns.reasons import Reason
from outreach.policy import is_emergency, may_escalate
from people.models import Person, Policy
from people.org import Seat, chain_of
from people.worktime import working_time

NORMAL_REACH = 2
REPORTS_OF_AN_ASK = (Reason.IMPORTANT, Reason.BLOCKER_ASKED)


def reach(turn: Turn) -> list[Seat]:
    """The part of the person's chain that this matter may climb (L3)."""
    chain = chain_of(turn.person) if may_escalate(turn.concern.item) else []
    return chain if turn.concern.item.is_important else chain[:NORMAL_REACH]


def is_in_reach(turn: Turn, person: Person) -> bool:
    return person.pk == turn.person_id or any(seat.person == person for seat in reach(turn))


def tried(turn: Turn) -> QuerySet[Intent]:
    """The questions of this turn that were sent or could not be, unless something has made them void since."""
    return turn.intents.filter(
        kind__in=Intent.QUESTIONS, status__in=(Intent.Status.SENT, Intent.Status.UNREACHABLE), void_reason=""
    )


def next_seat(turn: Turn) -> Seat | None:
    """The nearest manager who has not had their go. Going by who, not by rung, skips nobody after a reorganisation."""
    escalations = tried(turn).filter(kind=Intent.Kind.ESCALATE)
    passed = {person_id for pair in escalations.values_list("seat", "recipient") for person_id in pair}
    return next((seat for seat in reach(turn) if passed.isdisjoint({seat.manager.pk, seat.person.pk})), None)


def approver(turn: Turn) -> Person | None:
    """The owner's manager, or the next in their chain if that one could not be reached."""
    passed = set(
        tried(turn)
        .filter(kind=Intent.Kind.APPROVAL, status=Intent.Status.UNREACHABLE)
        .values_list("recipient", flat=True)
    )
    owner = live_turns(turn.concern)[0].person
    return next((seat.person for seat in chain_of(owner) if seat.person.pk not in passed), None)


def manager_of(person: Person) -> Person | None:
    return next((seat.person for seat in chain_of(person)), None)


def manager_to_report_to(ask: Intent) -> Person | None:
    """Z2: once for each person asked."""
    if ask.kind != Intent.Kind.ASK or ask.authorization_level != Intent.Authorization.REPORT:
        return None
    if not may_escalate(ask.concern.item):
        return None
    reports = ask.concern.intents.filter(about=ask.recipient, reason__in=REPORTS_OF_AN_ASK)
    never_made = reports.filter(status=Intent.Status.DROPPED).exclude(void_reason=Reason.OVERTAKEN)
    return None if reports.exclude(pk__in=never_made).exists() else manager_of(ask.recipient)


def reply_timeout_hours(person: Person, policy: Policy) -> float:
    return person.reply_timeout_hours or policy.reply_timeout_hours


def wait_ends(concern: Concern, holder: Person, reason: str, since: datetime, policy: Policy) -> datetime:
    if reason == Reason.AWAITING_ANSWER and is_emergency(concern.item, policy):
        return since + timedelta(minutes=policy.emergency_timeout_minutes)
    hours = {
        Reason.AWAITING_ANSWER: reply_timeout_hours(holder, policy),
        Reason.AWAITING_APPROVAL: policy.approval_expiry_hours,
        Reason.NEW_DATE: policy.overdue_grace_hours,
        Reason.TAKEN: policy.take_quiet_hours,
        Reason.PEACE: policy.activity_quiet_hours,
    }[Reason(reason)]
    return working_time(holder, policy).after(since, hours)
