"""What each answer does (A1 to A7), whether it came by button, in words or through the console."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from concerns import lifecycle
from concerns.intents import begin_turn, current_turn, drop, end_turns, intend, live_turns, redraw, retire
from concerns.models import Concern, Intent, Turn
from concerns.reasons import Reason
from facts.items import settle_own_item
from facts.models import WorkItem
from outreach import chat, engine, escalation
from outreach.models import Answer
from outreach.questions import answers_for
from outreach.results import write_result
from outreach.review import review
from outreach.statements import conclusion
from outreach.work_state import note_answer
from people.models import Person, Policy

Kind, State = Intent.Kind, Concern.State
Meaning = Answer.Meaning

REPORTED_FROM_DELAY = 3
FURTHEST_DATE = timedelta(days=366)


class Refused(Exception):
    """The answer cannot be taken. The message says why, in the person's language."""


@transaction.atomic
def answer_question(question: Intent, answer: Answer) -> None:
    """`answer` is unsaved, and holds what its person said. Only the one who was asked can answer."""
    concern = lifecycle.lock(question.concern_id)
    review(concern, Policy.current())
    question = concern.intents.get(pk=question.pk)
    turn = concern.turns.get(pk=question.turn_id)
    if question.recipient != answer.person:
        raise Refused(_("This card is for someone else."))
    offered = answers_for(question)
    if not offered or not (question.kind == Kind.APPROVAL or escalation.is_in_reach(turn, answer.person)):
        raise Refused(_("This no longer needs an answer from you."))
    if answer.meaning not in (*offered, Meaning.UNCLEAR):
        raise Refused(_("That is not one of the answers to this question."))
    answer.question = question
    if not _is_old_news(turn, answer):
        apply(turn, answer)


def _is_old_news(turn: Turn, answer: Answer) -> bool:
    """A second press on the same button changes nothing. Nor do words that arrive after a newer answer."""
    last = turn.answers.meaningful().filter(person=answer.person).last()
    if last is None or answer.meaning == Meaning.UNCLEAR:
        return False
    if last.given_at > answer.given_at:
        raise Refused(_("You have given a newer answer since, and that one stands."))
    is_same = (last.meaning, last.until, last.colleague) == (answer.meaning, answer.until, answer.colleague)
    asked_again = turn.intents.filter(recipient=answer.person, sent_at__gt=last.recorded_at)
    is_same &= last == turn.concern.answers.meaningful().last()
    return is_same and not asked_again.filter(kind__in=Intent.QUESTIONS).exists()


def apply(turn: Turn, answer: Answer) -> None:
    """For an answer that the person is entitled to give. The turn's concern must be locked."""
    _check(answer)
    answer.concern, answer.turn = turn.concern, turn
    answer.save()
    if answer.question:
        with translation.override("en"):
            write_result(answer.question, "replied", conclusion(answer, answer.person))
    if answer.meaning != Meaning.UNCLEAR:
        _clear_the_way(turn, answer)
        note_answer(answer)
    EFFECTS[Meaning(answer.meaning)](turn, answer)


def _check(answer: Answer) -> None:
    if answer.meaning == Meaning.LATER and not (
        answer.until and answer.given_at < answer.until <= answer.given_at + FURTHEST_DATE
    ):
        raise Refused(_("Please choose a time in the future, within a year."))
    if answer.meaning == Meaning.HAND_TO and (answer.colleague is None or answer.colleague.has_left):
        raise Refused(_("Please choose a colleague who is with the company."))
    if answer.colleague == answer.person and answer.meaning == Meaning.BLOCKED:
        raise Refused(_("Please choose someone other than yourself."))


def _clear_the_way(turn: Turn, answer: Answer) -> None:
    """The matter is back with whoever answered: nobody else need hear what was waiting, or answer what was sent."""
    concern, person = turn.concern, answer.person
    end_turns(concern.turns.filter(pk__gt=turn.pk), Reason.MOVED_ON)
    drop(concern.intents.filter(kind__in=Intent.QUESTIONS), Reason.ANSWERED)
    drop(concern.intents.filter(kind=Kind.UPDATE, recipient=person), Reason.ANSWERED)
    theirs = turn.intents.filter(recipient=person, kind__in=Intent.QUESTIONS, void_reason="")
    # An answer that ends the matter gives the other cards a better reason than this.
    ends_it = answer.meaning == Meaning.DISMISS or (answer.meaning == Meaning.DONE and turn.blocks is None)
    if not ends_it and (first := theirs.first()):
        retire(
            turn.intents.filter(kind__in=Intent.QUESTIONS, pk__gt=first.pk).exclude(recipient=person), Reason.MOVED_ON
        )
    theirs.update(is_answered=True)
    redraw(theirs)
    concern.holder = person


