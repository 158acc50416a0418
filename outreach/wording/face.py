"""What a message shows, in any channel. It follows the present state, so the same code updates a card in place."""

from django.utils import translation
from django.utils.translation import gettext as _

from concerns.models import Intent
from concerns.reasons import Reason
from concerns.titles import headline
from outreach.channels.face import Face, Panel
from outreach.matter import Matter
from outreach.models import Message, Section
from outreach.snapshot import Snapshot
from outreach.wording import controls
from outreach.wording.answers import conclusion, news_of
from outreach.wording.plain import plain_statement

ENDED_BY_AN_ANSWER = (Reason.SAID_DONE, Reason.DISMISSED, Reason.NOT_A_PROMISE, Reason.MOVED_ON)


def face_of(snapshot: Snapshot, message: Message) -> Face:
    with translation.override(message.recipient.language):
        panels = [_panel(snapshot, section) for section in snapshot.sections_of(message)]
        return Face(message, panels, controls.for_message(snapshot, message))


def as_text(snapshot: Snapshot, message: Message) -> str:
    """What was written, without the controls: for the record, and for when a channel rejects the card."""
    with translation.override(message.recipient.language):
        parts = [(message.preface,), *(_written(snapshot, section) for section in snapshot.sections_of(message))]
    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in parts)))


def _written(snapshot: Snapshot, section: Section) -> tuple[str, ...]:
    intent = section.intent
    if not (section.message.is_bare and intent.subject) or intent.kind == Intent.Kind.SENSITIVE:
        return section.title, section.details, section.status, section.wording, section.notice
    matter, why = snapshot.matter_of(intent), _("The chat's content check refused the title, so only the id is shown.")
    return intent.subject.pk, why, "", plain_statement(matter, intent) if matter else "", section.notice


def _panel(snapshot: Snapshot, section: Section) -> Panel:
    intent = section.intent
    title, details, status, wording, notice = _written(snapshot, section)
    item = intent.subject if intent.kind != Intent.Kind.SENSITIVE else None
    # A confidential title is added only here, so that no stored text, page or prompt holds it.
    # The source has not let a successor in on it.
    is_confidant = item and item.owner_id == intent.recipient_id and not item.handed_over_at
    if item and item.private_title and is_confidant and not section.message.is_bare:
        title = headline(item.private_title)
    # A card that can still be answered follows the status. Any other keeps what it said.
    if (
        (matter := snapshot.matter_of(intent))
        and not section.message.is_bare
        and (intent.is_standing or _is_theirs(matter, intent))
    ):
        status = "\n".join(news_of(matter, intent))
        if _is_theirs(matter, intent):
            # What they answered comes after the question.
            status, wording = "", "\n".join(filter(None, [wording, status]))
    words = "\n".join(filter(None, [wording, _outcome(snapshot, intent) or notice]))
    form = controls.for_matter(snapshot, section.message, intent)
    return Panel(title, item.url if item else "", details, status, words, form)


def _is_theirs(matter: Matter, intent: Intent) -> bool:
    last = matter.last_answer()
    return last is not None and last.question == intent


def _outcome(snapshot: Snapshot, intent: Intent) -> str:
    matter = snapshot.matter_of(intent)
    if matter is None and intent.is_answered:
        return _("✔ Your answer: %(conclusion)s") % {"conclusion": _("All is well")}
    # Their own answer is the news, unless something else has ended the matter since.
    answers = matter.clear_answers if matter and intent.is_answered else []
    own = next((each for each in reversed(answers) if each.person == intent.recipient), None)
    is_last_word = own and intent.void_reason in ENDED_BY_AN_ANSWER and own == answers[-1]
    if own and (intent.void_reason in ("", Reason.ANSWERED) or is_last_word):
        return _("✔ Your answer: %(conclusion)s") % {"conclusion": conclusion(own, intent.recipient)}
    if not intent.void_reason:
        return ""
    # Only the notice's recipient may learn that a topic was sensitive.
    reason = Reason.MOVED_ON if intent.void_reason == Reason.SENSITIVE else Reason(intent.void_reason)
    return _("✔ %(reason)s Nothing more is needed here.") % {"reason": reason.label}
