"""Typed replies. A reply is data: at most it picks one of the answers that the person's buttons offer."""

import re
from datetime import timedelta

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from concerns.models import Intent
from concerns.reasons import Reason
from concerns.titles import sensitive_topic_in
from concerns.work_state import may_be_named
from connectors import llm
from facts import inbox
from facts.models import Fact
from outreach.answers import Refused, sensitive
from outreach.answers.hearing import Reply, read
from outreach.answers.responses import respond, respond_with
from outreach.answers.understood import Response, take
from outreach.answers.work_state import note_reading
from outreach.chat import Button
from outreach.language.reading import Reading, names_plainly
from outreach.matter import Matter
from outreach.models import Message
from outreach.snapshot import Snapshot, deciding
from outreach.wording.statements import explanation, title_of
from people.binding import binding_instructions
from people.directory import resolve_person_by_channel, resolve_person_by_name
from people.models import Person

__all__ = ["Reply", "handle_reply", "read"]

CHECK_IN_LIFE = timedelta(days=1)
ASKS_FOR_TELEGRAM = re.compile(r"(/|绑定\s*)telegram", re.IGNORECASE)
ASKS_WHY = re.compile(
    r"(为什么|为啥|为何|干嘛|怎么会?).{0,6}[找问催发].{0,3}我|\bwhy\b.{0,30}\b(me|contacted)\b", re.IGNORECASE
)
QUESTION_MARK = re.compile("[?？]")


@transaction.atomic
def handle_reply(fact: Fact, reply: Reply, buttons: tuple[Button, ...] = ()) -> bool:
    """Act on a colleague's direct message, and answer it, with any `buttons`. False if another worker has."""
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
        text, reading = fact.content["text"] or "", reply.reading
        topic = sensitive_topic_in(text, snapshot.company.policy) or reading.sensitive_kind
        if snapshot.notices and not meant:
            _hear_after_silence(snapshot, fact, topic)
        elif topic:
            sensitive.hear(
                snapshot, fact, [each for each in meant if names_plainly(text, title_of(each))] or meant, topic
            )
        else:
            response = _take_all(snapshot, fact, questions, meant, reading, colleagues)
            _respond(snapshot, fact, meant, reading, response, buttons)
    return True


def give_telegram_code(fact: Fact) -> None:
    assert fact.person
    respond_with(fact, binding_instructions(fact.person))


def _take_all(
    snapshot: Snapshot,
    fact: Fact,
    questions: list[Intent],
    meant: list[Intent],
    reading: Reading,
    colleagues: dict[str, Person],
) -> Response:
    response = Response(unsettled=[] if reading.answers else meant)
    for understood in reading.answers:
        question = questions[understood.question]
        try:
            take(_matter(snapshot, question), fact, question, understood, colleagues, response)
        except Refused as refusal:
            response.lines.append(_("“%(title)s”: %(because)s") % {"title": title_of(question), "because": refusal})
            response.unsettled.append(question)
    response.unsettled = [each for each in response.unsettled if _keep(_matter(snapshot, each), fact, each)]
    return response


def _keep(matter: Matter, fact: Fact, question: Intent) -> bool:
    return any(each.fact_id == fact.pk for each in matter.answers) or sensitive.keep_as_unclear(matter, fact, question)


def _respond(
    snapshot: Snapshot, fact: Fact, meant: list[Intent], reading: Reading, response: Response, more: tuple[Button, ...]
) -> None:
    said = reading.response
    # At most one thing is asked, and code knows best what is missing.
    if QUESTION_MARK.search(said) and (response.opened or "ask_manager" in response.buttons):
        said = ""
    lines = [said, *response.lines, "" if QUESTION_MARK.search(said) else response.question]
    if ASKS_WHY.search(fact.content["text"] or "") or (reading.asks_back and not said and not response.lines):
        lines += _explain(fact, meant)
    if reading.is_cleared:
        snapshot.plan.set(fact, content=fact.content | {"is_cleared": True})
        # The focus could be any of the matters that they were asked about.
        is_nameable = all(may_be_named(each.item, each.policy) for each in snapshot.matters.values())
        snapshot.plan.call(note_reading, fact, reading.focus if is_nameable else "", reading.preference)
        if reading.preference:
            lines.append(_("I have put this in your profile: %(wish)s") % {"wish": reading.preference})
    lines = list(filter(None, lines)) or [_why_not_understood(fact, response.unsettled)]
    buttons = [*(Button(label, do, None) for do, label in response.buttons.items()), *more]
    respond(snapshot, fact, lines, response.unsettled, buttons, response.opened)


def _hear_after_silence(snapshot: Snapshot, fact: Fact, topic: str) -> None:
    """Any word at all says that they are there."""
    for question in snapshot.notices:
        snapshot.plan.set(question, is_answered=True)
    if topic:
        sensitive.pass_on(snapshot, fact, snapshot.notices[0].recipient, topic)
    else:
        asks_why = ASKS_WHY.search(fact.content["text"] or "")
        respond(snapshot, fact, _explain(fact, []) if asks_why else [_("Thank you for letting me know.")])


def _matter(snapshot: Snapshot, question: Intent) -> Matter:
    return snapshot.matters[question.concern_id or 0]


def _colleague(name: str, fact: Fact) -> Person | None:
    name, mentions = name.removeprefix("@"), fact.content["mentions"]
    if name in mentions:
        return resolve_person_by_channel(fact.source, mentions[name])
    found = resolve_person_by_name(name)
    return found[0] if len(found) == 1 else None


def _explain(fact: Fact, questions: list[Intent]) -> list[str]:
    assert fact.person
    latest = fact.person.messages.filter(status=Message.Status.SENT, in_reply_to=None).last()
    intents = questions or [section.intent for section in (latest.sections.all() if latest else ())]
    return [_("This is why I wrote to you:"), *map(explanation, intents)] if intents else []


def _why_not_understood(fact: Fact, questions: list[Intent]) -> str:
    """None of these thanks anyone, as the message may have been a request that nobody carried out."""
    if fact.content["text"] is None:
        return _("Sorry, I can only read text.")
    if not questions:
        return _("Nothing here is waiting for your answer, and I have done nothing with this message.")
    if not llm.is_configured():
        return _("I have kept your message, but cannot act on it or pass it on. Please use the buttons, and the note.")
    return _("I am not sure what that means for the work. Could you use the buttons, and the note?")