def _done(turn: Turn, answer: Answer) -> None:
    if turn.blocks is None:
        engine.resolve(turn.concern, Reason.SAID_DONE, answer.person)
        settle_own_item(turn.concern.item, WorkItem.State.DONE)
        chat.tell_requester(turn.concern.item, answer.person)
        return
    end_turns(turn.concern.turns.filter(pk=turn.pk), Reason.ANSWERED)
    engine.start_wait(turn.concern, turn.blocks, Reason.PEACE, timezone.now())
    engine.execute_outreach(intend(turn, Kind.UPDATE, turn.blocks, Reason.UNBLOCKED))


def _dismiss(turn: Turn, answer: Answer) -> None:
    engine.resolve(turn.concern, Reason.DISMISSED, answer.person)
    if turn.concern.item.requested_in_id:
        settle_own_item(turn.concern.item, WorkItem.State.CANCELLED)
        chat.tell_requester(turn.concern.item, answer.person)


def _not_a_promise(turn: Turn, answer: Answer) -> None:
    engine.resolve(turn.concern, Reason.NOT_A_PROMISE, answer.person)
    settle_own_item(turn.concern.item, WorkItem.State.CANCELLED)


def _later(turn: Turn, answer: Answer) -> None:
    assert answer.until
    concern, person = turn.concern, answer.person
    engine.start_wait(concern, person, Reason.NEW_DATE, answer.until)
    delays = concern.answers.meaningful().filter(person=person, meaning=Meaning.LATER)
    unsent_report = concern.intents.filter(reason=Reason.REPEATED_DELAY, about=person, status__in=Intent.UNSENT)
    if delays.count() >= REPORTED_FROM_DELAY and not unsent_report.exists():
        engine.report(turn, person, Reason.REPEATED_DELAY)


def _blocked(turn: Turn, answer: Answer) -> None:
    concern, blocker = turn.concern, answer.colleague
    turns = live_turns(concern)
    if blocker is None:
        engine.escalate(turn, Reason.NEEDS_HELP)
    elif any(each.blocks == blocker for each in turns):
        end_turns(concern.turns.filter(pk__gt=turns[0].pk), Reason.CIRCLE)
        engine.escalate(turns[0], Reason.CIRCLE)
    else:
        _pass_on(answer, Reason.NAMED_BLOCKER, blocks=answer.person)


def _hand_to(turn: Turn, answer: Answer) -> None:
    end_turns(turn.concern.turns.filter(pk=turn.pk), Reason.MOVED_ON)
    _pass_on(answer, Reason.HANDED_OVER, blocks=turn.blocks)


def _pass_on(answer: Answer, reason: Reason, blocks: Person | None) -> None:
    assert answer.colleague
    turn = begin_turn(answer.concern, answer.colleague, reason, blocks, is_delicate=answer.is_delicate)
    engine.ask(turn, answer.colleague, reason)


def _decide_approval(turn: Turn, answer: Answer) -> None:
    retire(turn.intents.filter(kind=Kind.APPROVAL), Reason.ANSWERED)
    if answer.meaning == Meaning.APPROVE:
        engine.grant_approval(turn)
    else:
        engine.deny_approval(turn, Reason.APPROVAL_REFUSED)


def _unclear(turn: Turn, answer: Answer) -> None:
    """A6 restarts a wait for an answer. It must not undo what a clear answer has set going."""
    concern = turn.concern
    if answer.question is None or answer.question.is_answered or turn != current_turn(concern):
        return
    is_pressing_on = concern.state == State.CONTACTING and concern.reason == Reason.NO_ANSWER
    if is_pressing_on or concern.reason == Reason.AWAITING_ANSWER:
        drop(turn.intents.filter(kind__in=Intent.LADDER), Reason.ANSWERED)
        last = concern.intents.filter(pk__in=escalation.tried(turn), status=Intent.Status.SENT).latest("pk")
        engine.await_answer(last, since=timezone.now())


EFFECTS: dict[Meaning, Callable[[Turn, Answer], None]] = {
    Meaning.DONE: _done,
    Meaning.LATER: _later,
    Meaning.BLOCKED: _blocked,
    Meaning.NOT_MINE: lambda turn, answer: engine.escalate(turn, Reason.NOT_MINE),
    Meaning.NOT_A_PROMISE: _not_a_promise,
    Meaning.TAKE: lambda turn, answer: engine.start_wait(turn.concern, answer.person, Reason.TAKEN, timezone.now()),
    Meaning.DISMISS: _dismiss,
    Meaning.HAND_TO: _hand_to,
    Meaning.APPROVE: _decide_approval,
    Meaning.REJECT: _decide_approval,
    Meaning.UNCLEAR: _unclear,
}
