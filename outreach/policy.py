"""What the rules allow: emergencies, drafts, authorization levels, reachability and sensitive topics."""

import re
import unicodedata
from typing import Any

from django.db.models import QuerySet

from concerns.intents import live_turns
from concerns.models import Concern, Intent, SensitiveTopic, Turn
from concerns.reasons import Reason
from connectors.prepared import prepared
from facts.models import WorkItem
from outreach.models import Answer
from people.directory import get_person_channel
from people.models import Person, Policy
from people.org import departments_of, is_on_leave

Authorization = Intent.Authorization

DISMISSAL_PHRASES = ("辞退", "裁员", "开除")
# Chinese has no spaces, so 协调|薪酬系统 seems to hold 调薪, and 打开|除了 seems to hold 开除.
WORD_BREAKS = re.compile(r"(?<=[协联强]调)(?=薪酬)|(?<=[打展召]开)(?=除)|(?<=仲裁)(?=员)")


def is_emergency(item: WorkItem, policy: Policy) -> bool:
    """G5. It rests on the item's own fields, which the model never writes."""
    is_critical_incident = (item.kind, item.priority) == (WorkItem.Kind.INCIDENT, WorkItem.Priority.CRITICAL)
    return policy.emergency_override and is_critical_incident


def is_draft(concern: Concern, policy: Policy) -> bool:
    """G6. A pilot goes by the owner's department, so that a live matter can climb its whole chain."""
    return is_draft_for(concern.owner, policy)


def is_draft_for(owner: Person, policy: Policy) -> bool:
    if policy.mode == Policy.Mode.DRAFT:
        return True
    pilot = set(_live_departments(policy.pk))
    return bool(pilot) and pilot.isdisjoint(department.pk for department in departments_of(owner))


@prepared
def _live_departments(policy_id: int) -> QuerySet[Any, int]:
    return Policy.live_departments.through.objects.filter(policy=policy_id).values_list("department", flat=True)


def may_escalate(item: WorkItem) -> bool:
    """Never for silence, nor for a promise we overheard until its maker has answered as if it were one."""
    if item.is_silence:
        return False
    since_it_was_said = Answer.objects.meaningful().filter(concern__item=item, recorded_at__gt=item.waiting_since)
    return item.is_confirmed or since_it_was_said.exists()


def authorization_level(turn: Turn) -> Authorization:
    """Z1 to Z3, for asking the person whose turn it is."""
    if why_approval_is_needed(turn):
        return Authorization.APPROVE
    if turn.concern.item.is_important or turn.reason == Reason.NAMED_BLOCKER:
        return Authorization.REPORT
    return Authorization.SEND


def why_approval_is_needed(turn: Turn) -> Reason | None:
    if turn.reason == Reason.NAMED_BLOCKER:
        owner = live_turns(turn.concern)[0].person
        if departments_of(turn.person)[-1:] != departments_of(owner)[-1:]:
            return Reason.OTHER_DEPARTMENT
    return Reason.DELICATE if turn.is_delicate else None


def why_unreachable(person: Person, *, in_emergency: bool) -> Reason | None:
    """L4 and L5."""
    if person.has_left:
        return Reason.HAS_LEFT
    if not person.allow_proactive_ping:
        return Reason.OPTED_OUT
    if get_person_channel(person) is None:
        return Reason.NO_CHANNEL
    return Reason.ON_LEAVE if in_emergency and is_on_leave(person) else None


def sensitive_topic_in(text: str, policy: Policy) -> SensitiveTopic | None:
    """Z4, by phrase. The model can find more topics, never fewer."""
    text = WORD_BREAKS.sub(" ", _folded(text))
    phrase = next((phrase for phrase in policy.sensitive_phrases if _folded(phrase.strip()) in text), None)
    if phrase is None:
        return None
    if phrase in DISMISSAL_PHRASES:
        return SensitiveTopic.DISMISSAL
    return SensitiveTopic.PAY if "薪" in phrase else SensitiveTopic.PERSONNEL


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
