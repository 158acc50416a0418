"""Who hears next, and after how long. The chain is that of the snapshot, so it is looked up afresh at each step."""

from datetime import datetime, timedelta

from concerns.models import Intent, Turn
from concerns.reasons import Reason
from outreach.matter import Matter
from outreach.models import Answer
from outreach.policy import is_emergency
from people.brief_time import brief_clock
from people.company import Seat
from people.models import Person, Policy

Kind, Status = Intent.Kind, Intent.Status

NORMAL_REACH = 2
REPORTS_OF_AN_ASK = (Reason.IMPORTANT, Reason.BLOCKER_ASKED)
TOLD_OTHERWISE = (Reason.OVERTAKEN, Reason.LEFT_TO_THE_BRIEF)


def reach(matter: Matter, turn: Turn) -> list[Seat]:
    """The part of the person's chain that this matter may climb (L3)."""
    chain = matter.company.chain_of(turn.person) if matter.may_escalate else []
    if matter.item.is_important:
        return chain
    # The second is spared if they are the boss, or will read of it in their brief.
    is_spared = any(
        seat.manager.org_level == Person.OrgLevel.BOSS or brief_clock(seat.person, matter.policy) for seat in chain[1:2]
    )
    return chain[: 1 if is_spared else NORMAL_REACH]


def is_in_reach(matter: Matter, turn: Turn, person: Person) -> bool:
    return person == turn.person or any(seat.person == person for seat in reach(matter, turn))


def tried(matter: Matter, turn: Turn, to: Person | None = None) -> list[Intent]:
    """The questions of this turn that were sent or could not be, unless something has made them void since."""
    made = [each for each in matter.questions(turn, to) if each.status in (Status.SENT, Status.UNREACHABLE)]
    # After a manager's decision the ladder is the owner's again (A10), though that manager's card still works.
    decision = matter.last_answer(Answer.Meaning.DECIDE)
    since = matter.intents[decision.before["intents"] if decision else 0 :]
    return [each for each in made if each in since and not each.void_reason]


def has_climbed_lately(matter: Matter) -> bool:
    """N9: it was escalated, moved a little, and went quiet again."""
    since, concern = matter.now - timedelta(days=matter.policy.repeat_days), matter.concern
    quiet_again = [
        each for each in matter.concerns if (each.reason, each.owner) == (Reason.RECENT_ACTIVITY, concern.owner)
    ]
    is_fresh = not (concern.escalated_at or matter.clear_answers)
    return is_fresh and any(each.escalated_at and each.escalated_at > since for each in quiet_again)


def next_seat(matter: Matter, turn: Turn) -> Seat | None:
    """The nearest manager who has not had their go. Going by who, not by rung, skips nobody after a reorganisation."""
    escalations = [each for each in tried(matter, turn) if each.kind == Kind.ESCALATE]
    passed = {person for each in escalations for person in (each.seat, each.recipient)}
    return next((seat for seat in reach(matter, turn) if passed.isdisjoint({seat.manager, seat.person})), None)


def approver(matter: Matter, turn: Turn) -> Person | None:
    """The owner's manager, or the next in their chain if that one could not be reached."""
    requests = [each for each in tried(matter, turn) if each.kind == Kind.APPROVAL]
    passed = {each.recipient for each in requests if each.status == Status.UNREACHABLE}
    chain = matter.company.chain_of(matter.live_turns[0].person)
    return next((seat.person for seat in chain if seat.person not in passed), None)


def manager_to_report_to(matter: Matter, ask: Intent) -> Person | None:
    """Z2: once for each person asked."""
    if ask.kind != Kind.ASK or ask.authorization_level != Intent.Authorization.REPORT or not matter.may_escalate:
        return None
    if ask.is_aside:
        return None
    reports = [each for each in matter.intents if each.about == ask.recipient and each.reason in REPORTS_OF_AN_ASK]
    was_made = any(each.status != Status.DROPPED or each.void_reason in TOLD_OTHERWISE for each in reports)
    return None if was_made else matter.company.manager_of(ask.recipient)


def reply_timeout_hours(person: Person, policy: Policy) -> float:
    return person.reply_timeout_hours or policy.reply_timeout_hours


def wait_ends(matter: Matter, holder: Person, reason: str, since: datetime) -> datetime:
    policy = matter.policy
    if reason == Reason.AWAITING_ANSWER and is_emergency(matter.item, policy):
        return since + timedelta(minutes=policy.emergency_timeout_minutes)
    if reason == Reason.ON_IT and is_emergency(matter.item, policy):
        return since + timedelta(minutes=policy.emergency_on_it_minutes)
    hours = {
        Reason.AWAITING_ANSWER: reply_timeout_hours(holder, policy),
        Reason.AWAITING_APPROVAL: policy.approval_expiry_hours,
        Reason.NEW_DATE: policy.overdue_grace_hours,
        Reason.ON_IT: policy.on_it_hours,
        Reason.WAITING_OUTSIDE: policy.waiting_hours,
        Reason.TAKEN: policy.take_quiet_hours,
        Reason.PEACE: policy.activity_quiet_hours,
    }[Reason(reason)]
    return matter.company.hours(holder).after(since, hours)
