"""Matters that are not late, and so get one question: quiet work (N10), work said to be at risk, and a nudge (S3)."""

from datetime import timedelta

from concerns import lifecycle
from concerns.core import judge
from concerns.detectors import NoSignal, Signal, Verdict, detect, flags
from concerns.models import Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach.ladder import chain
from outreach.matter import Matter
from outreach.policy import is_emergency

TOPICS = (Reason.GONE_QUIET, Reason.FLAGGED, Reason.NUDGED, Reason.DUE_SOON)
# How long those that a person opens last with no answer. A brief's button gives its answer at once.
LIVES: dict[str, timedelta] = {Reason.NUDGED: timedelta(days=7), Reason.DUE_SOON: timedelta(minutes=1)}


def is_the_only_question(matter: Matter, question: Intent) -> bool:
    """Help that the owner asks for, from a manager or a colleague, is followed up as usual."""
    is_to_the_owner = question.kind == Intent.Kind.ASK and question.recipient_id == matter.concern.owner_id
    return is_to_the_owner and matter.concern.topic in TOPICS and not question.is_aside


def rest(matter: Matter) -> None:
    """The item can fall due meanwhile, and the scan passes over whatever has an open concern."""
    item, hours, moments = matter.item, matter.company.hours(matter.item.owner), []
    if (topic := matter.concern.topic) in (Reason.FLAGGED, *LIVES):
        verdict = detect(item, matter.policy, hours, matter.now)
        stale_at = flags.stale_at(item, hours) if topic == Reason.FLAGGED else matter.concern.opened_at + LIVES[topic]
        moments = [stale_at, verdict.until if isinstance(verdict, NoSignal) else None]
    lifecycle.rest(matter, min(filter(None, moments), default=None))


def verdict_on(matter: Matter) -> Verdict:
    """Whether the reason for an open concern still holds. A different reason gets a concern of its own."""
    concern, item, hours = matter.concern, matter.item, matter.company.hours(matter.item.owner)
    is_flagged = concern.topic == Reason.FLAGGED and (
        _is_being_worked_out(matter) or (not matter.clear_answers and flags.is_fresh(item, hours, matter.now))
    )
    verdict = judge(item, matter.policy, hours, matter.sources, matter.now, is_flagged)
    if concern.topic in LIVES and item.state == WorkItem.State.OPEN:
        is_fresh = concern.reason == Reason.ASKED_ONCE and matter.now < concern.opened_at + LIVES[concern.topic]
        is_late = isinstance(verdict, Signal) and verdict.topic not in TOPICS
        can_wait = matter.is_aside and not is_emergency(item, matter.policy)
        if can_wait or (not is_late and (is_fresh or _is_being_worked_out(matter))):
            return Signal(Reason(concern.topic), concern.opened_at)
        if not is_late:
            return NoSignal(Reason.NUDGE_OVER if concern.topic == Reason.NUDGED else Reason.NOT_DUE)
    if not isinstance(verdict, Signal) or verdict.topic == concern.topic:
        return verdict
    if verdict.topic in TOPICS:
        return verdict if is_flagged else NoSignal(Reason.NOT_DUE)
    if concern.topic in TOPICS:
        if not matter.clear_answers or concern.reason == Reason.ASKED_ONCE:
            return NoSignal(Reason.FELL_DUE)
        # Starting afresh would forget the date or the blocker that they gave us.
        matter.plan.set(concern, topic=verdict.topic)
    return verdict


def _is_being_worked_out(matter: Matter) -> bool:
    """The owner has answered, and the matter is with someone else, or the time that they asked for is not over."""
    concern = matter.concern
    if matter.is_aside:
        return True
    if not matter.clear_answers or concern.reason == Reason.ASKED_ONCE:
        return False
    if concern.holder_id != concern.owner_id or concern.wait_from is None:
        return True
    return matter.now < chain.wait_ends(matter, concern.holder, concern.reason, concern.wait_from)
