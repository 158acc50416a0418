"""Putting a card into words (W1, W2). The model is called outside any transaction."""

import logging
from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation

from concerns import decisions, lifecycle
from concerns.intents import current_turn
from concerns.models import Decision, Intent
from concerns.reasons import Reason
from connectors import llm
from facts.models import Fact
from outreach import cards, channels, engine, face, gate, messages
from outreach.language.writing import Brief, Draft, write
from outreach.models import Message, Section
from outreach.plain import plain_statement
from outreach.policy import may_escalate
from outreach.statements import facts_of, history_of, introduction, title_of
from people.context import build_person_context_slice, private_notes

log = logging.getLogger(__name__)

EMERGENCY_PATIENCE = timedelta(seconds=10)


def compose(message: Message) -> None:
    if llm.is_configured():
        try:
            if not (_is_worth_writing(message) and _have_the_model_write(message)):
                return
        except llm.ModelError as error:
            log.warning("Message %s was not written by the model: %s", message.pk, error)
            if message.lane != Message.Lane.EMERGENCY:
                messages.postpone(message, error, Reason.MODEL_UNAVAILABLE)
                return
    finish(message)


@transaction.atomic
def _is_worth_writing(message: Message) -> bool:
    messages.lock(message)
    if message.status != Message.Status.COMPOSING:
        return False
    if gate.may_leave(message) and not (message.failures and gate.has_more_to_take(message)):
        return True
    messages.withdraw(message)
    return False


def compose_message(intent: Intent, seconds: float | None = None) -> Draft:
    """The model's wording of one intent, from its facts, its history and the reader's context slice."""
    with translation.override(intent.recipient.language):
        brief = Brief(
            kind=intent.kind,
            purpose=plain_statement(intent),
            title=title_of(intent),
            facts=facts_of(intent),
            history=history_of(intent),
            reader=build_person_context_slice(intent.recipient_id, "notify"),
            asks=intent.kind in Intent.QUESTIONS,
            unreached=intent.turn.intents.filter(status=Intent.Status.UNREACHABLE).exists(),
        )
    return write(brief, private=_private_words(intent), seconds=seconds)


def _private_words(intent: Intent) -> list[str]:
    typed = Fact.objects.filter(answers__concern=intent.concern, fact_type=Fact.Type.MESSAGE)
    notes = [
        note for person in {intent.concern.owner, intent.about, intent.recipient} for note in private_notes(person)
    ]
    return [*notes, *(fact.content["text"] or "" for fact in typed)]


def _have_the_model_write(message: Message) -> bool:
    """False if the message was withdrawn meanwhile."""
    for section in message.sections.filter(author=""):
        if not Message.objects.filter(pk=message.pk, status=Message.Status.COMPOSING).exists():
            return False
        if message.lane == Message.Lane.EMERGENCY:
            patience = message.created_at + EMERGENCY_PATIENCE - timezone.now()
            if patience <= timedelta():
                break
            draft = compose_message(section.intent, min(patience.total_seconds(), settings.QINGHAI_MODEL_SECONDS))
        else:
            draft = compose_message(section.intent)
            _heed(draft, section.intent)
        message.sections.filter(pk=section.pk, author="").update(wording=draft.text, author=Section.Author.MODEL)
    return True


@transaction.atomic
def _heed(draft: Draft, intent: Intent) -> None:
    """The model may find a matter more delicate than the rules did. It has no way to find it less so."""
    concern = lifecycle.lock(intent.concern_id)
    intent = concern.intents.get(pk=intent.pk)
    item = concern.item
    if intent.status != Intent.Status.CARDED or intent.kind == Intent.Kind.SENSITIVE or item.is_silence:
        return
    turn = current_turn(concern)
    if draft.sensitive_kind:
        engine.end_for_sensitive_title(concern, draft.sensitive_kind)
    elif draft.needs_approval and intent.kind == Intent.Kind.ASK and not turn.is_approved and may_escalate(item):
        turn.is_delicate = True
        turn.save()
        engine.execute_outreach(intent)


@transaction.atomic
def finish(message: Message) -> None:
    """State plainly whatever the model has not written, and store the card as it will be sent."""
    messages.lock(message)
    if message.status != Message.Status.COMPOSING:
        return
    # Any other card meets the gate as it leaves, but for a draft this is the last step.
    if message.is_draft and not gate.may_leave(message):
        messages.withdraw(message)
        return
    sections = messages.sections_of(message)
    with translation.override(message.recipient.language):
        for section in sections:
            if not section.author:
                section.wording, section.author = plain_statement(section.intent), Section.Author.PLAIN
                section.save(update_fields=["wording", "author"])
        has_met_us = message.recipient.messages.filter(status=Message.Status.SENT, in_reply_to=None).exists()
        message.preface = "" if has_met_us else introduction()
    _shorten_to_fit(message, sections)
    content = {"preface": message.preface, "card": cards.draw(message), "text": face.as_text(message)}
    if message.is_draft:
        _keep_as_draft(message, content)
    else:
        messages.advance(message, Message.Status.READY, due_at=timezone.now(), failures=0, error="", **content)


def _shorten_to_fit(message: Message, sections: list[Section]) -> None:
    """Ten long matters can outgrow a card. The least urgent go on the next one."""
    while len(sections) > 1 and not channels.fits(message):
        last = sections.pop()
        Intent.objects.filter(pk=last.intent_id, status=Intent.Status.CARDED).update(
            status=Intent.Status.WAITING, check_at=timezone.now()
        )
        last.delete()


def _keep_as_draft(message: Message, content: Mapping[str, object]) -> None:
    messages.advance(message, Message.Status.DRAFT, left_at=timezone.now(), error="", **content)
    for intent in messages.locked_intents(message):
        intent.status = Intent.Status.DRAFTED
        intent.save()
        decisions.record_for_intent(intent, Decision.Action.HELD, Reason.DRAFT_MODE)
        engine.report_ask(intent)
