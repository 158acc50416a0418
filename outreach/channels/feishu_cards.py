"""Drawing a message as a Feishu card."""

from itertools import groupby
from urllib.parse import quote

from django.utils import translation
from django.utils.translation import gettext as _

from connectors.feishu import elements
from connectors.feishu.elements import Element
from connectors.feishu.markup import MAX_CARD_BYTES, card_bytes, inert_markdown
from outreach.channels.face import Control, Face, Panel
from outreach.models import Message

COLLEAGUES_FOR_A_WHOLE_CARD = 40
# Updating a card adds a line to each matter.
ROOM_FOR_UPDATES = 1500


def draw(face: Face) -> Element:
    colleagues = [account.open_id for account in face.colleagues]
    card = _draw(face, colleagues, inline_pickers=True)
    return card if _fits(card) else _draw(face, colleagues, inline_pickers=False)


def can_be_drawn(face: Face) -> bool:
    return _fits(_draw(face, ["ou_" + "x" * 32] * COLLEAGUES_FOR_A_WHOLE_CARD, inline_pickers=False))


def _fits(card: Element) -> bool:
    return card_bytes(card) <= MAX_CARD_BYTES - ROOM_FOR_UPDATES and elements.count(card) <= elements.MOST_ELEMENTS


def _draw(face: Face, colleagues: list[str], inline_pickers: bool) -> Element:
    """Without `inline_pickers`, a button fetches the matter on a card of its own, where the list has room."""
    message = face.message
    with translation.override(message.recipient.language):
        body = [elements.text(message.preface, small=message.lane != Message.Lane.REPLY)] if message.preface else []
        for panel in face.panels:
            body += [elements.rule()] if body else []
            body += _words(panel) + _controls(panel.controls, colleagues, inline_pickers)
        if face.footer:
            body += [elements.rule(), *_controls(face.footer, colleagues[:COLLEAGUES_FOR_A_WHOLE_CARD], True)]
        if not (message.buttons or any(panel.controls for panel in face.panels)):
            return elements.card(_("From Qinghai"), "grey", body)
        if message.lane == Message.Lane.EMERGENCY:
            return elements.card(_("Urgent, from Qinghai"), "red", body)
        return elements.card(_("From Qinghai"), "blue", body)


def _words(matter: Panel) -> list[Element]:
    heading = f"**{inert_markdown(matter.title)}**"
    if matter.url:
        heading += "  [{}]({})".format(_("Open it"), quote(matter.url, safe=":/?#@!$&+,;=%"))
    details = [f"<font color='grey'>{inert_markdown(line)}</font>" for line in matter.details.splitlines()]
    words = [elements.text(matter.words)] if matter.words else []
    return [elements.markdown("\n".join([heading, *details])), *words]


def _controls(offered: list[Control], colleagues: list[str], inline_pickers: bool) -> list[Element]:
    drawn = []
    for kind, group in groupby(offered, key=lambda control: control.kind):
        if kind == "button":
            drawn.append(elements.row([elements.button(each.label, each.value, each.is_main) for each in group]))
        elif kind == "option":
            drawn += [elements.button(each.label, each.value) for each in group]
        elif kind == "aside":
            drawn.append(elements.row([elements.link_button(each.label, each.value) for each in group]))
        elif kind == "time":
            drawn += [elements.time_picker(each.label, each.value) for each in group]
        elif not inline_pickers:
            drawn += [elements.button(each.label, each.value | {"do": "choose"}) for each in group]
        elif colleagues:
            drawn += [elements.person_picker(each.label, each.value, colleagues, each.effect) for each in group]
    return drawn
