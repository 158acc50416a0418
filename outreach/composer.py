"""Having the model put a card into words (W1, W2). It is called outside any transaction."""

import logging
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.db.models import Min
from django.utils import timezone, translation

from concerns.models import Intent
from concerns.reasons import Reason
from connectors import llm
from facts.models import Fact
from outreach.delivery import messages
from outreach.gate.checking import has_more_to_take, may_leave, review_all
from outreach.gate.traffic import load_traffic, strangers
from outreach.ladder import moves
from outreach.language.writing import Brief, Draft, write
from outreach.matter import Matter
from outreach.models import Message, Section
from outreach.notices import kind_of
from outreach.snapshot import Snapshot, deciding, load
from outreach.wording import finishing
from outreach.wording.background import background_of, reader_of
from outreach.wording.statements import own_history, words_of
from people.context import private_notes
from people.directory import names_in
from people.models import Policy

log = logging.getLogger(__name__)

EMERGENCY_PATIENCE = timedelta(seconds=10)
COMPOSING = Message.Status.COMPOSING


def compose(message: Message) -> None:
    if llm.is_configured():
        try:
            if not ((snapshot := _if_worth_writing(message)) and _have_the_model_write(snapshot)):
                return
        except llm.ModelError as error:
            log.warning("Message %s was not written by the model: %s", message.pk, error)
            if message.lane != Message.Lane.EMERGENCY and _can_wait(message):
                _postpone(message, error)
                return
    finish(message)


def _can_wait(message: Message) -> bool:
    """W2. A card that is put together again has waited since the first try."""
    tries = Message.objects.filter(sections__intent__sections__message=message, failures__gt=0)
    first = tries.aggregate(at=Min("created_at"))["at"] or message.created_at
    return timezone.now() < first + timedelta(minutes=Policy.current().model_wait_minutes)


def _if_worth_writing(message: Message) -> Snapshot | None:
    with deciding(messages=[message], waiting_for=[message.recipient_id] if message.failures else []) as snapshot:
        (message,) = snapshot.messages
        if message.status != COMPOSING:
            return None
        review_all(snapshot)
        traffic = load_traffic([message.recipient_id], snapshot.company)
        is_outgrown = message.failures and has_more_to_take(snapshot, traffic, message)
        if is_outgrown or not may_leave(snapshot, traffic, message):
            messages.withdraw(snapshot, message)
    return snapshot if message.status == COMPOSING else None


def compose_message(intent: Intent, seconds: float | None = None) -> Draft:
    """The model's wording of one intent, from its facts, its history and the reader's context slice."""
    snapshot = load(intents=Intent.objects.filter(pk=intent.pk))
    return _draft(snapshot, snapshot.intent(intent.pk), seconds)


def _draft(snapshot: Snapshot, intent: Intent, seconds: float | None) -> Draft:
    words, matter = words_of(snapshot, intent), snapshot.matter_of(intent)
    brief = Brief(
        kind=intent.kind,
        purpose=words.statement,
        title=words.title,
        facts=words.facts,
        history=words.history,
        reader=reader_of(intent.recipient),
        asks=intent.kind in Intent.QUESTIONS,
        news=words.news,
    )
    if matter and intent.kind != Intent.Kind.SENSITIVE:
        with translation.override(intent.recipient.language):
            brief = _with_the_matter(brief, matter, intent)
    return write(brief, private=_private_words(intent), seconds=seconds, names=names_in)


def _with_the_matter(brief: Brief, matter: Matter, intent: Intent) -> Brief:
    concerned = intent.recipient if intent.kind == Intent.Kind.REMIND else intent.about
    return replace(
        brief,
        background=background_of(matter),
        history=brief.history or own_history(matter, intent),
        unreached=any(each.status == Intent.Status.UNREACHABLE for each in matter.intents if each.turn == intent.turn),
        has_replied=any(each.person == concerned for each in matter.all_answers if each.concern == matter.concern),
    )


def _private_words(intent: Intent) -> list[str]:
    people, typed = {intent.about, intent.recipient}, Fact.objects.none()
    if intent.concern:
        people.add(intent.concern.owner)
        typed = Fact.objects.filter(answers__concern=intent.concern, fact_type=Fact.Type.MESSAGE)
    return [*(note for each in people for note in private_notes(each)), *(each.content["text"] or "" for each in typed)]


def _have_the_model_write(snapshot: Snapshot) -> bool:
    """False if the message was withdrawn meanwhile."""
    (message,) = snapshot.messages
    for section in snapshot.sections_of(message):
        if section.author or ((kind := kind_of(section.intent)) and kind.is_verbatim):
            continue
        if not Message.objects.filter(pk=message.pk, status=COMPOSING).exists():
            return False
        if message.lane == Message.Lane.EMERGENCY:
            patience = message.created_at + EMERGENCY_PATIENCE - timezone.now()
            if patience <= timedelta():
                break
            draft = _draft(snapshot, section.intent, min(patience.total_seconds(), settings.QINGHAI_MODEL_SECONDS))
        else:
            draft = _draft(snapshot, section.intent, None)
            if section.intent.concern_id and (draft.sensitive_kind or draft.needs_approval):
                _heed(draft, section.intent.pk, section.intent.concern_id)
        Section.objects.filter(pk=section.pk, author="").update(wording=draft.text, author=Section.Author.MODEL)
    return True


def _heed(draft: Draft, intent_id: int, concern_id: int) -> None:
    """The model may find a matter more delicate than the rules did. It has no way to find it less so."""
    with deciding(concerns=[concern_id]) as snapshot:
        matter, intent = snapshot.matters[concern_id], snapshot.intent(intent_id)
        if intent.status != Intent.Status.CARDED or intent.kind == Intent.Kind.SENSITIVE:
            return
        if draft.sensitive_kind and not matter.concern.is_put_back and matter.concern.is_open:
            moves.end_for_sensitive_title(matter, draft.sensitive_kind)
        elif (
            draft.needs_approval
            and intent.kind == Intent.Kind.ASK
            and not intent.is_aside
            and not matter.turn.is_approved
            and matter.may_escalate
        ):
            snapshot.plan.set(matter.turn, is_delicate=True)
            moves.put_forward(matter, intent)


def _postpone(message: Message, error: llm.ModelError) -> None:
    with deciding(messages=[message]) as snapshot:
        if snapshot.messages[0].status == COMPOSING:
            messages.postpone(snapshot, snapshot.messages[0], error, Reason.MODEL_UNAVAILABLE)


def finish(message: Message) -> None:
    """State plainly whatever the model has not written."""
    with deciding(messages=[message]) as snapshot:
        (message,) = snapshot.messages
        if message.status != COMPOSING:
            return
        review_all(snapshot)
        if may_leave(snapshot, load_traffic([message.recipient_id], snapshot.company), message):
            finishing.finish(snapshot, message, is_first=bool(strangers([message.recipient_id])))
        else:
            messages.withdraw(snapshot, message)
