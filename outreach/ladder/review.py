"""Holding a concern against the world as it is now. This runs on every change, and before every message (N9)."""

from datetime import datetime, timedelta

from concerns import lifecycle
from concerns.core import evaluate
from concerns.detectors import NoSignal, Signal
from concerns.intents import drop, retire
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from facts.models.writes import day_of
from outreach.ladder import chain, moves, once, rerouting
from outreach.matter import Matter
from outreach.models import Answer
from outreach.policy import is_draft_for, is_emergency
from people.models import Policy

Kind, Status, State = Intent.Kind, Intent.Status, Concern.State

TIME_TO_COME_BACK = timedelta(days=1)


def review(matter: Matter) -> None:
    concern = matter.concern
    if may_come_back(matter):
        return
    signal = _recheck(matter) if concern.is_open else None
    drafts = [each for each in matter.intents if each.status == Status.DRAFTED]
    if drafts and matter.policy.mode == Policy.Mode.LIVE and not is_draft_for(concern.owner, matter.company):
        _go_live(matter, drafts, signal)
    if matter.is_aside and is_emergency(matter.item, matter.policy):
        _stop_asking_aside(matter)
    if concern.state == State.CONTACTING:
        _reconsider_next_step(matter)
    rerouting.reroute(matter)


def may_come_back(matter: Matter) -> datetime | None:
    """N9: until when an item that vanished from its source is waited for, so that it keeps its answers."""
    concern, gone = matter.concern, matter.item.missing_since
    if not (gone and concern.is_open and any(each.sent_at for each in matter.intents)):
        return None
    until = gone + TIME_TO_COME_BACK
    if concern.state == State.QUIET and concern.wait_from:
        until = max(until, chain.wait_ends(matter, concern.holder, concern.reason, concern.wait_from))
    return until if matter.now < until else None


def _recheck(matter: Matter) -> Signal | None:
    concern, item = matter.concern, matter.item
    verdict = once.verdict_on(matter)
    if item.owner_id != concern.owner_id and item.state == WorkItem.State.OPEN:
        _end(matter, Reason.REASSIGNED)
    elif isinstance(verdict, NoSignal) and not _outlasts(matter, verdict.reason):
        _end(matter, verdict.reason)
    elif concern.state != State.BACKLOG and (topic := matter.sensitive_title):
        moves.end_for_sensitive_title(matter, topic)
    return verdict if isinstance(verdict, Signal) and concern.is_open else None


def _end(matter: Matter, reason: Reason) -> None:
    """What a colleague said for another still goes, while the work does. Whoever asked hears why no more will."""
    goes_on = matter.item.state == WorkItem.State.OPEN and reason != Reason.REASSIGNED
    unsent = [each for each in matter.unsent if each.kind in (Kind.DECISION, Kind.ANSWER)]
    owed = dict.fromkeys([*matter.still_to_hear, *(each.recipient for each in unsent if each.kind == Kind.ANSWER)])
    moves.resolve(matter, reason)
    for news in unsent if goes_on else ():
        owed.pop(news.recipient, None)
        moves.tell(matter, matter.turn_of(news), news.kind, news.recipient, news.reason, about=news.about)
    # Work that has fallen due is asked about afresh, and they hear of that.
    for person in owed if reason != Reason.FELL_DUE else ():
        moves.tell(matter, matter.turn, Kind.ANSWER, person, Reason.MOVED_ON)
    if reason == Reason.REASSIGNED or (reason == Reason.FELL_DUE and is_emergency(matter.item, matter.policy)):
        matter.plan.call(evaluate, matter.item)


def _stop_asking_aside(matter: Matter) -> None:
    """G5: a question aside waits for working hours, and what has become an emergency cannot wait with it."""
    turn = matter.turn
    drop(matter.plan, matter.questions(turn), Reason.PRIORITY_RAISED)
    matter.plan.set(matter.concern, bookmark={})
    moves.ask(matter, turn, turn.person, turn.reason)


