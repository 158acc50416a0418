"""What each button on a card about work does. Each returns its toast, or raises Refused."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.utils.translation import gettext as _

from concerns.intents import redraw
from concerns.models import Intent
from concerns.titles import sensitive_topic_in
from facts.models import WorkStatus
from facts.models.statuses import LONGEST_NOTE
from outreach.answers import Refused, corrections, sensitive
from outreach.answers.press import Press
from outreach.answers.questions import answers_for
from outreach.answers.responses import respond
from outreach.answers.taking import answer_question
from outreach.models import Answer
from outreach.snapshot import Snapshot
from outreach.wording.answers import conclusion
from outreach.wording.controls import MORE, NEED_A_NOTE, TAKE_A_PERSON, TAKE_A_TIME
from outreach.wording.statements import explanation
from people.models import Person

Meaning = Answer.Meaning

MOST_DAYS = 3


def act(press: Press) -> str:
    if press.do in Meaning.values and press.do not in Answer.SETTLING_NOTHING:
        return _answer(press, Meaning(press.do))
    if press.do.startswith(sensitive.PASS_ON):
        return _pass_on(press)
    if press.do not in ACTIONS:
        raise Refused(_("I do not know this button."))
    return ACTIONS[press.do](press)


def see_the_chat() -> str:
    return _("I will tell you in the chat.")


def _answer(press: Press, meaning: Meaning) -> str:
    snapshot, fact, person = press.snapshot, press.fact, press.message.recipient
    questions = press.questions(meaning)
    if snapshot.matter_of(questions[0]) is None:
        snapshot.plan.set(questions[0], is_answered=True)
        redraw(snapshot.plan, questions)
        return _("Noted: %(conclusion)s") % {"conclusion": _("All is well")}
    if len(press.note) > LONGEST_NOTE:
        raise Refused(_("Please keep a note under %(limit)d characters.") % {"limit": LONGEST_NOTE})
    if topic := sensitive_topic_in(press.note, snapshot.company.policy):
        press.show("")
        sensitive.hear(snapshot, fact, questions, topic)
        return see_the_chat()
    if meaning in NEED_A_NOTE and not press.note and press.message.opened != meaning:
        press.show(meaning)
        return ""
    said = {"until": _until(press) if meaning in TAKE_A_TIME else None, "colleague": _colleague(press, meaning)}
    answer = partial(Answer, person=person, fact=fact, given_at=fact.occurred_at, meaning=meaning, note=press.note)
    _answer_each(snapshot, [(question, answer(**said)) for question in questions])
    press.show("")
    return _("Noted: %(conclusion)s") % {"conclusion": conclusion(answer(**said), person)}


def _answer_each(snapshot: Snapshot, answers: list[tuple[Intent, Answer]]) -> None:
    """A matter that has just ended is no reason to leave out the others, nor to say that nothing was done."""
    refusals = []
    for question, answer in answers:
        try:
            answer_question(snapshot.matters[question.concern_id or 0], question, answer)
        except Refused as refusal:
            refusals.append(refusal)
    if len(refusals) == len(answers):
        raise refusals[0] if refusals else Refused(_("This no longer needs an answer from you."))


def _until(press: Press) -> datetime | None:
    if picked := press.fact.content["until"]:
        return datetime.fromisoformat(picked)
    if (days := press.fact.content["value"].get("days")) is None:
        return None
    if days not in range(MOST_DAYS + 1):
        raise Refused(_("Please choose a time in the future, within a year."))
    hours, end = press.snapshot.company.hours(press.message.recipient), press.snapshot.company.now
    # Outside working hours, "today" can only mean the next working day, which is also one more.
    for _day in range(max(1, days + (hours.next_working(end) == end))):
        end = hours.end_of_shift(hours.next_working(end))
    return end


def _colleague(press: Press, meaning: Meaning) -> Person | None:
    if meaning not in TAKE_A_PERSON or press.colleague:
        return press.colleague if meaning in TAKE_A_PERSON else None
    if press.fact.content["colleague"]:
        raise Refused(_("I do not have that colleague on record. Please ask an admin to add them."))
    if press.fact.content.get("name"):
        raise Refused(_("I am not sure which colleague you mean. Please pick them from the list."))
    return None


def _open(press: Press) -> str:
    wanted = str(press.fact.content["value"].get("of", ""))
    if wanted:
        (question, *_others) = press.questions(wanted)
        if wanted not in (MORE, *answers_for(press.snapshot.matter_of(question), question)):
            raise Refused(_("That is not one of the answers to this question."))
    press.show(wanted)
    return ""


def _choose(press: Press) -> str:
    """On the cards of the first release, this stood for either picker of people."""
    question = press.questions(Meaning.HAND_TO)[0]
    is_a_managers = Meaning.HAND_TO in answers_for(press.snapshot.matter_of(question), question)
    press.show(Meaning.HAND_TO if is_a_managers else Meaning.BLOCKED)
    return ""


def _rate(press: Press) -> str:
    press.snapshot.plan.set(press.message, was_useful=press.do == "useful")
    return _("Thank you for telling me.")


def _explain(press: Press) -> str:
    respond(press.snapshot, press.fact, map(explanation, press.on_card))
    return see_the_chat()


def _ask_manager(press: Press) -> str:
    """They agree that a choice be put to their manager, in the words that they were shown."""
    _use_up(press)
    fact, answers = press.fact, []
    for _matter, offer in press.answers():
        if offer.status and offer.question and not offer.is_meaningful:
            answer = Answer(person=offer.person, fact=fact, given_at=fact.occurred_at, meaning=Meaning.BLOCKED)
            answer.status = WorkStatus(help_wanted=offer.status.help_wanted)
            answers.append((offer.question, answer))
    _answer_each(press.snapshot, answers)
    return _("I will put it to your manager.")


def _pass_on(press: Press) -> str:
    _use_up(press)
    sensitive.pass_on(press.snapshot, press.fact, press.message.recipient, press.do.removeprefix(sensitive.PASS_ON))
    return see_the_chat()


def _use_up(press: Press) -> None:
    """An offer on a reply is taken up once."""
    if press.do not in [each["do"] for each in press.message.buttons]:
        raise Refused(_("That has been done already."))
    press.snapshot.plan.set(press.message, buttons=[each for each in press.message.buttons if each["do"] != press.do])


def _put_back(press: Press) -> str:
    notice = next(iter(press.on_card), None)
    return sensitive.put_back(press.snapshot.matter_of(notice) if notice else None, notice)


ACTIONS: dict[str, Callable[[Press], str]] = {
    "open": _open,
    "choose": _choose,
    "useful": _rate,
    "not_useful": _rate,
    "why": _explain,
    "misread": corrections.take_back,
    "withhold": corrections.withhold,
    "correct": corrections.correct,
    "ask_manager": _ask_manager,
    sensitive.WITHDRAW: lambda press: sensitive.withdraw(press.snapshot, press.message),
    sensitive.PUT_BACK: _put_back,
}
