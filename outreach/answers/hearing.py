"""Having a typed reply read. This may call Feishu and the model, so it comes before the transaction that acts."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import translation
from django.utils.text import Truncator

from concerns.models import Intent
from connectors import llm
from facts.models import Fact
from facts.statuses import standing_statuses, status_lines
from outreach.answers.effects import MOST_RESTARTS, evasions
from outreach.answers.questions import WORKER, answers_for, is_for_a_manager, questions_at
from outreach.delivery import doubts
from outreach.language.reading import NEEDS_CHOICE, Question, Reading, Speaker, read_reply
from outreach.matter import Matter
from outreach.models import Answer
from outreach.snapshot import load
from outreach.wording.answers import news_of
from outreach.wording.background import background_of
from outreach.wording.statements import facts_of, own_history, title_of
from people.directory import names_in
from people.models import Person

log = logging.getLogger(__name__)

# With more matters than this, the model is given only the title and the status of each.
MOST_TOLD_IN_FULL = 3
LONGEST_IN_VIEW = 160
ONE_EXCHANGE = timedelta(hours=4)


@dataclass(frozen=True)
class Reply:
    questions: list[Intent]
    # Those that the message may be about when it does not say.
    meant: list[Intent]
    reading: Reading
    was_read: bool


def read(fact: Fact, follows: str = "") -> Reply:
    assert fact.person
    doubts.look_for_cards(fact.person, fact.source, fact.content["chat_id"])
    questions = questions_at(fact.person, fact.occurred_at)
    quoted = _quoted_matters(fact)
    # An answer to a card whose matters are over must not land on whatever else happens to be open.
    meant = [each for each in questions if not each.void_reason and (each.concern_id in quoted or not quoted)]
    reading = _read(fact, questions, quoted, follows) if meant else None
    return Reply(questions, meant, reading or Reading([]), was_read=reading is not None)


def matters_in_view(person: Person, moment: datetime) -> list[str]:
    """A6: for the agent, which takes a request that came in place of an answer. Each is a title and its status."""
    asked = [each for each in questions_at(person, moment) if not each.void_reason][-MOST_TOLD_IN_FULL:]
    statuses = standing_statuses([each.subject.pk for each in asked if each.subject])
    lines = (
        [title_of(each), *status_lines(statuses.get(each.subject.pk, [])[-1:], person)]
        for each in asked
        if each.subject
    )
    return [Truncator(" · ".join(each)).chars(LONGEST_IN_VIEW) for each in lines]


def _quoted_matters(fact: Fact) -> set[int]:
    assert fact.person
    if not (parent_id := fact.content["parent_id"]):
        return set()
    quoted = fact.person.messages.filter(channel=fact.source, channel_message_id=parent_id)
    shown = quoted.values_list("sections__intent__concern", "in_reply_to__answers__concern")
    return {concern_id for pair in shown for concern_id in pair if concern_id}


def _read(fact: Fact, questions: list[Intent], quoted: set[int], follows: str) -> Reading | None:
    if not (fact.person and fact.content["text"] and llm.is_configured()):
        return None
    snapshot = load(concerns=filter(None, (each.concern_id for each in questions)))
    pairs = [(snapshot.matters[each.concern_id or 0], snapshot.intent(each.pk)) for each in questions]
    with translation.override(fact.person.language):
        asked = [_as_question(*pair, pair[1].concern_id in quoted, len(pairs) <= MOST_TOLD_IN_FULL) for pair in pairs]
    last = fact.person.messages.filter(
        created_at__gt=fact.occurred_at - ONE_EXCHANGE, in_reply_to__answers__isnull=False
    ).last()
    may_be_asked = any(evasions(matter, fact.person) < MOST_RESTARTS for matter, _question in pairs)
    speaker = Speaker(fact.person.language, last.preface if last else "", may_be_asked)
    try:
        return read_reply(fact.content["text"], asked, follows=follows, speaker=speaker, names=names_in)
    except llm.ModelError as error:
        log.warning("Fact %s was not read by the model: %s", fact.pk, error)
        return None


def _as_question(matter: Matter, question: Intent, is_quoted: bool, in_full: bool) -> Question:
    answers: list[str] = list(answers_for(matter, question) or WORKER)
    if Answer.Meaning.BLOCKED in answers and matter.company.manager_of(question.recipient):
        answers.append(NEEDS_CHOICE)
    known = news_of(matter, question)
    if in_full:
        known = [*facts_of(matter, question.recipient), *background_of(matter), *own_history(matter, question), *known]
    return Question(title_of(question), _role(question), answers, is_quoted, known if in_full else known[-1:])


def _role(question: Intent) -> str:
    if question.kind == Intent.Kind.APPROVAL:
        return "approver"
    return "manager" if is_for_a_manager(question) else "blocker" if question.turn and question.turn.blocks else "owner"
