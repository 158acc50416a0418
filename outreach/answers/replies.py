"""Typed replies. A reply is data: at most it picks one of the answers that the person's buttons offer."""

import logging
import re
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from concerns.models import Intent
from concerns.reasons import Reason
from concerns.titles import sensitive_topic_in
from connectors import llm
from facts import inbox
from facts.models import Fact
from outreach.answers import Refused
from outreach.answers.effects import answer_question
from outreach.answers.questions import WORKER, answers_for, is_for_a_manager, questions_at
from outreach.answers.responses import respond, respond_with
from outreach.chat import Button
from outreach.delivery import doubts
from outreach.ladder import moves
from outreach.language.reading import Question, Reading, Understood, read_reply
from outreach.matter import Matter
from outreach.models import Answer, Message
from outreach.snapshot import Snapshot, deciding, load
from outreach.wording.statements import conclusion, explanation, title_of
from people.binding import binding_instructions
from people.deadlines import resolve_deadline
from people.directory import resolve_person_by_channel, resolve_person_by_name
from people.models import Person

log = logging.getLogger(__name__)

Meaning = Answer.Meaning

CHECK_IN_LIFE = timedelta(days=1)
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
    doubts.look_for_cards(fact.person, fact.source, fact.content["chat_id"])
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
    named = {each.colleague: _colleague(each.colleague, fact) for each in reply.reading.answers if each.colleague}
    people = [fact.person_id, *(each.pk for each in named.values() if each)]
    checking_in = fact.person.intents.filter(
        reason=Reason.SILENCE, is_answered=False, sent_at__gt=fact.occurred_at - CHECK_IN_LIFE
    )
    concerns = [each.concern_id for each in reply.questions]
    with (
        deciding(concerns=concerns, people=people, intents=checking_in) as snapshot,
        translation.override(fact.person.language),
    ):
        questions, meant = ([snapshot.intent(each.pk) for each in some] for some in (reply.questions, reply.meant))
        colleagues = {name: snapshot.company.people[each.pk] for name, each in named.items() if each}
        if snapshot.notices and not meant:
            _hear_after_silence(snapshot, fact)
        else:
            _act(snapshot, fact, questions, meant, reply.reading, colleagues)
    return True


def give_telegram_code(fact: Fact) -> None:
    assert fact.person
    respond_with(fact, binding_instructions(fact.person))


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
    snapshot = load(concerns=filter(None, (each.concern_id for each in questions)))
    asked = [
        Question(
            title_of(each),
            _role(each),
            answers_for(snapshot.matter_of(each), each) or WORKER,
            each.concern_id in quoted,
        )
        for each in (snapshot.intent(question.pk) for question in questions)
    ]
    try:
        return read_reply(fact.content["text"], asked, follows=follows)
    except llm.ModelError as error:
        log.warning("Fact %s was not read by the model: %s", fact.pk, error)
        return None


def _role(question: Intent) -> str:
    if question.kind == Intent.Kind.APPROVAL:
        return "approver"
    return "manager" if is_for_a_manager(question) else "blocker" if question.turn and question.turn.blocks else "owner"


def _act(
    snapshot: Snapshot,
    fact: Fact,
    questions: list[Intent],
    meant: list[Intent],
    reading: Reading,
    colleagues: dict[str, Person],
) -> None:
    text = fact.content["text"] or ""
    lines: list[str] = []
    understood = {questions[each.question]: each for each in reading.answers}
    if topic := sensitive_topic_in(text, snapshot.company.policy) or reading.sensitive_kind:
        ended = [questions[index] for index in reading.sensitive or () if not questions[index].void_reason] or meant
        lines.append(_end_for_sensitive(snapshot, fact, ended, topic))
        understood = {question: each for question, each in understood.items() if question not in ended}
        meant = []
    unsettled, buttons = [] if understood else meant, []
    for question, each in understood.items():
        try:
            lines.append(_take(_matter(snapshot, question), fact, question, each, colleagues))
            buttons = [Button(_("That is not what I meant"), "misread", None)]
        except Refused as refusal:
            lines.append(_("“%(title)s”: %(because)s") % {"title": title_of(question), "because": refusal})
            unsettled.append(question)
    if not topic and (reading.asks_back or ASKS_WHY.search(text)):
        lines += _explain(fact, meant)
    unsettled = [question for question in unsettled if _keep(_matter(snapshot, question), fact, question)]
    respond(snapshot, fact, lines or [_why_not_understood(fact, unsettled)], unsettled, buttons)


def _hear_after_silence(snapshot: Snapshot, fact: Fact) -> None:
    """Any word at all says that they are there."""
    plan, company, text = snapshot.plan, snapshot.company, fact.content["text"] or ""
    for question in snapshot.notices:
        plan.set(question, is_answered=True)
    lines = _explain(fact, []) if ASKS_WHY.search(text) else [_("Thank you for letting me know.")]
    if topic := sensitive_topic_in(text, company.policy):
        lines = [_what_becomes_of_it(moves.pass_on_topic(plan, company, snapshot.notices[0].recipient, topic))]
    respond(snapshot, fact, lines)


def _matter(snapshot: Snapshot, question: Intent) -> Matter:
    return snapshot.matters[question.concern_id or 0]


def _take(matter: Matter, fact: Fact, question: Intent, understood: Understood, colleagues: dict[str, Person]) -> str:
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
        answer.until = resolve_deadline(understood.when, fact.occurred_at, matter.company.hours(person))
        if answer.until is None:
            raise Refused(_("When exactly? Please pick a date and time."))
    elif understood.colleague and answer.meaning in (Meaning.BLOCKED, Meaning.HAND_TO):
        if understood.colleague not in colleagues:
            raise Refused(_("I am not sure which colleague you mean. Please pick them from the list."))
        answer.colleague = colleagues[understood.colleague]
    answer_question(matter, question, answer)
    return _("Noted for “%(title)s”: %(conclusion)s") % {
        "title": title_of(question),
        "conclusion": conclusion(answer, person),
    }


def _colleague(name: str, fact: Fact) -> Person | None:
    name, mentions = name.removeprefix("@"), fact.content["mentions"]
    if name in mentions:
        return resolve_person_by_channel(fact.source, mentions[name])
    found = resolve_person_by_name(name)
    return found[0] if len(found) == 1 else None


def _keep(matter: Matter, fact: Fact, question: Intent) -> bool:
    """A6. False if the question turns out to need no answer any more."""
    answer = Answer(person=question.recipient, meaning=Meaning.UNCLEAR, fact=fact, given_at=fact.occurred_at)
    try:
        answer_question(matter, question, answer)
    except Refused:
        return False
    return True


def _end_for_sensitive(snapshot: Snapshot, fact: Fact, questions: list[Intent], topic: str) -> str:
    matters = [_matter(snapshot, each) for each in questions if _keep(_matter(snapshot, each), fact, each)]
    if not matters:
        return _("That is not a topic I handle, and I have not passed it on. Please take it to your manager or HR.")
    for matter in matters:
        moves.end_for_sensitive(matter, topic)
    moves.notify_sensitive(matters[0], about=questions[0].recipient)
    notice = next((each for each in matters[0].unsent if each.kind == Intent.Kind.SENSITIVE), None)
    return _what_becomes_of_it(notice)


def _what_becomes_of_it(notice: Intent | None) -> str:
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
