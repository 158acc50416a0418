"""The last touches to a card: what no model has written is stated plainly, and what does not fit is left off."""

from django.utils import translation

from concerns import decisions
from concerns.models import Decision, Intent
from concerns.reasons import Reason
from outreach import channels
from outreach.delivery.messages import advance
from outreach.ladder.moves import report_ask
from outreach.models import Message, Section
from outreach.notices import kind_of
from outreach.snapshot import Snapshot
from outreach.wording.face import as_text, face_of
from outreach.wording.statements import introduction, words_of


def finish(snapshot: Snapshot, message: Message, is_first: bool) -> None:
    plan = snapshot.plan
    for section in snapshot.sections_of(message):
        if not section.author:
            plan.set(section, wording=words_of(snapshot, section.intent).statement, author=Section.Author.PLAIN)
    _put_preface(snapshot, message, is_first)
    for left_off in shorten_to_fit(snapshot, message, least=1):
        if left_off.status == Intent.Status.CARDED:
            plan.set(left_off, status=Intent.Status.WAITING, check_at=plan.now)
    # It may count the matters.
    _put_preface(snapshot, message, is_first)
    content = {"text": as_text(snapshot, message), "as_card": True, "error": ""}
    if message.is_draft:
        advance(snapshot, message, Message.Status.DRAFT, left_at=plan.now, **content)
        _keep_as_draft(snapshot, message)
    else:
        advance(snapshot, message, Message.Status.READY, due_at=plan.now, failures=0, **content)


def _put_preface(snapshot: Snapshot, message: Message, is_first: bool) -> None:
    said = snapshot.said_by(message)
    kind = kind_of(said[0])
    with translation.override(message.recipient.language):
        parts = [is_first and introduction(snapshot.company), kind and kind.preface and kind.preface(said)]
    snapshot.plan.set(message, preface="\n\n".join(each for each in parts if each))


def shorten_to_fit(snapshot: Snapshot, message: Message, least: int = 0) -> list[Intent]:
    """Ten long matters can outgrow a card. Returns the last ones, which are left off."""
    sections, left_off = snapshot.sections_of(message), []
    theirs = [channels.named(each.channel) for each in snapshot.company.channels_of(message.recipient)]
    while len(sections) > least and not all(channel.fits(face_of(snapshot, message)) for channel in theirs):
        section = sections.pop()
        snapshot.plan.remove(section)
        left_off.append(section.intent)
    return left_off


def _keep_as_draft(snapshot: Snapshot, message: Message) -> None:
    for intent in snapshot.said_by(message):
        snapshot.plan.set(intent, status=Intent.Status.DRAFTED)
        decisions.record_for_intent(snapshot.plan, intent, Decision.Action.HELD, Reason.DRAFT_MODE)
        if matter := snapshot.matter_of(intent):
            report_ask(matter, intent)
