"""Typed replies. A reply is data: at most it picks one of the answers that the person's buttons offer."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from concerns import lifecycle
from concerns.models import Intent
from connectors import llm
from connectors.errors import ServiceError
from facts import inbox
from facts.models import Fact
from outreach import engine, outbox
from outreach.answers import Refused, answer_question
from outreach.language.reading import Question, Reading, Understood, read_reply
from outreach.models import Answer, Message
from outreach.policy import sensitive_topic_in
from outreach.questions import WORKER, answers_for, is_for_a_manager, questions_at
from outreach.responses import respond
from outreach.statements import conclusion, explanation, title_of
from people.binding import binding_instructions
from people.deadlines import resolve_deadline
from people.directory import resolve_person_by_channel, resolve_person_by_name
from people.models import Person, Policy
from people.models.layers import Channel
from people.worktime import working_time

log = logging.getLogger(__name__)

Meaning = Answer.Meaning

ASKS_FOR_TELEGRAM = re.compile(r"(/|绑定\s*)telegram", re.IGNORECASE)
ASKS_WHY = re.compile(
    r"(为什么|为啥|为何|干嘛|怎么会?).{0,6}[找问催发].{0,3}我|\bwhy\b.{0,30}\b(me|contacted)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Reply:
    questions: list[Intent]
    # Those that the message may be about when it does not say.
    meant: list[Intent]
    reading: Reading
    was_read: bool


def read(fact: Fact, follows: str = "") -> Reply:
    """This may call Feishu and the model, so it comes before the transaction that acts."""
    assert fact.person
    if fact.source == Channel.FEISHU:
        _look_for_cards_in_doubt(fact.person, fact.content["chat_id"])
    questions = questions_at(fact.person, fact.occurred_at)
    quoted = _quoted_matters(fact)
    # An answer to a card whose matters are over must not land on whatever else happens to be open.
    meant = [each for each in questions if not each.void_reason and (each.concern_id in quoted or not quoted)]
    reading = _read(fact, questions, quoted, follows) if meant else None
    return Reply(questions, meant, reading or Reading([]), was_read=reading is not None)


@transaction.atomic
def handle_reply(fact: Fact, reply: Reply) -> bool:
    """Act on a colleague's direct message, and answer it. False if another worker has."""
    assert fact.person
    if not inbox.take(fact):
        return False
    for question in reply.questions:
        lifecycle.lock(question.concern_id)
    with translation.override(fact.person.language):
        _act(fact, reply.questions, reply.meant, reply.reading)
    return True


def give_telegram_code(fact: Fact) -> None:
    assert fact.person
    respond(fact, [binding_instructions(fact.person)])


def _look_for_cards_in_doubt(person: Person, chat_id: str) -> None:
    """They may be answering a card that we do not know arrived."""
    for message in person.messages.filter(in_doubt_since__isnull=False, channel=Channel.FEISHU).exclude(
        lane=Message.Lane.REPLY
    ):
        with suppress(ServiceError):
            outbox.find_in_chat(message, chat_id)


def _quoted_matters(fact: Fact) -> set[int]:
    assert fact.person
    if not (parent_id := fact.content["parent_id"]):
        return set()
    quoted = fact.person.messages.filter(channel=fact.source, channel_message_id=parent_id)
    shown = quoted.values_list("sections__intent__concern", "in_reply_to__answers__concern")
    return {concern_id for pair in shown for concern_id in pair if concern_id}


def _read(fact: Fact, questions: list[Intent], quoted: set[int], follows: str) -> Reading | None:
    if not (fact.content["text"] and llm.is_configured()):
        return None
    asked = [
        Question(title_of(each), _role(each), answers_for(each) or WORKER, quoted=each.concern_id in quoted)
        for each in questions
    ]
    try:
        return read_reply(fact.content["text"], asked, follows=follows)
    except llm.ModelError as error:
        log.warning("Fact %s was not read by the model: %s", fact.pk, error)
        return None


def _role(question: Intent) -> str:
    if question.kind == Intent.Kind.APPROVAL:
        return "approver"
    return "manager" if is_for_a_manager(question) else "blocker" if question.turn.blocks else "owner"


