"""Telegram: buttons but no fields, no key for a message, and no way to read a chat back."""

from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from connectors import telegram
from connectors.errors import ServiceError
from connectors.feishu.pace import Allowance
from connectors.telegram import LONGEST_TEXT, MOST_BUTTONS, Button, Post, length
from outreach.channels.base import Channel, Pressed, Receipt, Said
from outreach.channels.face import Control, Face, Form, as_buttons
from outreach.models import Answer, Message
from people.directory import Account, resolve_person_by_channel
from people.models import ChannelBinding, Person

Meaning = Answer.Meaning

# Those that a note alone completes.
TAKE_A_NOTE = (Meaning.TELL, Meaning.QUESTION, Meaning.DECIDE, Meaning.BLOCKED, Meaning.WAITING)
BUTTONS_IN_A_ROW = 2
ROOM_FOR_UPDATES = 600


class Telegram(Channel):
    name = "telegram"
    key_lifetime = timedelta()
    pace = Allowance(30, 1800)

    def parse(self, payload: dict[str, Any]) -> Said | Pressed | None:
        match payload:
            case {
                "message": {"chat": {"type": "private", "id": int(chat)}, "message_id": int(number), "date": int(at)}
            }:
                message = payload["message"]
                parent_id = str(message.get("reply_to_message", {}).get("message_id", ""))
                content = {"text": message.get("text"), "parent_id": parent_id, "mentions": {}}
                sent_at = datetime.fromtimestamp(at, UTC)
                if note := _as_a_note(str(chat), parent_id, content["text"]):
                    return Pressed(f"{chat}:{number}", str(chat), str(chat), sent_at, note)
                return Said(f"telegram:{chat}:{number}", str(chat), str(chat), sent_at, content)
            case {"callback_query": {"id": str(query), "from": {"id": int(sender)}, "data": str(data)}}:
                person = resolve_person_by_channel(self.name, str(sender))
                pressed = str(payload["callback_query"].get("message", {}).get("message_id", ""))
                content = {"message_id": pressed, **(_read_button(data, person) if person else {})}
                return Pressed(query, str(sender), str(sender), None, content)
        return None

    def acknowledge(self, press: Pressed, toast: str, is_refusal: bool, face: Face | None) -> None:
        # After a restart the press may be too old to answer. It has counted all the same.
        with suppress(ServiceError):
            if not press.content.get("is_typed"):
                telegram.answer_press(press.event_id, toast)

    def render(self, face: Face) -> dict[str, Any]:
        return asdict(_draw(face))

    def fits(self, face: Face) -> bool:
        post = _draw(face)
        return length(post.text) <= LONGEST_TEXT - ROOM_FOR_UPDATES and sum(map(len, post.keyboard)) <= MOST_BUTTONS

    def send(self, address: str, face: Face) -> Receipt:
        return telegram.send(address, _draw(face))

    def update(self, address: str, face: Face) -> None:
        telegram.edit(address, face.message.channel_message_id, _draw(face))


def _draw(face: Face) -> Post:
    message = face.message
    with translation.override(message.recipient.language):
        paragraphs, keyboard = [message.preface], []
        for number, panel in enumerate(face.panels, 1):
            mark = f"{number}. " if len(face.panels) > 1 else ""
            lines = [
                mark + panel.title,
                panel.url,
                panel.details,
                panel.status,
                panel.words,
                *_advice(message, panel.form),
            ]
            paragraphs.append("\n".join(filter(None, lines)))
            keyboard += _rows(message, panel.form, mark, face.colleagues)
        keyboard += _rows(message, face.footer, "", face.colleagues)
        text = "\n\n".join(filter(None, [*paragraphs, face.footer.hint]))
        return Post(text, keyboard, [each.url for each in face.panels if each.url])


def _advice(message: Message, form: Form) -> list[str]:
    if not (form.is_open and message.opened in TAKE_A_NOTE):
        return [form.hint]
    return [form.hint, _("To send a note, reply to this message with it."), form.note]


def _rows(message: Message, form: Form, mark: str, colleagues: list[Account]) -> list[list[Button]]:
    def button(control: Control) -> Button:
        # Telegram allows 64 bytes, so rows are named by number. Whoever presses is checked against the message.
        value = control.value
        colleague = next((each.binding_id for each in colleagues if each.open_id == value.get("colleague")), "")
        choice = value.get("of", value.get("days", colleague))
        return Button(mark + control.label, f"{message.pk}:{value.get('matter') or ''}:{value['do']}:{choice}")

    rows = []
    for kind, group in groupby(as_buttons(form, colleagues), key=lambda control: control.kind):
        buttons = list(map(button, group))
        width = {"option": 1, "button": BUTTONS_IN_A_ROW}.get(kind, len(buttons))
        rows += [buttons[start : start + width] for start in range(0, len(buttons), width)]
    return rows


def _read_button(data: str, person: Person) -> dict[str, Any]:
    """The same content as a press in Feishu has. A client can send any data, so nothing in it is trusted."""
    message_id, matter, do, choice, *_rest = [*data.split(":"), "", "", ""]
    message = person.messages.filter(pk=_number(message_id)).first()
    value = {"card": message and message.key, "matter": _number(matter) if matter else None, "do": do}
    if do not in (Meaning.BLOCKED, Meaning.HAND_TO):
        more = {"of": choice} if do == "open" else {"days": _number(choice)} if choice else {}
        return {"value": value | more, "until": None, "colleague": ""}
    colleague = ChannelBinding.objects.filter(pk=_number(choice), channel="feishu").first()
    # A choice that names nobody must be refused, and not read as "blocked by nobody in particular".
    return {"value": value, "until": None, "colleague": colleague.channel_id if colleague else choice}


def _as_a_note(chat: str, parent_id: str, text: str | None) -> dict[str, Any] | None:
    """A reply to a message whose form is open, and which said who would read it."""
    if not (parent_id and text and (person := resolve_person_by_channel(Telegram.name, chat))):
        return None
    card = person.messages.filter(channel=Telegram.name, channel_message_id=parent_id, opened__in=TAKE_A_NOTE).first()
    if card is None:
        return None
    value = {"card": card.key, "matter": card.opened_for, "do": card.opened}
    return {"message_id": parent_id, "value": value, "until": None, "colleague": "", "note": text, "is_typed": True}


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 18 else -1
