"""What each answer does (A1 to A11), whether it came by button, in words or through the console."""

from collections.abc import Callable
from itertools import takewhile

from concerns.intents import begin_turn, drop, end_turns, intend, redraw, retire
from concerns.models import Concern, Intent, Turn
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach.ladder import bookmarks, chain, moves
from outreach.matter import Matter
from outreach.models import Answer
from people.models import Person

Kind, State = Intent.Kind, Concern.State
Meaning = Answer.Meaning

DELAYS = (Meaning.LATER, Meaning.ON_IT, Meaning.WAITING)
REPORTED_FROM_DELAY = 3
MOST_RESTARTS = 2


def take_effect(matter: Matter, turn: Turn, answer: Answer) -> None:
    if answer.meaning not in (Meaning.UNCLEAR, Meaning.TELL):
        _clear_the_way(matter, turn, answer)
    EFFECTS[Meaning(answer.meaning)](matter, turn, answer)


def _clear_the_way(matter: Matter, turn: Turn, answer: Answer) -> None:
    """The matter is back with whoever answered: nobody else need hear what was waiting, or answer what was sent."""
    plan, person = matter.plan, answer.person
    end_turns(matter, matter.turns_after(turn), Reason.MOVED_ON)
    drop(plan, [*matter.questions(), *matter.intents_of(None, Kind.UPDATE, to=person)], Reason.ANSWERED)
    theirs = [each for each in matter.questions(turn, to=person) if not each.void_reason]
    # An answer that ends the matter gives the other cards a better reason than this.
    ends_it = answer.meaning in (Meaning.DISMISS, Meaning.DONE) and turn.blocks is None
    if theirs and not ends_it:
        others = [each for each in matter.questions(turn) if each.recipient not in (person, turn.person)]
        retire(plan, [each for each in others if each in matter.after(theirs[0])], Reason.MOVED_ON)
    _mark_answered(matter, [*theirs, *filter(None, [answer.question])])
    plan.set(matter.concern, holder=person, bookmark={})


def _mark_answered(matter: Matter, questions: list[Intent]) -> None:
    for question in questions:
        matter.plan.set(question, is_answered=True)
    redraw(matter.plan, questions)


def _done(matter: Matter, turn: Turn, answer: Answer) -> None:
    if turn.blocks:
        _return_to_the_blocked(matter, turn, turn.blocks, Reason.UNBLOCKED)
    else:
        moves.resolve(matter, Reason.SAID_DONE, answer.person)
        moves.settle(matter, WorkItem.State.DONE)


def _dismiss(matter: Matter, turn: Turn, answer: Answer) -> None:
    """L8: a manager decides only their own people's part."""
    if turn.blocks:
        _return_to_the_blocked(matter, turn, turn.blocks, Reason.BLOCKER_DISMISSED)
        return
    moves.resolve(matter, Reason.DISMISSED, answer.person)
    if matter.item.requested_in_id:
        moves.settle(matter, WorkItem.State.CANCELLED)
    _tell_who_had_it(matter, turn, answer, Reason.DISMISSED)


def _return_to_the_blocked(matter: Matter, turn: Turn, blocked: Person, reason: Reason) -> None:
    end_turns(matter, [turn], Reason.ANSWERED if reason == Reason.UNBLOCKED else Reason.DISMISSED)
    moves.start_wait(matter, blocked, Reason.PEACE, matter.now)
    moves.tell(matter, turn, Kind.UPDATE, blocked, reason)


def _tell_who_had_it(matter: Matter, turn: Turn, answer: Answer, reason: Reason) -> None:
    """L8. Work that a manager clears from the backlog was never raised with anyone."""
    had_it = [turn.blocks] if turn.blocks else [matter.concern.owner, turn.person]
    if answer.before["state"] != State.BACKLOG or reason == Reason.HANDED_OVER:
        for person in dict.fromkeys(each for each in had_it if each not in (answer.person, answer.colleague)):
            moves.tell(matter, turn, Kind.UPDATE, person, reason)


def _not_a_promise(matter: Matter, turn: Turn, answer: Answer) -> None:
    moves.resolve(matter, Reason.NOT_A_PROMISE, answer.person)
    moves.settle(matter, WorkItem.State.CANCELLED)


def _delay(matter: Matter, turn: Turn, answer: Answer) -> None:
    person = answer.person
    _keep_quiet(matter, person, answer)
    delays = [each for each in matter.clear_answers if each.person == person and each.meaning in DELAYS]
    is_on_its_way = any(each.reason == Reason.REPEATED_DELAY and each.about == person for each in matter.unsent)
    if len(delays) >= REPORTED_FROM_DELAY and not is_on_its_way:
        moves.report(matter, turn, person, Reason.REPEATED_DELAY)


