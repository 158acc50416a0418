"""Feishu: cards with pickers, files, a key for each message, and a chat that can be read back."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from connectors.errors import BadContent
from connectors.feishu import cardkit, client, files
from connectors.feishu.events import CardPress, IncomingMessage, parse_event, picked_time
from connectors.feishu.markdown import for_a_card
from connectors.feishu.markup import inert_text
from connectors.feishu.pace import Allowance
from outreach.channels import feishu_answers as answers
from outreach.channels import feishu_cards as cards
from outreach.channels.base import Channel, ChatMessage, Pressed, Receipt, Said
from outreach.channels.face import Face
from outreach.models import Answer, Attachment, Message


class Feishu(Channel):
    name = "feishu"
    # Feishu keeps a key for an hour, of which the margin covers a slow call and a clock that is off.
    key_lifetime = timedelta(minutes=55)
    pace = Allowance(50, 1000)
    takes_files = True
    takes_markdown = True

    def parse(self, payload: dict[str, Any]) -> Said | Pressed | None:
        event = parse_event(payload)
        if isinstance(event, CardPress):
            return _pressed(event)
        if event is None:
            return None
        return _said(event) if event.is_direct else _said_to_the_bot(event)

    def acknowledge(self, press: Pressed, toast: str, is_refusal: bool, face: Face | None) -> dict[str, Any]:
        response = {"toast": {"type": "warning" if is_refusal else "success", "content": toast}} if toast else {}
        return response | ({"card": {"type": "raw", "data": cards.draw(face)}} if face else {})

    def render(self, face: Face) -> dict[str, Any]:
        if face.file:
            return {"image_key" if face.file.is_image else "file_key": face.file.file_key}
        if face.message.as_card and face.message.is_markdown:
            return answers.draw(face.message)
        return cards.draw(face) if face.message.as_card else {"text": inert_text(face.message.text)}

    def fits(self, face: Face) -> bool:
        return cards.can_be_drawn(face)

    def send(self, address: str, face: Face) -> Receipt:
        message_type: client.MessageType = "interactive" if face.message.as_card else "text"
        if face.file:
            _upload(face.file)
            message_type = "image" if face.file.is_image else "file"
        message = face.message
        content = answers.by_its_id(message) if message.as_card and message.stream_id else self.render(face)
        if message.thread_id:
            return client.reply_in_thread(message.parent_id, message_type, content, message.send_key)
        return client.send(address, message_type, content, message.send_key)

    def update(self, address: str, face: Face) -> None:
        if face.message.as_card and face.message.stream_id:
            answers.update_stream(face.message)
        elif face.message.as_card:
            client.patch_card(face.message.channel_message_id, self.render(face))

    def open_stream(self, message: Message) -> str:
        return cardkit.create(answers.draw(message))

    def read_back(self, chat_id: str, since: datetime) -> list[ChatMessage]:
        return client.sent_since(chat_id, since) if chat_id else super().read_back(chat_id, since)

    def mark(self, face: Face) -> str:
        message = face.message
        if face.file:
            return face.file.file_key or message.key
        if message.as_card and message.is_markdown:
            return client.serialize(for_a_card(message.preface))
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
    content["message_id"] = message.message_id
    if message.attachments:
        content["attachments"] = message.attachments
    return Said(f"feishu:{message.message_id}", message.open_id, message.chat_id, message.sent_at, content)


def _said_to_the_bot(message: IncomingMessage) -> Said | None:
    """Of a group's messages, only those that mention the bot."""
    others = {name: open_id for name, open_id in message.mentions.items() if open_id != client.bot_open_id()}
    if not (bot_names := message.mentions.keys() - others.keys()):
        return None
    text = (message.text or "").replace(f"@{bot_names.pop()}", "", 1).strip()
    said, there = _said(message), {"group": message.chat_id, "thread_id": message.thread_id}
    return replace(said, content=said.content | there | {"text": text, "mentions": others}, in_group=True)


def _pressed(press: CardPress) -> Pressed:
    filled = {name.partition("_")[0]: value for name, value in press.form.items() if isinstance(value, str)}
    # On the cards of the first release, a picker stood alone and sent its own choice.
    filled.setdefault(cards.TIME if press.value.get("do") == Answer.Meaning.LATER else cards.PERSON, press.option)
    content = {
        "message_id": press.message_id,
        "value": press.value,
        "until": picked_time(press, filled[cards.TIME]) if filled.get(cards.TIME) else None,
        "colleague": filled.get(cards.PERSON) or str(press.value.get("colleague", "")),
    }
    typed = {name: filled[name].strip() for name in (cards.NOTE, cards.NAME) if filled.get(name)}
    return Pressed(press.event_id, press.open_id, press.chat_id, press.pressed_at, content | typed)
