"""From what the model understood about one matter to an answer, and to what we say back of it."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from concerns.models import Intent
from facts.models import Fact, WorkStatus
from outreach.answers import Refused
from outreach.answers.questions import answers_for
from outreach.answers.taking import answer_question
from outreach.language.reading import NEEDS_CHOICE, Understood
from outreach.matter import Matter
from outreach.models import Answer
from outreach.wording.answers import conclusion, who_will_read
from outreach.wording.controls import TAKE_A_PERSON, TAKE_A_TIME
from outreach.wording.statements import title_of
from people.deadlines import resolve_deadline
from people.models import Person

Meaning = Answer.Meaning


@dataclass
class Response:
    """What code has to say back. Only it knows what was done."""

    lines: list[str] = field(default_factory=list)
    # Shown again with their buttons, and perhaps the form that asks for what was missing.
    unsettled: list[Intent] = field(default_factory=list)
    opened: str = ""
    buttons: dict[str, str] = field(default_factory=dict)
    # Ours, for when the model asks nothing.
    question: str = ""


def take(
    matter: Matter,
    fact: Fact,
    question: Intent,
    understood: Understood,
    colleagues: dict[str, Person],
    response: Response,
) -> None:
    person, meaning = question.recipient, understood.meaning
    answer = Answer(
        person=person, meaning=meaning, fact=fact, given_at=fact.occurred_at, is_delicate=understood.needs_approval
    )
    answer.status = WorkStatus(progress=understood.progress, cause=understood.cause, help_wanted=understood.help)
    if meaning == NEEDS_CHOICE:
        _offer_to_ask(matter, question, answer, response)
        return
    if meaning in Answer.FOR_THOSE_BELOW:
        answer.status, answer.note = None, understood.note or understood.help
    if missing := _fill_in(matter, question, answer, understood, colleagues):
        if not response.unsettled:
            response.opened = meaning
        if not (answer.status and answer.words and Meaning.TELL in answers_for(matter, question)):
            raise Refused(missing)
        answer.meaning, response.question = Meaning.TELL, missing
        response.unsettled.append(question)
    elif meaning == Meaning.TELL and not answer.words:
        response.unsettled.append(question)
        return
    elif meaning == Meaning.WAITING and not answer.until and not matter.last_answer(Meaning.WAITING):
        response.question = _("Do you know roughly when? If not, I will simply ask again in a while.")
    answer_question(matter, question, answer)
    told = {"title": title_of(question), "conclusion": conclusion(answer, person)}
    response.lines.append(_("Noted for “%(title)s”: %(conclusion)s") % told)
    response.buttons["misread"] = _("That is not what I meant")
    if answer.words:
        response.lines.append(_("I will pass this on: %(status)s") % {"status": answer.words})
        response.lines.append(who_will_read(matter, question, answer.meaning))
        response.buttons |= {"correct": _("Correct it"), "withhold": _("Do not pass it on")} if answer.status else {}


def _fill_in(
    matter: Matter, question: Intent, answer: Answer, understood: Understood, colleagues: dict[str, Person]
) -> str:
    """Dates and people are worked out by code. Returns what has to be asked if it cannot."""
    if answer.meaning in TAKE_A_TIME:
        whose = matter.turn_of(question).person if answer.meaning == Meaning.DECIDE else answer.person
        answer.phrase = understood.when
        answer.until = resolve_deadline(understood.when, answer.given_at, matter.company.hours(whose))
        if (
            answer.until is None
            and answer.meaning != Meaning.WAITING
            and (understood.when or answer.meaning == Meaning.LATER)
        ):
            return _("When exactly? Please pick a date and time.")
    if answer.meaning in TAKE_A_PERSON and (understood.colleague or answer.meaning == Meaning.HAND_TO):
        if understood.colleague not in colleagues:
            return _("I am not sure which colleague you mean. Please pick them from the list.")
        answer.colleague = colleagues[understood.colleague]
    if answer.meaning in (Meaning.DECIDE, Meaning.QUESTION) and not (answer.note or answer.until):
        return _("Please write it in the note, and I will pass that on as it stands.")
    return ""


def _offer_to_ask(matter: Matter, question: Intent, answer: Answer, response: Response) -> None:
    """Nothing goes to the manager until they have seen the words, and pressed."""
    assert answer.status
    answer.meaning, answer.status.is_withdrawn = Meaning.UNCLEAR, True
    answer.status.help_wanted = answer.status.help_wanted or _("a choice of which work comes first")
    answer.status.progress = answer.status.cause = ""
    told = {"name": matter.company.manager_of(answer.person), "choice": answer.status.help_wanted}
    answer_question(matter, question, answer)
    response.lines.append(_("Shall I put this to %(name)s: “%(choice)s”?") % told)
    response.buttons["ask_manager"] = _("Yes, ask %(name)s") % told
