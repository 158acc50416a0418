"""Drawing a message as a Feishu card. It is drawn from the present state, so the same code updates it in place."""

from urllib.parse import quote

from django.utils import translation
from django.utils.translation import gettext as _

from concerns.models import Intent
from concerns.reasons import Reason
from connectors.feishu import elements
from connectors.feishu.elements import Element
from connectors.feishu.markup import MAX_CARD_BYTES, card_bytes, inert_markdown
from outreach import controls
from outreach.models import Message, Section
from outreach.questions import answers_for
from outreach.statements import conclusion
from people.directory import nearest_colleagues

# A picker has to list its people. This many leave room for two pickers on a card of one matter.
MOST_COLLEAGUES = 200
# Updating a card adds a line to each matter.
ROOM_FOR_UPDATES = 1500


def draw(message: Message) -> Element:
    typed = message.in_reply_to and message.in_reply_to.content.get("text")
    colleagues = nearest_colleagues(message.recipient, MOST_COLLEAGUES, named_in=typed or "")
    with translation.override(message.recipient.language):
        card = _draw(message, colleagues, inline_pickers=True)
        return card if fits(card) else _draw(message, colleagues, inline_pickers=False)


def fits(card: Element) -> bool:
    return card_bytes(card) <= MAX_CARD_BYTES - ROOM_FOR_UPDATES and elements.count(card) <= elements.MOST_ELEMENTS


def as_text(message: Message) -> str:
    """The same content without the controls: for the record, and for when Feishu rejects the card."""
    parts = [(message.preface,), *message.sections.values_list("title", "details", "wording", "notice")]
    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in parts)))


def _draw(message: Message, colleagues: list[str], inline_pickers: bool) -> Element:
    is_reply = message.lane == Message.Lane.REPLY
    sections = list(message.sections.select_related("intent__turn", "intent__concern__item"))
    body = [elements.text(message.preface, small=not is_reply)] if message.preface else []
    for section in sections:
        body += [elements.rule()] if body else []
        body += _words(section) + controls.for_matter(message, section.intent, colleagues, inline_pickers)
    intents = [section.intent for section in sections]
    body += controls.for_reply(message) if is_reply else controls.for_card(message, intents, colleagues)
    if not any(answers_for(intent) for intent in intents):
        return elements.card(_("From Qinghai"), "grey", body)
    if message.lane == Message.Lane.EMERGENCY:
        return elements.card(_("Urgent, from Qinghai"), "red", body)
    return elements.card(_("From Qinghai"), "blue", body)


def _words(section: Section) -> list[Element]:
    intent = section.intent
    heading = f"**{inert_markdown(section.title)}**"
    if intent.kind != Intent.Kind.SENSITIVE and (url := intent.concern.item.url):
        heading += "  [{}]({})".format(_("Open it"), quote(url, safe=":/?#@!$&+,;=%"))
    details = [f"<font color='grey'>{inert_markdown(line)}</font>" for line in section.details.splitlines()]
    words = "\n".join(filter(None, [section.wording, _outcome(intent) or section.notice]))
    return [elements.markdown("\n".join([heading, *details])), *([elements.text(words)] if words else [])]


def _outcome(intent: Intent) -> str:
    # Their own answer is the news, unless something else has ended the matter since.
    answers = intent.concern.answers.meaningful()
    own = answers.filter(person=intent.recipient).last() if intent.is_answered else None
    ended_by_an_answer = intent.void_reason in (Reason.SAID_DONE, Reason.DISMISSED, Reason.MOVED_ON)
    if own and (intent.void_reason in ("", Reason.ANSWERED) or (ended_by_an_answer and own == answers.last())):
        return _("✔ Your answer: %(conclusion)s") % {"conclusion": conclusion(own, intent.recipient)}
    if not intent.void_reason:
        return ""
    # Only the notice's recipient may learn that a topic was sensitive.
    reason = Reason.MOVED_ON if intent.void_reason == Reason.SENSITIVE else Reason(intent.void_reason)
    return _("✔ %(reason)s Nothing more is needed here.") % {"reason": reason.label}
