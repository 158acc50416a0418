"""Holding a concern against the world as it is now. This runs on every change, and before every message (N9)."""

from django.utils import timezone

from concerns import lifecycle
from concerns.core import is_backlog, judge
from concerns.detectors import Signal
from concerns.intents import current_turn, drop, retire, unsent
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach import engine, escalation, rerouting
from outreach.models import Answer
from outreach.policy import is_draft, sensitive_topic_in
from people.models import Policy

Kind, Status, State = Intent.Kind, Intent.Status, Concern.State


def review(concern: Concern, policy: Policy) -> None:
    """The concern must be locked."""
    signal = _recheck(concern, policy) if concern.is_open else None
    has_drafts = any(intent.status == Status.DRAFTED for intent in unsent(concern))
    if has_drafts and policy.mode == Policy.Mode.LIVE and not is_draft(concern, policy):
        _go_live(concern, signal, policy)
    if concern.state == State.CONTACTING:
        _reconsider_next_step(concern, policy)
    rerouting.reroute(concern, policy)


def _recheck(concern: Concern, policy: Policy) -> Signal | None:
    item = concern.item
    verdict = judge(item, policy)
    if item.owner_id != concern.owner_id and item.state == WorkItem.State.OPEN:
        engine.resolve(concern, Reason.REASSIGNED)
    elif isinstance(verdict, Reason) and not (
        verdict is Reason.RECENT_ACTIVITY and _outlasts_activity(concern, policy)
    ):
        engine.resolve(concern, verdict)
    elif concern.state != State.BACKLOG and (topic := sensitive_topic_in(item.title, policy)):
        engine.end_for_sensitive_title(concern, topic)
    return verdict if isinstance(verdict, Signal) and concern.is_open else None


def _outlasts_activity(concern: Concern, policy: Policy) -> bool:
    """Activity closes a concern, unless that would forget an answer and send the next question to the wrong place."""
    answers, active_at = concern.answers.meaningful(), concern.item.last_activity_at
    if active_at is None or concern.item.is_silence:
        return False
    if concern.state == State.QUIET or answers.filter(recorded_at__gte=active_at).exists():
        return True
    moved = answers.filter(meaning__in=(Answer.Meaning.TAKE, Answer.Meaning.HAND_TO)).last()
    if moved is None:
        return False
    turn = current_turn(concern)
    holder = moved.person if moved.turn_id == turn.pk else turn.person
    if timezone.now() < escalation.wait_ends(concern, holder, Reason.PEACE, active_at, policy):
        drop(turn.intents.filter(kind__in=Intent.QUESTIONS), Reason.RECENT_ACTIVITY)
        theirs = escalation.tried(turn).filter(recipient=holder).first()
        higher_up = turn.intents.filter(kind__in=Intent.QUESTIONS, pk__gt=theirs.pk if theirs else 0)
        retire(higher_up.exclude(recipient=holder), Reason.RECENT_ACTIVITY)
        engine.start_wait(concern, holder, Reason.PEACE, active_at)
    return True


def _go_live(concern: Concern, signal: Signal | None, policy: Policy) -> None:
    """G6: drafts are never sent. The ladder starts again, and news that is still owed is written afresh."""
    drafts = concern.intents.filter(status=Status.DRAFTED)
    restarts = drafts.filter(kind__in=Intent.QUESTIONS).exists()
    if restarts:
        drop(concern.intents.filter(reason__in=escalation.REPORTS_OF_AN_ASK), Reason.WENT_LIVE)
    if concern.item.state != WorkItem.State.OPEN and not concern.answers.exists():
        # A sensitive title, on work that has ended since. What a person raised is still passed on: they were told so.
        drop(drafts, Reason.WENT_LIVE)
    drafts.exclude(kind__in=Intent.QUESTIONS).update(status=Status.WAITING, check_at=timezone.now())
    if not restarts:
        return
    turn = current_turn(concern)
    retire(turn.intents.filter(kind__in=Intent.QUESTIONS), Reason.WENT_LIVE)
    if signal and is_backlog(signal, policy, as_of=timezone.now()):
        lifecycle.shelve(concern)
    else:
        engine.ask(turn, turn.person, turn.reason)


def _reconsider_next_step(concern: Concern, policy: Policy) -> None:
    """A step that has not left yet was decided on what we knew then."""
    step = [intent for intent in unsent(concern) if intent.kind in Intent.QUESTIONS][-1]
    if step.reason != Reason.NO_ANSWER:
        engine.authorize(step)
        return
    # Sick leave is often entered after it began.
    last = concern.intents.filter(pk__in=escalation.tried(step.turn)).last()
    if last and last.sent_at:
        since = concern.wait_from or last.sent_at
        if timezone.now() < escalation.wait_ends(concern, last.recipient, Reason.AWAITING_ANSWER, since, policy):
            drop(concern.intents.filter(pk=step.pk), Reason.MORE_TIME)
            engine.await_answer(last, since)
