"""Drawing a message as a Feishu card."""

from dataclasses import replace
from itertools import groupby
from urllib.parse import quote

from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from connectors.feishu import elements
from connectors.feishu.elements import Element
from connectors.feishu.markup import MAX_CARD_BYTES, card_bytes, inert_markdown
from facts.models.statuses import LONGEST_NOTE
from outreach.channels.face import Control, Face, Form, Panel, as_buttons
from outreach.models import Message

# Updating a card adds a line to each matter.
ROOM_FOR_UPDATES = 1500
LONGEST_SUMMARY = 60
LONGEST_NAME = 50
# A field's name is one of these, and then the place of its form on the card.
NOTE, TIME, PERSON, NAME = "note", "time", "person", "name"


def draw(face: Face) -> Element:
    """A crowded card first loses the note fields, and then all controls but those of a form that is open."""
    for forms in (face.forms, _without_notes(face), [each if each.is_open else Form() for each in face.forms]):
        if _fits(card := _draw(face, forms), room=0):
            break
    return card


def can_be_drawn(face: Face) -> bool:
    return _fits(_draw(face, _without_notes(face)), ROOM_FOR_UPDATES)


def _without_notes(face: Face) -> list[Form]:
    return [each if each.is_open else replace(each, note="") for each in face.forms]


def _fits(card: Element, room: int) -> bool:
    return elements.count(card) <= elements.MOST_ELEMENTS and card_bytes(card) <= MAX_CARD_BYTES - room


def _draw(face: Face, forms: list[Form]) -> Element:
    message = face.message
    with translation.override(message.recipient.language):
        body = [elements.text(message.preface, small=message.lane != Message.Lane.REPLY)] if message.preface else []
        for place, panel in enumerate(face.panels):
            body += [elements.rule()] if body else []
            body += _words(panel) + _form(face, forms[place], place)
        if forms[-1].controls:
            body += [elements.rule(), *_form(face, forms[-1], len(face.panels))]
        if not (message.buttons or any(panel.form.controls for panel in face.panels)):
            return elements.card(_("From Qinghai"), "grey", body, _summary(face))
        if message.lane == Message.Lane.EMERGENCY:
            return elements.card(
                _("Urgent, from Qinghai"), "red", body, _("Urgent: %(what)s") % {"what": _summary(face)}
            )
        return elements.card(_("From Qinghai"), "blue", body, _summary(face))


def _summary(face: Face) -> str:
    titles = [each.title for each in face.panels] if face.message.lane != Message.Lane.REPLY else []
    first = Truncator(" ".join((titles[0] if titles else face.message.preface).split())).chars(LONGEST_SUMMARY)
    if (more := len(titles) - 1) < 1:
        return first
    return ngettext("%(first)s, and %(n)d more matter", "%(first)s, and %(n)d more matters", more) % {
        "first": first,
        "n": more,
    }


def _words(matter: Panel) -> list[Element]:
    heading = f"**{inert_markdown(matter.title)}**"
    if matter.url:
        heading += "  [{}]({})".format(_("Open it"), quote(matter.url, safe=":/?#@!$&+,;=%"))
    details = [f"<font color='grey'>{inert_markdown(line)}</font>" for line in matter.details.splitlines()]
    words = "\n".join(filter(None, [matter.status, matter.words]))
    return [elements.markdown("\n".join([heading, *details])), *([elements.text(words)] if words else [])]


def _form(face: Face, form: Form, place: int) -> list[Element]:
    hint = [elements.text(form.hint)] if form.hint else []
    if not (face.message.has_fields and (fields := _fields(face, form, place))):
        return hint + _rows([(each, _button(each)) for each in as_buttons(form, face.colleagues)])
    buttons = [(each, elements.submitting(_button(each), f"do_{place}_{n}")) for n, each in enumerate(form.controls)]
    return [*hint, elements.form(f"form_{place}", fields + _rows(buttons))]


def _fields(face: Face, form: Form, place: int) -> list[Element]:
    fields = [elements.time_field(f"{TIME}_{place}", form.time)] if form.time else []
    if form.person and face.colleagues:
        fields.append(
            elements.choice_field(
                f"{PERSON}_{place}", form.person, {each.open_id: str(each) for each in face.colleagues}
            )
        )
        fields.append(elements.text_field(f"{NAME}_{place}", _("Or type a name that is not listed"), LONGEST_NAME))
    if form.note:
        matter, typed = face.typed
        typed = typed if form.controls[0].value.get("matter") == matter else ""
        fields.append(elements.text_field(f"{NOTE}_{place}", _("Add a note"), LONGEST_NOTE, typed))
        fields.append(elements.text(form.note, small=True))
    return fields


def _button(control: Control) -> Element:
    if control.kind == "aside":
        return elements.link_button(control.label, control.value)
    return elements.button(control.label, control.value, control.is_main)


def _rows(buttons: list[tuple[Control, Element]]) -> list[Element]:
    rows = []
    for kind, group in groupby(buttons, key=lambda each: each[0].kind):
        drawn = [button for _control, button in group]
        rows += drawn if kind == "option" else [elements.row(drawn)]
    return rows
