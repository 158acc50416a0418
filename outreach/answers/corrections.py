"""Taking back an answer, or only the words that came with it."""

from django.utils.translation import gettext as _

from concerns.intents import retire
from concerns.models import Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach.answers import Refused, statuses
from outreach.answers.press import Press
from outreach.answers.questions import TIME_TO_TAKE_BACK, can_be_taken_back
from outreach.answers.responses import respond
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
    if answer.meaning == Answer.Meaning.TELL and not answer.before["aside"]:
        # It moved nothing, so the steps that the ladder has taken since were not its doing.
        retire(matter.plan, [each for each in since if each.kind in NEWS], Reason.MISREAD)
    else:
        bookmarks.rewind(matter, answer.before, Reason.MISREAD)
    for news in heard:
        moves.tell(matter, answer.turn, news.kind, news.recipient, Reason.MISREAD, about=answer.person)
    review(matter)


def take_back(press: Press) -> str:
    # Only the last, even if that has been taken back: a double tap must not undo the answer before it.
    answers = press.answers()[-1:] if press.matter_id else press.answers()
    questions: list[Intent] = []
    refusal, is_in_time = Refused(_("That has been taken back already.")), True
    for matter, answer in [each for each in answers if each[1].is_meaningful]:
        try:
            retract(matter, answer)
        except Refused as error:
            refusal = error
        else:
            questions += filter(None, [answer.question])
            is_in_time &= statuses.cancel_writes(answer)
    if not questions:
        raise refusal
    lines = _about_the_tracker(is_in_time)
    if press.matter_id is None:
        press.snapshot.plan.set(press.message, buttons=[])
        lines.insert(0, _("Sorry about that. I have taken it back; please tell me with the buttons."))
    if lines:
        respond(press.snapshot, press.fact, lines, [each for each in questions if not each.void_reason])
    return _("Taken back.")


def withhold(press: Press) -> str:
    """On a matter's own card, all that they have said of it: or an older status would take this one's place."""
    said = [(matter, answer) for matter, answer in press.answers() if answer.status and answer.words]
    if not said:
        raise Refused(_("That has been taken back already."))
    in_time = [statuses.withhold(matter, answer) for matter, answer in said]
    press.show("")
    lines = [_("I have withheld what you said, and taken it off the cards that showed it. Your answer stands.")]
    lines += _about_the_tracker(all(in_time))
    if press.matter_id is None:
        kept = [each for each in press.message.buttons if each["do"] not in ("withhold", "correct")]
        press.snapshot.plan.set(press.message, buttons=kept, preface="\n".join(lines), text="\n".join(lines))
    return " ".join(lines)


def correct(press: Press) -> str:
    """The status goes at once, and their own note takes its place."""
    asked = filter(None, (answer.question for _matter, answer in press.answers()))
    withheld = withhold(press)
    if questions := [each for each in asked if not each.void_reason]:
        lines = [_("Please write what I should pass on instead.")]
        respond(press.snapshot, press.fact, lines, questions, opened=Answer.Meaning.TELL)
    return withheld


def _about_the_tracker(is_in_time: bool) -> list[str]:
    return [] if is_in_time else [_("It is in the tracker already, so please correct it there too.")]
