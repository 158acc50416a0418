"""What each button on a card about work does. Each returns its toast, or raises Refused."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from concerns.intents import redraw
from concerns.models import Intent
from concerns.titles import sensitive_topic_in
from facts.models import Fact, WorkStatus
from facts.models.statuses import LONGEST_NOTE
from outreach.answers import Refused, sensitive, statuses
from outreach.answers.corrections import retract
from outreach.answers.questions import answers_for
from outreach.answers.responses import respond
from outreach.answers.taking import answer_question
from outreach.matter import Matter
from outreach.models import Answer, Message
from outreach.snapshot import Snapshot
from outreach.wording.answers import conclusion
from outreach.wording.controls import MORE, TAKE_A_PERSON, TAKE_A_TIME
from outreach.wording.statements import explanation
from people.models import Person

Meaning = Answer.Meaning

MOST_DAYS = 3


@dataclass(frozen=True)
class Press:
    snapshot: Snapshot
    message: Message
    fact: Fact
    colleague: Person | None
    note: str

    @property
    def do(self) -> str:
        return str(self.fact.content["value"].get("do"))

    @property
    def matter_id(self) -> int | None:
        """The intent that the control belongs to. None for one at the foot of the card."""
        wanted = self.fact.content["value"].get("matter")
        return wanted if wanted is None or isinstance(wanted, int) else -1

    @property
    def on_card(self) -> list[Intent]:
        shown = [each.intent for each in self.snapshot.sections_of(self.message)]
        return [each for each in shown if self.matter_id in (None, each.pk)]

    def questions(self, meaning: str = "") -> list[Intent]:
        """Those of the control that can be answered, and for one at the foot of the card, with that answer."""
        offers = {each: answers_for(self.snapshot.matter_of(each), each) for each in self.on_card}
        if found := [each for each, offered in offers.items() if offered and (self.matter_id or meaning in offered)]:
            return found
        raise Refused(_("This no longer needs an answer from you."))

    def answers(self) -> list[tuple[Matter, Answer]]:
        """Their last on the control's matter, or all that came of the message which this card answers."""
        matters = (
            [self.snapshot.matter_of(each) for each in self.on_card]
            if self.matter_id
            else self.snapshot.matters.values()
        )
        found = []
        for matter in filter(None, matters):
            theirs = [each for each in matter.answers if each.person == self.message.recipient]
            if self.matter_id:
                found += [(matter, each) for each in theirs if each.is_meaningful][-1:]
            else:
                found += [
                    (matter, each) for each in theirs if each.fact_id and each.fact_id == self.message.in_reply_to_id
                ]
        return found

    def show(self, opened: str) -> None:
        self.snapshot.plan.set(self.message, opened=opened, opened_for=self.matter_id if opened else None)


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
    if meaning in (Meaning.TELL, Meaning.QUESTION) and not press.note and press.message.opened != meaning:
        press.show(meaning)
        return ""
    said = {"until": _until(press) if meaning in TAKE_A_TIME else None, "colleague": _colleague(press, meaning)}
    for question in questions:
        answer = Answer(person=person, fact=fact, given_at=fact.occurred_at, meaning=meaning, note=press.note, **said)
        answer_question(snapshot.matters[question.concern_id or 0], question, answer)
    press.show("")
    return _("Noted: %(conclusion)s") % {"conclusion": conclusion(answer, person)}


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


def _take_back(press: Press) -> str:
    questions: list[Intent] = []
    refusal, is_written = Refused(_("That has been taken back already.")), False
    for matter, answer in [each for each in press.answers() if each[1].is_meaningful]:
        try:
            retract(matter, answer)
        except Refused as error:
            refusal = error
        else:
            questions += filter(None, [answer.question])
            is_written = not statuses.cancel_writes(answer) or is_written
    if not questions:
        raise refusal
    lines = [_("It is in the tracker already, so please correct it there too.")] if is_written else []
    if press.matter_id is None:
        press.snapshot.plan.set(press.message, buttons=[])
        lines.insert(0, _("Sorry about that. I have taken it back; please tell me with the buttons."))
    if lines:
        respond(press.snapshot, press.fact, lines, [each for each in questions if not each.void_reason])
    return _("Taken back.")


def _withhold(press: Press) -> str:
    said = [(matter, answer) for matter, answer in press.answers() if answer.status and answer.words]
    if not said:
        raise Refused(_("That has been taken back already."))
    is_written = False in [statuses.withhold(matter, answer) for matter, answer in said]
    press.show("")
    lines = [_("I have withheld what you said, and taken it off the cards that showed it. Your answer stands.")]
    lines += [_("It is in the tracker already, so please correct it there too.")] if is_written else []
    if press.matter_id is None:
        kept = [each for each in press.message.buttons if each["do"] not in ("withhold", "correct")]
        press.snapshot.plan.set(press.message, buttons=kept, preface="\n".join(lines), text="\n".join(lines))
    return " ".join(lines)


def _correct(press: Press) -> str:
    """The status goes at once, and their own note takes its place."""
    questions = [
        answer.question for _matter, answer in press.answers() if answer.question and not answer.question.void_reason
    ]
    withheld = _withhold(press)
    if questions:
        respond(
            press.snapshot,
            press.fact,
            [_("Please write what I should pass on instead.")],
            questions,
            opened=Meaning.TELL,
        )
    return withheld


def _ask_manager(press: Press) -> str:
    """They agree that a choice be put to their manager, in the words that they were shown."""
    offers = [(matter, each) for matter, each in press.answers() if each.status and not each.is_meaningful]
    _use_up(press)
    for matter, offer in offers:
        if not (offer.status and offer.question):
            continue
        answer = Answer(person=offer.person, fact=press.fact, given_at=press.fact.occurred_at, meaning=Meaning.BLOCKED)
        answer.status = WorkStatus(progress=offer.status.progress, help_wanted=offer.status.help_wanted)
        answer_question(matter, offer.question, answer)
    return _("I will put it to your manager.")


def _pass_on(press: Press) -> str:
    _use_up(press)
    sensitive.pass_on(press.snapshot, press.fact, press.message.recipient, press.do.removeprefix(sensitive.PASS_ON))
    return see_the_chat()


def _use_up(press: Press) -> None:
    """An offer on a reply is taken up once."""
    if press.do not in [each["do"] for each in press.message.buttons]:
        raise Refused(_("That has been done already."))
    press.snapshot.plan.set(press.message, buttons=[])


def _put_back(press: Press) -> str:
    notice = next(iter(press.on_card), None)
    return sensitive.put_back(press.snapshot.matter_of(notice) if notice else None, notice)


ACTIONS: dict[str, Callable[[Press], str]] = {
    "open": _open,
    "choose": _choose,
    "useful": _rate,
    "not_useful": _rate,
    "why": _explain,
    "misread": _take_back,
    "withhold": _withhold,
    "correct": _correct,
    "ask_manager": _ask_manager,
    sensitive.WITHDRAW: lambda press: sensitive.withdraw(press.snapshot, press.message),
    sensitive.PUT_BACK: _put_back,
}
