"""Telegram: buttons but no pickers, no key for a message, and no way to read a chat back."""

from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from connectors import telegram
from connectors.errors import ServiceError
from connectors.feishu.pace import Allowance
from connectors.telegram import LONGEST_TEXT, MOST_BUTTONS, Button, Post, length
from outreach.channels.base import Channel, Pressed, Receipt, Said
from outreach.channels.face import Control, Face
from outreach.models import Answer, Message
from people.directory import Account, resolve_person_by_channel
from people.models import ChannelBinding, Person, Policy
from people.worktime import working_time

MOST_COLLEAGUES = 12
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
                return Said(f"telegram:{chat}:{number}", str(chat), str(chat), datetime.fromtimestamp(at, UTC), content)
            case {"callback_query": {"id": str(query), "from": {"id": int(sender)}, "data": str(data)}}:
                person = resolve_person_by_channel(self.name, str(sender))
                pressed = str(payload["callback_query"].get("message", {}).get("message_id", ""))
                content = {"message_id": pressed, **(_read_button(data, person) if person else {})}
                return Pressed(query, str(sender), str(sender), None, content)
        return None

    def acknowledge(self, press: Pressed, toast: str, is_refusal: bool, face: Face | None) -> None:
        # After a restart the press may be too old to answer. It has counted all the same.
        with suppress(ServiceError):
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
        # Listing colleagues takes many buttons, so it happens only in a reply about one matter.
        colleagues = face.colleagues[:MOST_COLLEAGUES] if message.in_reply_to_id and len(face.panels) == 1 else []
        paragraphs, keyboard = [message.preface], []
        for number, panel in enumerate(face.panels, 1):
            mark = f"{number}. " if len(face.panels) > 1 else ""
            effects = [each.effect for each in panel.controls if each.effect and colleagues]
            lines = [mark + panel.title, panel.url, panel.details, panel.words, *effects]
            paragraphs.append("\n".join(filter(None, lines)))
            keyboard += _rows(message, panel.controls, mark, colleagues)
        keyboard += _rows(message, [each for each in face.footer if each.kind != "person"], "", [])
        return Post("\n\n".join(filter(None, paragraphs)), keyboard, [each.url for each in face.panels if each.url])


def _rows(message: Message, offered: list[Control], mark: str, colleagues: list[Account]) -> list[list[Button]]:
    def button(label: str, control: Control, do: str = "", choice: object = "") -> Button:
        # Telegram allows 64 bytes, so rows are named by number. Whoever presses is checked against the message.
        data = f"{message.pk}:{control.value.get('matter') or ''}:{do or control.value['do']}:{choice}"
        return Button(mark + label, data)

    rows = []
    for kind, group in groupby(offered, key=lambda control: control.kind):
        if kind == "time":
            (picker,) = group
            days = {0: _("By the end of today"), 1: _("One more working day"), 3: _("Three more working days")}
            rows.append([button(label, picker, choice=count) for count, label in days.items()])
        elif kind == "option":
            rows += [[button(each.label, each)] for each in group]
        elif kind != "person":
            rows.append([button(each.label, each) for each in group])
        elif not colleagues:
            rows += [[button(each.label, each, do="choose")] for each in group]
        else:
            for picker in group:
                label = _("waiting for %(name)s") if picker.value["do"] == "blocked" else _("handed to %(name)s")
                choices = [button(label % {"name": each.name}, picker, choice=each.binding_id) for each in colleagues]
                rows += [choices[start : start + 3] for start in range(0, len(choices), 3)]
    return rows


def _read_button(data: str, person: Person) -> dict[str, Any]:
    """The same content as a press in Feishu has. A client can send any data, so nothing in it is trusted."""
    message_id, matter, do, choice, *_rest = [*data.split(":"), "", "", ""]
    message = person.messages.filter(pk=_number(message_id)).first()
    value = {"card": message and message.key, "matter": _number(matter) if matter else None, "do": do}
    if do == Answer.Meaning.LATER:
        until = _end_of_work(person, int(choice)) if choice in ("0", "1", "3") else None
        return {"value": value, "until": until, "colleague": ""}
    colleague = ChannelBinding.objects.filter(pk=_number(choice), channel="feishu").first()
    # A choice that names nobody must be refused, and not read as "blocked by nobody in particular".
    return {"value": value, "until": None, "colleague": colleague.channel_id if colleague else choice}


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 18 else -1


def _end_of_work(person: Person, more_days: int) -> datetime:
    hours, end = working_time(person, Policy.current()), timezone.now()
    # Outside working hours, "today" can only mean the next working day, which is also one more.
    for _day in range(max(1, more_days + (hours.next_working(end) == end))):
        end = hours.end_of_shift(hours.next_working(end))
    return end
