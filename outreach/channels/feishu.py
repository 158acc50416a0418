"""Feishu: cards with pickers, files, a key for each message, and a chat that can be read back."""

from datetime import datetime, timedelta
from typing import Any

from connectors.errors import BadContent
from connectors.feishu import client, files
from connectors.feishu.events import CardPress, IncomingMessage, parse_event, picked_time
from connectors.feishu.markup import inert_text
from connectors.feishu.pace import Allowance
from outreach.channels import feishu_cards as cards
from outreach.channels.base import Channel, ChatMessage, Pressed, Receipt, Said
from outreach.channels.face import Face
from outreach.models import Answer, Attachment


class Feishu(Channel):
    name = "feishu"
    # Feishu keeps a key for an hour, of which the margin covers a slow call and a clock that is off.
    key_lifetime = timedelta(minutes=55)
    pace = Allowance(50, 1000)
    takes_files = True

    def parse(self, payload: dict[str, Any]) -> Said | Pressed | None:
        event = parse_event(payload)
        if isinstance(event, CardPress):
            return _pressed(event)
        if event is None:
            return None
        return _said(event) if event.is_direct else _said_to_the_bot(event)

    def acknowledge(self, press: Pressed, toast: str, is_refusal: bool, face: Face | None) -> dict[str, Any]:
        response: dict[str, Any] = {"toast": {"type": "warning" if is_refusal else "success", "content": toast}}
        return response | ({"card": {"type": "raw", "data": cards.draw(face)}} if face else {})

    def render(self, face: Face) -> dict[str, Any]:
        if face.file:
            return {"image_key" if face.file.is_image else "file_key": face.file.file_key}
        return cards.draw(face) if face.message.as_card else {"text": inert_text(face.message.text)}

    def fits(self, face: Face) -> bool:
        return cards.can_be_drawn(face)

    def send(self, address: str, face: Face) -> Receipt:
        message_type: client.MessageType = "interactive" if face.message.as_card else "text"
        if face.file:
            _upload(face.file)
            message_type = "image" if face.file.is_image else "file"
        return client.send(address, message_type, self.render(face), face.message.send_key)

    def update(self, address: str, face: Face) -> None:
        if face.message.as_card:
            client.patch_card(face.message.channel_message_id, cards.draw(face))

    def read_back(self, chat_id: str, since: datetime) -> list[ChatMessage]:
        return client.sent_since(chat_id, since) if chat_id else super().read_back(chat_id, since)

    def mark(self, face: Face) -> str:
        message = face.message
        if face.file:
            return face.file.file_key or message.key
        return message.key if message.as_card else client.serialize(inert_text(message.text))


def _upload(file: Attachment) -> None:
    if file.file_key:
        return
    try:
        file.file_key = files.upload(file.name, bytes(file.data), file.is_image)
    except BadContent:
        if not file.is_image:
            raise
        # A picture that Feishu will not show, such as a very long one, can still go as a file.
        file.file_key, file.is_image = files.upload(file.name, bytes(file.data), as_image=False), False
    file.data = b""
    file.save()


def _said(message: IncomingMessage) -> Said:
    content: dict[str, Any] = {"text": message.text, "parent_id": message.parent_id, "mentions": message.mentions}
    if message.attachment:
        content["attachment"] = message.attachment | {"message_id": message.message_id}
    return Said(f"feishu:{message.message_id}", message.open_id, message.chat_id, message.sent_at, content)


def _said_to_the_bot(message: IncomingMessage) -> Said | None:
    """Of a group's messages, only those that mention the bot."""
    others = {name: open_id for name, open_id in message.mentions.items() if open_id != client.bot_open_id()}
    if not (bot_names := message.mentions.keys() - others.keys()):
        return None
    text = (message.text or "").replace(f"@{bot_names.pop()}", "", 1).strip()
    content = {"group": message.chat_id, "text": text, "parent_id": message.parent_id, "mentions": others}
    return Said(
        f"feishu:{message.message_id}", message.open_id, message.chat_id, message.sent_at, content, in_group=True
    )


def _pressed(press: CardPress) -> Pressed:
    picks_a_time = press.value.get("do") == Answer.Meaning.LATER
    content = {
        "message_id": press.message_id,
        "value": press.value,
        "until": picked_time(press) if picks_a_time else None,
        "colleague": "" if picks_a_time else press.option,
    }
    return Pressed(press.event_id, press.open_id, press.chat_id, press.pressed_at, content)
