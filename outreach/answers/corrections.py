"""Taking back an answer."""

from django.utils.translation import gettext as _

from concerns.models import Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach.answers import Refused, statuses
from outreach.answers.questions import TIME_TO_TAKE_BACK, can_be_taken_back
from outreach.ladder import bookmarks, moves
from outreach.ladder.review import review
from outreach.matter import Matter
from outreach.models import Answer

NEWS = (Intent.Kind.DECISION, Intent.Kind.ANSWER, Intent.Kind.UPDATE)


def retract(matter: Matter, answer: Answer) -> None:
    """Undo what the answer set going. Whoever has heard of it already is told."""
    if matter.now - answer.recorded_at > TIME_TO_TAKE_BACK:
        raise Refused(_("An answer can be taken back only for an hour."))
    if not can_be_taken_back(matter, answer):
        raise Refused(_("The matter has moved on since, so that cannot be taken back."))
    since = matter.intents[answer.before["intents"] :]
    heard = [each for each in since if each.kind in NEWS and each.status == Intent.Status.SENT]
    matter.plan.set(answer, is_retracted=True)
    statuses.withdraw(matter, answer)
    if not matter.concern.is_open:
        moves.settle(matter, WorkItem.State.OPEN)
    bookmarks.rewind(matter, answer.before, Reason.MISREAD)
    for news in heard:
        moves.tell(matter, answer.turn, news.kind, news.recipient, Reason.MISREAD, about=answer.person)
    review(matter)
