"""What the rules allow: emergencies, drafts, authorization levels and reachability. All of it is pure."""

from concerns.case import Case
from concerns.models import Intent, Turn
from concerns.reasons import Reason
from concerns.titles import sensitive_topic_in
from facts.models import WorkItem
from people.company import Company
from people.models import Person, Policy

__all__ = ["sensitive_topic_in"]

Authorization = Intent.Authorization


def is_emergency(item: WorkItem, policy: Policy) -> bool:
    """G5. It rests on the item's own fields, which the model never writes."""
    is_critical_incident = (item.kind, item.priority) == (WorkItem.Kind.INCIDENT, WorkItem.Priority.CRITICAL)
    return policy.emergency_override and is_critical_incident


def wakes_people(intent: Intent, policy: Policy) -> bool:
    is_on_the_ladder = intent.kind in Intent.LADDER and not intent.is_aside
    return is_on_the_ladder and intent.concern is not None and is_emergency(intent.concern.item, policy)


def is_draft_for(owner: Person, company: Company) -> bool:
    """G6. A pilot goes by the owner's department, so that a live matter can climb its whole chain."""
    if company.policy.mode == Policy.Mode.DRAFT:
        return True
    return bool(company.pilot) and company.pilot.isdisjoint(company.departments_of(owner))


def is_draft(intent: Intent, company: Company) -> bool:
    if intent.kind == Intent.Kind.WARNING:
        # It is about Qinghai itself, and its admins need not be in the pilot.
        return company.policy.mode == Policy.Mode.DRAFT
    return is_draft_for(intent.concern.owner if intent.concern else intent.about, company)


def authorization_level(case: Case, turn: Turn) -> Authorization:
    """Z1 to Z3, for asking the person whose turn it is."""
    if why_approval_is_needed(case, turn):
        return Authorization.APPROVE
    if case.item.is_important or turn.reason == Reason.NAMED_BLOCKER:
        return Authorization.REPORT
    return Authorization.SEND


def why_approval_is_needed(case: Case, turn: Turn) -> Reason | None:
    if turn.reason == Reason.NAMED_BLOCKER:
        theirs, owners = (case.company.departments_of(each.person)[-1:] for each in (turn, case.live_turns[0]))
        if theirs != owners:
            return Reason.OTHER_DEPARTMENT
    return Reason.DELICATE if turn.is_delicate else None


def why_unreachable(person: Person, company: Company, *, in_emergency: bool) -> Reason | None:
    """L4 and L5."""
    if person.has_left:
        return Reason.HAS_LEFT
    if not person.allow_proactive_ping:
        return Reason.OPTED_OUT
    if not company.channels_of(person):
        return Reason.NO_CHANNEL
    return Reason.ON_LEAVE if in_emergency and company.is_on_leave(person) else None
