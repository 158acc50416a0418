"""Taking an answer: whether its person may give it, what is kept of it, and who hears of it."""

from datetime import timedelta

from django.utils.translation import gettext as _

from concerns.models import Intent, Turn
from concerns.reasons import Reason
from outreach.answers import Refused, statuses
from outreach.answers.effects import take_effect
from outreach.answers.questions import answers_for
from outreach.answers.work_state import note_answer
from outreach.delivery.results import record_result
from outreach.ladder import bookmarks, chain, moves
from outreach.ladder.review import review
from outreach.matter import Matter
from outreach.models import Answer
from outreach.policy import is_emergency, why_unreachable

Kind, Meaning = Intent.Kind, Answer.Meaning

FURTHEST_DATE = timedelta(days=366)


def answer_question(matter: Matter, question: Intent, answer: Answer) -> None:
    """`answer` is unsaved, and holds what its person said. Only the one who was asked can answer."""
    review(matter)
    turn = matter.turn_of(question)
    if question.recipient != answer.person:
        raise Refused(_("This card is for someone else."))
    offered = answers_for(matter, question)
    if not offered or not (
        question.kind in (Kind.APPROVAL, Kind.BRIEF) or chain.is_in_reach(matter, turn, answer.person)
    ):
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
    is_same = all(getattr(last, name) == getattr(answer, name) for name in ("meaning", "until", "colleague"))
    asked_again = any(
        each.sent_at and each.sent_at > last.recorded_at for each in matter.questions(turn, answer.person)
    )
    return is_same and answer.words in ("", last.words) and last == matter.clear_answers[-1] and not asked_again


def apply(matter: Matter, turn: Turn, answer: Answer) -> None:
    """For an answer that the person is entitled to give."""
    _check(matter, turn, answer)
    askers = [each for each in matter.askers if each != answer.person]
    answer.concern, answer.turn, answer.recorded_at = matter.concern, turn, matter.now
    answer.before = bookmarks.place(matter) if answer.is_meaningful else {}
    statuses.draw_from(matter, answer)
    matter.all_answers.append(matter.plan.add(answer))
    if answer.question:
        record_result(matter.plan, answer.question, "replied", statuses.summary(answer))
    take_effect(matter, turn, answer)
    if not answer.is_meaningful:
        return
    matter.plan.call(note_answer, answer)
    matter.plan.call(statuses.write_to_source, matter, answer)
    for asker in askers if answer.meaning not in (Meaning.QUESTION, Meaning.APPROVE, Meaning.REJECT) else ():
        moves.tell(matter, turn, Kind.ANSWER, asker, Reason.ANSWERED)


def _check(matter: Matter, turn: Turn, answer: Answer) -> None:
    meaning, colleague = answer.meaning, answer.colleague
    is_dated = answer.until or meaning == Meaning.LATER
    if is_dated and not (answer.until and answer.given_at < answer.until <= answer.given_at + FURTHEST_DATE):
        raise Refused(_("Please choose a time in the future, within a year."))
    if meaning in (Meaning.TELL, Meaning.QUESTION) and not answer.words:
        raise Refused(_("Please write a few words in the note."))
    if meaning == Meaning.DECIDE and not (answer.note or answer.until):
        raise Refused(_("Please write what you have decided, choose a date, or both."))
    if meaning == Meaning.HAND_TO and (colleague is None or colleague.has_left):
        raise Refused(_("Please choose a colleague who is with the company."))
    if meaning == Meaning.BLOCKED and colleague == answer.person:
        raise Refused(_("Please choose someone other than yourself."))
    # Or the manager would be told that it was done, and nobody would ever hear of it.
    reader = {Meaning.HAND_TO: colleague, Meaning.DECIDE: turn.person, Meaning.QUESTION: turn.person}.get(
        Meaning(meaning)
    )
    if reader and why_unreachable(reader, matter.company, in_emergency=is_emergency(matter.item, matter.policy)):
        raise Refused(_("I cannot reach %(name)s, so I have changed nothing.") % {"name": reader})
