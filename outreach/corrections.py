"""Taking back an answer that we read wrongly."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns import lifecycle
from concerns.intents import end_turns, redraw, retire, standing_questions
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from facts.items import lock_item, settle_own_item
from facts.models import WorkItem
from outreach import chat, engine
from outreach.answers import Refused
from outreach.models import Answer
from outreach.review import review
from outreach.work_state import forget_answer
from people.models import Policy


@transaction.atomic
def retract(answer: Answer) -> Intent:
    """Undo what the answer set going, and return the question, which stands again."""
    item = lock_item(answer.concern.item_id)
    concern = lifecycle.lock(answer.concern_id)
    if not _is_last_word(answer, concern):
        raise Refused(_("The matter has moved on since, so that cannot be taken back."))
    assert answer.question_id
    answer.is_retracted = True
    answer.save()
    forget_answer(answer)
    if not concern.is_open:
        settle_own_item(item, WorkItem.State.OPEN)
        chat.tell_requester(item, answer.person)
        concern.item.refresh_from_db()

    end_turns(concern.turns.filter(pk__gt=answer.turn_id), Reason.MISREAD)
    retire(concern.intents.filter(pk__gt=answer.question_id, created_at__gte=answer.recorded_at), Reason.MISREAD)
    _restore_turns(answer, concern)
    question = concern.intents.filter(pk=answer.question_id)
    question.update(void_reason="", is_answered=False)
    redraw(question)
    standing = concern.intents.filter(pk__in=standing_questions(), turn=answer.turn_id)
    engine.await_answer(standing.latest("pk"), since=timezone.now())
    review(concern, Policy.current())
    return question.get()


def _is_last_word(answer: Answer, concern: Concern) -> bool:
    if concern.answers.meaningful().last() != answer or concern.item.concerns.filter(pk__gt=concern.pk).exists():
        return False
    return concern.is_open or concern.reason in (Reason.SAID_DONE, Reason.DISMISSED, Reason.NOT_A_PROMISE)


def _restore_turns(answer: Answer, concern: Concern) -> None:
    turn = concern.turns.get(pk=answer.turn_id)
    turn.is_over = False
    turn.is_approved = turn.is_approved and answer.meaning != Answer.Meaning.APPROVE
    turn.save()
    if not concern.is_open:
        voided_by_closing = concern.intents.filter(status=Intent.Status.SENT, void_reason=concern.reason)
        redraw(voided_by_closing)
        voided_by_closing.update(void_reason="")
