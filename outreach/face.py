"""What a message shows, in any channel. It follows the present state, so the same code updates a card in place."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from concerns.models import Intent
from concerns.reasons import Reason
from outreach import controls, messages
from outreach.controls import Control
from outreach.models import Message, Section
from outreach.plain import plain_statement
from outreach.statements import conclusion, headline

ENDED_BY_AN_ANSWER = (Reason.SAID_DONE, Reason.DISMISSED, Reason.NOT_A_PROMISE, Reason.MOVED_ON)


@dataclass(frozen=True)
class Matter:
    intent: Intent
    title: str
    url: str
    details: str
    words: str
    controls: list[Control]


def matters(message: Message) -> list[Matter]:
    return [_matter(section) for section in messages.sections_of(message)]


def as_text(message: Message) -> str:
    """What was written, without the controls: for the record, and for when Feishu rejects the card."""
    parts = [(message.preface,), *map(_written, messages.sections_of(message))]
    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in parts)))


def _written(section: Section) -> tuple[str, str, str, str]:
    if not section.message.is_bare or section.intent.kind == Intent.Kind.SENSITIVE:
        return section.title, section.details, section.wording, section.notice
    why = _("The chat's content check refused the title, so only the id is shown.")
    return section.intent.concern.item_id, why, plain_statement(section.intent), section.notice


def _matter(section: Section) -> Matter:
    intent, item = section.intent, section.intent.concern.item
    is_named = intent.kind != Intent.Kind.SENSITIVE
    # A confidential title is added only here, so that no stored text, page or prompt holds it.
    is_confidant = is_named and item.owner_id == intent.recipient_id and not section.message.is_bare
    # The source has not let a successor in on it.
    is_confidant &= item.handed_over_at is None
    title, details, wording, notice = _written(section)
    return Matter(
        intent=intent,
        title=headline(item.private_title) if item.private_title and is_confidant else title,
        url=item.url if is_named else "",
        details=details,
        words="\n".join(filter(None, [wording, _outcome(intent) or notice])),
        controls=controls.for_matter(section.message, intent),
    )


def _outcome(intent: Intent) -> str:
    # Their own answer is the news, unless something else has ended the matter since.
    answers = intent.concern.answers.meaningful()
    own = answers.filter(person=intent.recipient).last() if intent.is_answered else None
    is_last_word = own and intent.void_reason in ENDED_BY_AN_ANSWER and own == answers.last()
    if own and (intent.void_reason in ("", Reason.ANSWERED) or is_last_word):
        return _("✔ Your answer: %(conclusion)s") % {"conclusion": conclusion(own, intent.recipient)}
    if not intent.void_reason:
        return ""
    # Only the notice's recipient may learn that a topic was sensitive.
    reason = Reason.MOVED_ON if intent.void_reason == Reason.SENSITIVE else Reason(intent.void_reason)
    return _("✔ %(reason)s Nothing more is needed here.") % {"reason": reason.label}