def _act(fact: Fact, questions: list[Intent], meant: list[Intent], reading: Reading) -> None:
    text = fact.content["text"] or ""
    lines: list[str] = []
    understood = {questions[each.question]: each for each in reading.answers}
    if topic := sensitive_topic_in(text, Policy.current()) or reading.sensitive_kind:
        ended = [questions[index] for index in reading.sensitive or () if not questions[index].void_reason] or meant
        lines.append(_end_for_sensitive(fact, ended, topic))
        understood = {question: each for question, each in understood.items() if question not in ended}
        meant = []
    unsettled = [] if understood else meant
    for question in sorted(understood, key=lambda each: each.concern_id):
        try:
            lines.append(_take(fact, question, understood[question]))
        except Refused as refusal:
            lines.append(_("“%(title)s”: %(because)s") % {"title": title_of(question), "because": refusal})
            unsettled.append(question)
    if not topic and (reading.asks_back or ASKS_WHY.search(text)):
        lines += _explain(fact, meant)
    unsettled = [question for question in unsettled if _keep(fact, question)]
    respond(fact, lines or [_why_not_understood(fact, unsettled)], unsettled)


def _take(fact: Fact, question: Intent, understood: Understood) -> str:
    person = question.recipient
    answer = Answer(
        person=person,
        meaning=understood.meaning,
        fact=fact,
        given_at=fact.occurred_at,
        is_delicate=understood.needs_approval,
    )
    if answer.meaning == Meaning.LATER:
        answer.phrase = understood.when
        answer.until = resolve_deadline(understood.when, fact.occurred_at, working_time(person, Policy.current()))
        if answer.until is None:
            raise Refused(_("When exactly? Please pick a date and time."))
    elif understood.colleague and answer.meaning in (Meaning.BLOCKED, Meaning.HAND_TO):
        answer.colleague = _colleague(understood.colleague.removeprefix("@"), fact.content["mentions"])
    answer_question(question, answer)
    return _("Noted for “%(title)s”: %(conclusion)s") % {
        "title": title_of(question),
        "conclusion": conclusion(answer, person),
    }


def _colleague(name: str, mentions: dict[str, str]) -> Person:
    found = [resolve_person_by_channel("feishu", mentions[name])] if name in mentions else resolve_person_by_name(name)
    if len(found) != 1 or found[0] is None:
        raise Refused(_("I am not sure which colleague you mean. Please pick them from the list."))
    return found[0]


def _keep(fact: Fact, question: Intent) -> bool:
    """A6. False if the question turns out to need no answer any more."""
    answer = Answer(person=question.recipient, meaning=Meaning.UNCLEAR, fact=fact, given_at=fact.occurred_at)
    try:
        answer_question(question, answer)
    except Refused:
        return False
    return True


def _end_for_sensitive(fact: Fact, questions: list[Intent], topic: str) -> str:
    assert fact.person
    concerns = [lifecycle.lock(each.concern_id) for each in questions if _keep(fact, each)]
    if not concerns:
        return _("That is not a topic I handle, and I have not passed it on. Please take it to your manager or HR.")
    engine.end_for_sensitive(concerns, topic, about=fact.person)
    notice = concerns[0].intents.filter(kind=Intent.Kind.SENSITIVE, status=Intent.Status.WAITING).last()
    if notice is None:
        return _("That is not a topic I handle, so I have stopped following this up. Please take it to HR.")
    return _(
        "That is not a topic I handle, so I have stopped following this up. I will tell %(name)s that you raised "
        "this kind of topic, and not what you said."
    ) % {"name": notice.recipient}


def _explain(fact: Fact, questions: list[Intent]) -> list[str]:
    assert fact.person
    latest = fact.person.messages.filter(status=Message.Status.SENT, in_reply_to=None).last()
    intents = questions or [section.intent for section in (latest.sections.all() if latest else ())]
    return [_("This is why I wrote to you:"), *map(explanation, intents)] if intents else []


def _why_not_understood(fact: Fact, questions: list[Intent]) -> str:
    if fact.content["text"] is None:
        return _("Sorry, I can only read text.")
    if not questions:
        return _("Thank you. Nothing here is waiting for your answer.")
    if not llm.is_configured():
        return _("Thank you, I have kept your message. To tell me where things stand, please use the buttons.")
    return _("Thank you. I am not sure what that means for the work, so could you use the buttons?")