def _keep_quiet(matter: Matter, holder: Person, answer: Answer) -> None:
    undated = Reason.WAITING_OUTSIDE if answer.meaning == Meaning.WAITING else Reason.ON_IT
    moves.start_wait(matter, holder, Reason.NEW_DATE if answer.until else undated, answer.until or matter.now)


def _decide(matter: Matter, turn: Turn, answer: Answer) -> None:
    _keep_quiet(matter, turn.person, answer)
    moves.tell(matter, turn, Kind.DECISION, turn.person, Reason.DECIDED)


def _question(matter: Matter, turn: Turn, answer: Answer) -> None:
    """The matter comes back to the manager afterwards, unless it was agreed to leave it quiet."""
    before = answer.before["aside"] or answer.before
    holder = matter.company.people.get(before.get("holder"))
    if before["state"] == State.QUIET and holder in (turn.person, answer.person):
        matter.plan.set(matter.concern, bookmark=before | {"aside": {}})
    elif chain.tried(matter, turn, to=answer.person):
        matter.plan.set(matter.concern, bookmark=bookmarks.awaiting(answer.person))
    question = intend(matter, turn, Kind.QUESTION, turn.person, Reason.QUESTIONED, is_aside=matter.is_aside)
    moves.put_forward(matter, question)


def _tell(matter: Matter, turn: Turn, answer: Answer) -> None:
    """A status settles a question aside, and nothing else."""
    if not (matter.is_aside and turn == matter.turn and answer.person == turn.person):
        _unclear(matter, turn, answer)
        return
    drop(matter.plan, matter.questions(turn), Reason.ANSWERED)
    _mark_answered(matter, [each for each in matter.questions(turn) if each.is_aside and each.is_standing])
    bookmarks.resume(matter, matter.concern.bookmark)


def _blocked(matter: Matter, turn: Turn, answer: Answer) -> None:
    turns = matter.live_turns
    if answer.colleague is None:
        moves.escalate(matter, turn, Reason.NEEDS_HELP)
    elif any(each.blocks == answer.colleague for each in turns):
        end_turns(matter, turns[1:], Reason.CIRCLE)
        moves.escalate(matter, turns[0], Reason.CIRCLE)
    else:
        _pass_on(matter, answer, Reason.NAMED_BLOCKER, blocks=answer.person)


def _hand_to(matter: Matter, turn: Turn, answer: Answer) -> None:
    drop(matter.plan, matter.intents_of(turn, Kind.DECISION), Reason.MOVED_ON)
    end_turns(matter, [turn], Reason.MOVED_ON)
    _pass_on(matter, answer, Reason.HANDED_OVER, blocks=turn.blocks)
    _tell_who_had_it(matter, turn, answer, Reason.HANDED_OVER)


def _pass_on(matter: Matter, answer: Answer, reason: Reason, blocks: Person | None) -> None:
    assert answer.colleague
    turn = begin_turn(matter, answer.colleague, reason, blocks, is_delicate=answer.is_delicate)
    moves.ask(matter, turn, answer.colleague, reason)


def _decide_approval(matter: Matter, turn: Turn, answer: Answer) -> None:
    retire(matter.plan, matter.intents_of(turn, Kind.APPROVAL), Reason.ANSWERED)
    if answer.meaning == Meaning.APPROVE:
        moves.grant_approval(matter, turn)
    else:
        moves.deny_approval(matter, turn, Reason.APPROVAL_REFUSED)


def _unclear(matter: Matter, turn: Turn, answer: Answer) -> None:
    """A6: only the first two restart the wait, or nobody would ever have to answer."""
    if turn == matter.turn and evasions(matter, answer.person) <= MOST_RESTARTS:
        moves.wait_afresh(matter, answer.person, since=matter.now)


def evasions(matter: Matter, person: Person) -> int:
    """How often they have replied without answering, since their last answer."""
    theirs = [each.meaning for each in matter.answers if each.person == person and each.meaning != Meaning.NUDGE]
    return len(list(takewhile(lambda meaning: meaning in (Meaning.UNCLEAR, Meaning.TELL), reversed(theirs))))


EFFECTS: dict[Meaning, Callable[[Matter, Turn, Answer], None]] = {
    Meaning.DONE: _done,
    **dict.fromkeys(DELAYS, _delay),
    Meaning.TELL: _tell,
    Meaning.DECIDE: _decide,
    Meaning.QUESTION: _question,
    Meaning.BLOCKED: _blocked,
    Meaning.NOT_MINE: lambda matter, turn, answer: moves.escalate(matter, turn, Reason.NOT_MINE),
    Meaning.NOT_A_PROMISE: _not_a_promise,
    Meaning.TAKE: lambda matter, turn, answer: moves.start_wait(matter, answer.person, Reason.TAKEN, matter.now),
    Meaning.DISMISS: _dismiss,
    Meaning.HAND_TO: _hand_to,
    Meaning.APPROVE: _decide_approval,
    Meaning.REJECT: _decide_approval,
    Meaning.UNCLEAR: _unclear,
}
