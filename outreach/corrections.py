"""Taking back an answer that we read wrongly."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns import lifecycle
from concerns.intents import end_turns, redraw, retire
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach import engine
from outreach.answers import Refused
from outreach.models import Answer
from outreach.review import review
from people.models import Policy


@transaction.atomic
def retract(answer: Answer) -> Intent:
    """Undo what the answer set going, and return the question, which stands again."""
    WorkItem.objects.select_for_update(no_key=True).get(pk=answer.concern.item_id)
    concern = lifecycle.lock(answer.concern_id)
    if not _is_last_word(answer, concern):
        raise Refused(_("The matter has moved on since, so that cannot be taken back."))
    assert answer.question_id
    answer.is_retracted = True
    answer.save()

    end_turns(concern.turns.filter(pk__gt=answer.turn_id), Reason.MISREAD)
    retire(concern.intents.filter(pk__gt=answer.question_id, created_at__gte=answer.recorded_at), Reason.MISREAD)
    _restore_turns(answer, concern)
    question = concern.intents.filter(pk=answer.question_id)
    question.update(void_reason="", is_answered=False)
    redraw(question)
    engine.await_answer(question.get(), since=timezone.now())
    review(concern, Policy.current())
    return question.get()


def _is_last_word(answer: Answer, concern: Concern) -> bool:
    if concern.answers.meaningful().last() != answer or concern.item.concerns.filter(pk__gt=concern.pk).exists():
        return False
    return concern.is_open or concern.reason in (Reason.SAID_DONE, Reason.DISMISSED)


def _restore_turns(answer: Answer, concern: Concern) -> None:
    turn = concern.turns.get(pk=answer.turn_id)
    turn.is_over = False
    turn.is_approved = turn.is_approved and answer.meaning != Answer.Meaning.APPROVE
    turn.save()
    if not concern.is_open:
        # Closing made every card void, also those of the people who were waiting for this one.
        beneath = concern.intents.filter(turn__is_over=False, turn__lt=turn, void_reason=concern.reason)
        redraw(beneath)
        beneath.filter(status=Intent.Status.SENT).update(void_reason="")