def _outlasts(matter: Matter, reason: Reason) -> bool:
    if reason == Reason.RECENT_ACTIVITY:
        return _outlasts_activity(matter)
    # S4: a manager's date that we wrote to the source ourselves voids no answer.
    decision, due = matter.last_answer(Answer.Meaning.DECIDE), matter.item.due
    is_our_date = decision and decision.until and due in (decision.until.replace(microsecond=0), day_of(decision.until))
    is_early = reason in (Reason.NOT_DUE, Reason.WITHIN_GRACE)
    return bool(is_our_date and is_early and (matter.concern.state == State.QUIET or matter.is_aside))


def _outlasts_activity(matter: Matter) -> bool:
    """Activity closes a concern, unless that would forget an answer and send the next question to the wrong place."""
    answers, active_at = matter.clear_answers, matter.item.last_activity_at
    if active_at is None or matter.concern.reason == Reason.ASKED_ONCE:
        return False
    if matter.is_aside or matter.concern.state == State.QUIET or any(each.recorded_at >= active_at for each in answers):
        return True
    moved = [each for each in answers if each.meaning in (Answer.Meaning.TAKE, Answer.Meaning.HAND_TO)]
    if not moved:
        return False
    turn = matter.turn
    holder = moved[-1].person if moved[-1].turn == turn else turn.person
    if matter.now < chain.wait_ends(matter, holder, Reason.PEACE, active_at):
        drop(matter.plan, matter.questions(turn), Reason.RECENT_ACTIVITY)
        theirs = chain.tried(matter, turn, to=holder)
        later = matter.after(theirs[0]) if theirs else matter.intents
        higher_up = [each for each in matter.questions(turn) if each in later and each.recipient != holder]
        retire(matter.plan, higher_up, Reason.RECENT_ACTIVITY)
        moves.start_wait(matter, holder, Reason.PEACE, active_at)
    return True


def _go_live(matter: Matter, drafts: list[Intent], signal: Signal | None) -> None:
    """G6: drafts are never sent. The ladder starts again, and news that is still owed is written afresh."""
    plan, restarts = matter.plan, any(each.kind in Intent.QUESTIONS for each in drafts)
    if restarts:
        drop(plan, [each for each in matter.intents if each.reason in chain.REPORTS_OF_AN_ASK], Reason.WENT_LIVE)
    if matter.item.state != WorkItem.State.OPEN and not matter.answers:
        # A sensitive title, on work that has ended since. What a person raised is still passed on: they were told so.
        drop(plan, drafts, Reason.WENT_LIVE)
    for news in [each for each in drafts if each.status == Status.DRAFTED and each.kind not in Intent.QUESTIONS]:
        plan.set(news, status=Status.WAITING, check_at=matter.now)
    if not restarts:
        return
    plan.set(matter.concern, bookmark={})
    turn = matter.turn
    retire(plan, matter.questions(turn), Reason.WENT_LIVE)
    if signal and matter.shelf.holds(signal, matter.policy, as_of=matter.now):
        lifecycle.shelve(matter)
    else:
        moves.ask(matter, turn, turn.person, turn.reason)


def _reconsider_next_step(matter: Matter) -> None:
    """A step that has not left yet was decided on what we knew then."""
    step = [intent for intent in matter.unsent if intent.kind in Intent.QUESTIONS][-1]
    if step.reason != Reason.NO_ANSWER:
        moves.authorize(matter, step)
        return
    # Sick leave is often entered after it began.
    tried = [each for each in chain.tried(matter, matter.turn_of(step)) if each.is_aside == step.is_aside]
    if tried and tried[-1].sent_at:
        since = matter.concern.wait_from or tried[-1].sent_at
        if matter.now < chain.wait_ends(matter, tried[-1].recipient, Reason.AWAITING_ANSWER, since):
            drop(matter.plan, [step], Reason.MORE_TIME)
            moves.await_answer(matter, tried[-1], since)
