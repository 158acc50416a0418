"""Button presses. Only the database is touched, so Feishu has its answer well within three seconds."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from concerns import lifecycle
from concerns.models import Intent
from connectors.feishu.elements import Element
from facts import inbox
from facts.models import Fact
from outreach import cards, messages, outcomes
from outreach.answers import Refused, answer_question
from outreach.corrections import retract
from outreach.models import Answer, Message
from outreach.questions import answers_for
from outreach.responses import respond
from outreach.statements import conclusion, explanation
from people.directory import resolve_person_by_channel
from people.models import Person
from stages.nudges import nudge

# On the card that `qinghai doctor` sends, which is in no outbox.
TEST_BUTTON = "test"


@dataclass(frozen=True)
class Outcome:
    toast: str
    is_refusal: bool = False
    card: Element | None = None


@transaction.atomic
def handle_press(fact: Fact, on_own_button: Callable[[Message, Fact], str | None]) -> Outcome:
    """`on_own_button` acts on the buttons that a higher layer put on a card. It returns the toast, or None."""
    with translation.override(fact.person.language if fact.person else None, deactivate=True):
        if not inbox.take(fact):
            return Outcome(_("Noted."))
        if fact.content["value"].get("do") == TEST_BUTTON:
            return Outcome(_("The test worked."))
        message = Message.objects.filter(key=str(fact.content["value"].get("card")), recipient=fact.person).first()
        if message is None:
            return Outcome(_("This card is for someone else."), is_refusal=True)
        nudge()
        messages.lock_recipient(message.recipient_id)
        lifecycle.lock_own_items(message.sections.values("intent__concern"))
        # A press proves that the card arrived, even if Feishu's answer to our sending it was lost.
        outcomes.record_sent(message, fact.content["message_id"], fact.occurred_at)
        messages.lock(message)
        try:
            toast, is_refusal = on_own_button(message, fact) or _act(message, fact), False
        except Refused as refusal:
            toast, is_refusal = str(refusal), True
        message.refresh_from_db()
        return Outcome(toast, is_refusal, cards.draw(message))


def _act(message: Message, fact: Fact) -> str:
    match fact.content["value"].get("do"):
        case "useful" | "not_useful" as verdict:
            message.was_useful = verdict == "useful"
            message.save(update_fields=["was_useful"])
            return _("Thank you for telling me.")
        case "why":
            respond(fact, [explanation(section.intent) for section in message.sections.all()])
            return _("I will tell you in the chat.")
        case "choose":
            respond(
                fact, [_("Please pick the colleague. If they are not listed, type their name.")], _asked(message, fact)
            )
            return _("The list is in the chat.")
        case "misread":
            return _take_back(message, fact)
        case str(meaning) if meaning in Answer.Meaning.values and meaning != Answer.Meaning.UNCLEAR:
            return _answer(message, fact, meaning)
    raise Refused(_("I do not know this button."))


def _asked(message: Message, fact: Fact) -> list[Intent]:
    """The matter that the control belongs to, or for one at the foot of the card, all that it suits."""
    matter, do = fact.content["value"].get("matter"), fact.content["value"]["do"]
    on_card = Intent.objects.filter(sections__message=message, void_reason="").order_by("concern")
    if questions := [each for each in on_card if (each.pk == matter if matter else do in answers_for(each))]:
        return questions
    raise Refused(_("This no longer needs an answer from you."))


def _answer(message: Message, fact: Fact, meaning: str) -> str:
    until = fact.content["until"]
    for question in _asked(message, fact):
        answer = Answer(
            person=message.recipient,
            meaning=meaning,
            until=until and datetime.fromisoformat(until),
            colleague=_colleague(fact.content["colleague"]),
            fact=fact,
            given_at=fact.occurred_at,
        )
        answer_question(question, answer)
    return _("Noted: %(conclusion)s") % {"conclusion": conclusion(answer, message.recipient)}


def _colleague(open_id: str) -> Person | None:
    if not open_id:
        return None
    if colleague := resolve_person_by_channel("feishu", open_id):
        return colleague
    raise Refused(_("I do not have that colleague on record. Please ask an admin to add them."))


def _take_back(message: Message, fact: Fact) -> str:
    understood = message.recipient.answers.meaningful().filter(fact__reply=message)
    questions, refusal = [], Refused(_("That has been taken back already."))
    for answer in understood.order_by("concern"):
        try:
            questions.append(retract(answer))
        except Refused as error:
            refusal = error
    if not questions:
        raise refusal
    respond(fact, [_("Sorry about that. I have taken it back; please tell me with the buttons.")], questions)
    return _("Taken back.")
