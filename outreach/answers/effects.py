"""What each answer does (A1 to A7), whether it came by button, in words or through the console."""

from collections.abc import Callable
from datetime import timedelta

from django.utils import translation
from django.utils.translation import gettext as _

from concerns.intents import begin_turn, drop, end_turns, intend, redraw, retire
from concerns.models import Concern, Intent, Turn
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach import chat
from outreach.answers import Refused
from outreach.answers.questions import answers_for
from outreach.answers.work_state import note_answer
from outreach.delivery.results import record_result
from outreach.ladder import chain, moves
from outreach.ladder.review import review
from outreach.matter import Matter
from outreach.models import Answer
from outreach.wording.statements import conclusion
from people.models import Person

Kind, State = Intent.Kind, Concern.State
Meaning = Answer.Meaning

REPORTED_FROM_DELAY = 3
FURTHEST_DATE = timedelta(days=366)


def answer_question(matter: Matter, question: Intent, answer: Answer) -> None:
    """`answer` is unsaved, and holds what its person said. Only the one who was asked can answer."""
    review(matter)
    turn = matter.turn_of(question)
    if question.recipient != answer.person:
        raise Refused(_("This card is for someone else."))
    offered = answers_for(matter, question)
    if not offered or not (question.kind == Kind.APPROVAL or chain.is_in_reach(matter, turn, answer.person)):
        raise Refused(_("This no longer needs an answer from you."))
    if answer.meaning not in (*offered, Meaning.UNCLEAR):
        raise Refused(_("That is not one of the answers to this question."))
    answer.question = question
    if not _is_old_news(matter, turn, answer):
        apply(matter, turn, answer)


def _is_old_news(matter: Matter, turn: Turn, answer: Answer) -> bool:
    """A second press on the same button changes nothing. Nor do words that arrive after a newer answer."""
    theirs = [each for each in matter.clear_answers if each.turn == turn and each.person == answer.person]
    if not theirs or answer.meaning == Meaning.UNCLEAR:
        return False
    last = theirs[-1]
    if last.given_at > answer.given_at:
        raise Refused(_("You have given a newer answer since, and that one stands."))
    is_same = (last.meaning, last.until, last.colleague) == (answer.meaning, answer.until, answer.colleague)
    asked_again = any(
        each.sent_at and each.sent_at > last.recorded_at for each in matter.questions(turn, answer.person)
    )
    return is_same and last == matter.clear_answers[-1] and not asked_again


def apply(matter: Matter, turn: Turn, answer: Answer) -> None:
    """For an answer that the person is entitled to give."""
    _check(answer)
    answer.concern, answer.turn, answer.recorded_at = matter.concern, turn, matter.now
    matter.all_answers.append(matter.plan.add(answer))
    if answer.question:
        with translation.override("en"):
            record_result(matter.plan, answer.question, "replied", conclusion(answer, answer.person))
    if answer.meaning != Meaning.UNCLEAR:
        _clear_the_way(matter, turn, answer)
        matter.plan.call(note_answer, answer)
    EFFECTS[Meaning(answer.meaning)](matter, turn, answer)


def _check(answer: Answer) -> None:
    if answer.meaning == Meaning.LATER and not (
        answer.until and answer.given_at < answer.until <= answer.given_at + FURTHEST_DATE
    ):
        raise Refused(_("Please choose a time in the future, within a year."))
    if answer.meaning == Meaning.HAND_TO and (answer.colleague is None or answer.colleague.has_left):
        raise Refused(_("Please choose a colleague who is with the company."))
    if answer.colleague == answer.person and answer.meaning == Meaning.BLOCKED:
        raise Refused(_("Please choose someone other than yourself."))


def _clear_the_way(matter: Matter, turn: Turn, answer: Answer) -> None:
    """The matter is back with whoever answered: nobody else need hear what was waiting, or answer what was sent."""
    plan, person = matter.plan, answer.person
    end_turns(matter, matter.turns_after(turn), Reason.MOVED_ON)
    drop(plan, [*matter.questions(), *matter.intents_of(None, Kind.UPDATE, to=person)], Reason.ANSWERED)
    theirs = [each for each in matter.questions(turn, to=person) if not each.void_reason]
    # An answer that ends the matter gives the other cards a better reason than this.
    ends_it = answer.meaning == Meaning.DISMISS or (answer.meaning == Meaning.DONE and turn.blocks is None)
    if theirs and not ends_it:
        later = matter.after(theirs[0])
        retire(plan, [each for each in matter.questions(turn) if each in later and each not in theirs], Reason.MOVED_ON)
    for question in theirs:
        plan.set(question, is_answered=True)
    redraw(plan, theirs)
    plan.set(matter.concern, holder=person)


def _done(matter: Matter, turn: Turn, answer: Answer) -> None:
    if turn.blocks is None:
        moves.resolve(matter, Reason.SAID_DONE, answer.person)
        moves.settle(matter, WorkItem.State.DONE)
        matter.plan.call(chat.tell_requester, matter.item, answer.person)
        return
    end_turns(matter, [turn], Reason.ANSWERED)
    moves.start_wait(matter, turn.blocks, Reason.PEACE, matter.now)
    moves.put_forward(matter, intend(matter, turn, Kind.UPDATE, turn.blocks, Reason.UNBLOCKED))


def _dismiss(matter: Matter, turn: Turn, answer: Answer) -> None:
    moves.resolve(matter, Reason.DISMISSED, answer.person)
    if matter.item.requested_in_id:
        moves.settle(matter, WorkItem.State.CANCELLED)
        matter.plan.call(chat.tell_requester, matter.item, answer.person)


def _not_a_promise(matter: Matter, turn: Turn, answer: Answer) -> None:
    moves.resolve(matter, Reason.NOT_A_PROMISE, answer.person)
    moves.settle(matter, WorkItem.State.CANCELLED)


def _later(matter: Matter, turn: Turn, answer: Answer) -> None:
    assert answer.until
    person = answer.person
    moves.start_wait(matter, person, Reason.NEW_DATE, answer.until)
    delays = [each for each in matter.clear_answers if each.person == person and each.meaning == Meaning.LATER]
    is_on_its_way = any(each.reason == Reason.REPEATED_DELAY and each.about == person for each in matter.unsent)
    if len(delays) >= REPORTED_FROM_DELAY and not is_on_its_way:
        moves.report(matter, turn, person, Reason.REPEATED_DELAY)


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
    end_turns(matter, [turn], Reason.MOVED_ON)
    _pass_on(matter, answer, Reason.HANDED_OVER, blocks=turn.blocks)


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
    """A6 restarts a wait for an answer. It must not undo what a clear answer has set going."""
    concern = matter.concern
    if answer.question is None or answer.question.is_answered or turn != matter.turn:
        return
    is_pressing_on = concern.state == State.CONTACTING and concern.reason == Reason.NO_ANSWER
    if is_pressing_on or concern.reason == Reason.AWAITING_ANSWER:
        drop(matter.plan, matter.intents_of(turn, *Intent.LADDER), Reason.ANSWERED)
        last = [each for each in chain.tried(matter, turn) if each.status == Intent.Status.SENT][-1]
        moves.await_answer(matter, last, since=matter.now)


EFFECTS: dict[Meaning, Callable[[Matter, Turn, Answer], None]] = {
    Meaning.DONE: _done,
    Meaning.LATER: _later,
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
