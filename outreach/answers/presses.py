"""Button presses. Only the database is touched, so Feishu has its answer well within three seconds."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from concerns.intents import redraw
from concerns.models import Intent
from facts import inbox
from facts.models import Fact
from outreach.answers import Refused
from outreach.answers.corrections import retract
from outreach.answers.effects import answer_question
from outreach.answers.questions import answers_for
from outreach.answers.responses import respond
from outreach.channels.face import Face
from outreach.delivery import outcomes
from outreach.delivery.faces import full_face
from outreach.models import Answer, Message
from outreach.snapshot import Snapshot, deciding, lock_recipient
from outreach.wording.statements import conclusion, explanation
from people.directory import resolve_person_by_channel
from people.models import Person
from stages.nudges import nudge

# On the card that `qinghai doctor` sends, which is in no outbox.
TEST_BUTTON = "test"


@dataclass(frozen=True)
class Outcome:
    toast: str
    is_refusal: bool = False
    face: Face | None = None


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
        lock_recipient(message.recipient_id)
        try:
            toast, is_refusal = on_own_button(message, fact), False
        except Refused as refusal:
            toast, is_refusal = str(refusal), True
        return _press(message, fact, toast, is_refusal)


def _press(message: Message, fact: Fact, toast: str | None, is_refusal: bool) -> Outcome:
    colleague = resolve_person_by_channel("feishu", fact.content["colleague"]) if fact.content["colleague"] else None
    echoed = Intent.objects.filter(answers__fact=message.in_reply_to_id) if message.in_reply_to_id else None
    with deciding(messages=[message], intents=echoed, people=[colleague and colleague.pk]) as snapshot:
        (message,) = snapshot.messages
        # A press proves that the card arrived, even if the channel's answer to our sending it was lost.
        outcomes.record_sent(snapshot, message, fact.content["message_id"], fact.occurred_at)
        # The answer to the press changes the card, and we cannot know whether that arrives.
        snapshot.plan.set(message, shown="")
        try:
            toast = toast or _act(snapshot, message, fact, colleague and snapshot.company.people[colleague.pk])
        except Refused as refusal:
            toast, is_refusal = str(refusal), True
    return Outcome(toast, is_refusal, full_face(snapshot, message))


def _act(snapshot: Snapshot, message: Message, fact: Fact, colleague: Person | None) -> str:
    match fact.content["value"].get("do"):
        case "useful" | "not_useful" as verdict:
            snapshot.plan.set(message, was_useful=verdict == "useful")
            return _("Thank you for telling me.")
        case "why":
            respond(snapshot, fact, [explanation(section.intent) for section in snapshot.sections_of(message)])
            return _("I will tell you in the chat.")
        case "choose":
            prompt = _("Please pick the colleague. If they are not listed, type their name.")
            respond(snapshot, fact, [prompt], _asked(snapshot, message, fact))
            return _("The list is in the chat.")
        case "misread":
            return _take_back(snapshot, message, fact)
        case str(meaning) if meaning in Answer.Meaning.values and meaning != Answer.Meaning.UNCLEAR:
            if fact.content["colleague"] and not colleague:
                raise Refused(_("I do not have that colleague on record. Please ask an admin to add them."))
            return _answer(snapshot, message, fact, meaning, colleague)
    raise Refused(_("I do not know this button."))


def _asked(snapshot: Snapshot, message: Message, fact: Fact) -> list[Intent]:
    """The matter that the control belongs to, or for one at the foot of the card, all that it suits."""
    wanted, do = fact.content["value"].get("matter"), fact.content["value"]["do"]
    on_card = [each.intent for each in snapshot.sections_of(message) if not each.intent.void_reason]
    if questions := [
        each for each in on_card if (each.pk == wanted if wanted else do in answers_for(snapshot.matter_of(each), each))
    ]:
        return questions
    raise Refused(_("This no longer needs an answer from you."))


def _answer(snapshot: Snapshot, message: Message, fact: Fact, meaning: str, colleague: Person | None) -> str:
    until = fact.content["until"] and datetime.fromisoformat(fact.content["until"])
    for question in _asked(snapshot, message, fact):
        if (matter := snapshot.matter_of(question)) is None:
            snapshot.plan.set(question, is_answered=True)
            redraw(snapshot.plan, [question])
            return _("Noted: %(conclusion)s") % {"conclusion": _("All is well")}
        said = {"meaning": meaning, "until": until, "colleague": colleague}
        answer = Answer(person=message.recipient, fact=fact, given_at=fact.occurred_at, **said)
        answer_question(matter, question, answer)
    return _("Noted: %(conclusion)s") % {"conclusion": conclusion(answer, message.recipient)}


def _take_back(snapshot: Snapshot, message: Message, fact: Fact) -> str:
    questions, refusal = [], Refused(_("That has been taken back already."))
    for matter in snapshot.matters.values():
        for answer in [
            each for each in matter.clear_answers if each.fact_id and each.fact_id == message.in_reply_to_id
        ]:
            try:
                questions.append(retract(matter, answer))
            except Refused as error:
                refusal = error
    if not questions:
        raise refusal
    snapshot.plan.set(message, buttons=[])
    respond(snapshot, fact, [_("Sorry about that. I have taken it back; please tell me with the buttons.")], questions)
    return _("Taken back.")
