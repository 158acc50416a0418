"""Taking back an answer."""

from django.utils.translation import gettext as _

from concerns.intents import end_turns, redraw, retire
from concerns.models import Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach import chat
from outreach.answers import Refused
from outreach.answers.work_state import forget_answer
from outreach.ladder import moves
from outreach.ladder.review import review
from outreach.matter import Matter
from outreach.models import Answer


def retract(matter: Matter, answer: Answer) -> Intent:
    """Undo what the answer set going, and return the question, which stands again."""
    if not _is_last_word(matter, answer):
        raise Refused(_("The matter has moved on since, so that cannot be taken back."))
    plan, question, turn = matter.plan, answer.question, answer.turn
    assert question
    plan.set(answer, is_retracted=True)
    plan.call(forget_answer, answer)
    if not matter.concern.is_open:
        moves.settle(matter, WorkItem.State.OPEN)
        plan.call(chat.tell_requester, matter.item, answer.person)
    end_turns(matter, matter.turns_after(turn), Reason.MISREAD)
    retire(plan, [each for each in matter.after(question) if each.created_at >= answer.recorded_at], Reason.MISREAD)
    plan.set(turn, is_over=False, is_approved=turn.is_approved and answer.meaning != Answer.Meaning.APPROVE)
    restored = [question]
    if not matter.concern.is_open:
        sent = [each for each in matter.intents if each.status == Intent.Status.SENT]
        restored += [each for each in sent if each.void_reason == matter.concern.reason]
    for intent in restored:
        plan.set(intent, void_reason="")
    plan.set(question, is_answered=False)
    redraw(plan, restored)
    moves.await_answer(matter, [each for each in matter.questions(turn) if each.is_standing][-1], since=matter.now)
    review(matter)
    return question


def _is_last_word(matter: Matter, answer: Answer) -> bool:
    concern = matter.concern
    if matter.clear_answers[-1:] != [answer] or matter.concerns[-1] != concern:
        return False
    return concern.is_open or concern.reason in (Reason.SAID_DONE, Reason.DISMISSED, Reason.NOT_A_PROMISE)
