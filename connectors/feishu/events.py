"""Reads the two kinds of event that people cause: a message to the bot, and a press on a card."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from connectors.errors import MalformedEvent
from connectors.feishu.content import read_content
from connectors.feishu.fields import moment, optional, required

__all__ = ["CardPress", "IncomingMessage", "MalformedEvent", "listed_message", "parse_event", "picked_time"]


@dataclass(frozen=True)
class IncomingMessage:
    message_id: str
    open_id: str
    chat_id: str
    is_direct: bool
    sent_at: datetime
    text: str | None
    parent_id: str
    mentions: dict[str, str]
    attachments: list[dict[str, str]] = field(default_factory=list)
    # Set in a topic, or in a thread of replies.
    thread_id: str = ""

    @property
    def attachment(self) -> dict[str, Any] | None:
        """The first file or picture."""
        files = (each for each in self.attachments if each["kind"] in ("file", "image"))
        return next((each | {"is_image": each["kind"] == "image"} for each in files), None)


@dataclass(frozen=True)
class CardPress:
    event_id: str
    open_id: str
    message_id: str
    chat_id: str
    pressed_at: datetime
    value: dict[str, Any]
    option: str
    # What was in the fields of the form that the button belongs to, by their names.
    form: dict[str, Any] = field(default_factory=dict)


def parse_event(envelope: dict[str, Any]) -> IncomingMessage | CardPress | None:
    """None for other kinds of event, and for what bots write."""
    if not isinstance(envelope, dict):
        raise MalformedEvent("The event is not a JSON object")
    # Events in the 1.0 envelope, such as approvals, have no header.
    if "header" not in envelope:
        return None
    match required(envelope, "header.event_type"):
        case "im.message.receive_v1" if required(envelope, "event.sender.sender_type") == "user":
            return _message(envelope)
        case "card.action.trigger":
            return _press(envelope)
    return None


def is_from_a_chat(envelope: dict[str, Any]) -> bool:
    match envelope:
        case {"header": {"event_type": "im.message.receive_v1" | "card.action.trigger"}}:
            return True
    return False


def listed_message(item: Any) -> IncomingMessage | None:
    """A message of a group's history, as its event would have told it. None for what bots and the system write."""
    if optional(item, "sender.sender_type", "") != "user":
        return None
    mentions = optional(item, "mentions", list[Any]())
    message = item | {
        "chat_type": "group",
        "message_type": item.get("msg_type"),
        # In place of a recalled message's JSON there is a notice in plain words.
        "content": "" if item.get("deleted") else optional(item, "body.content", ""),
        "mentions": [_as_in_events(mention) for mention in mentions],
    }
    return _message({"event": {"sender": {"sender_id": {"open_id": item["sender"].get("id")}}, "message": message}})


def picked_time(press: CardPress, chosen: str = "") -> datetime:
    """What was chosen in a `picker_datetime`, in the time zone of the person's device."""
    chosen = chosen or press.option
    try:
        return datetime.strptime(chosen, "%Y-%m-%d %H:%M %z")
    except ValueError:
        raise MalformedEvent(f"{chosen!r} is not a time like '2026-03-02 15:00 +0800'") from None


def _message(envelope: dict[str, Any]) -> IncomingMessage:
    content = read_content(
        required(envelope, "event.message.message_type"),
        optional(envelope, "event.message.content", ""),
        optional(envelope, "event.message.mentions", list[Any]()),
    )
    return IncomingMessage(
        message_id=required(envelope, "event.message.message_id"),
        open_id=required(envelope, "event.sender.sender_id.open_id"),
        chat_id=required(envelope, "event.message.chat_id"),
        is_direct=required(envelope, "event.message.chat_type") == "p2p",
        sent_at=moment(envelope, "event.message.create_time"),
        text=content.text,
        parent_id=optional(envelope, "event.message.parent_id", ""),
        mentions=content.mentions,
        attachments=content.attachments,
        thread_id=optional(envelope, "event.message.thread_id", ""),
    )


def _as_in_events(mention: Any) -> dict[str, Any]:
    open_id = optional(mention, "id", "")
    return {**mention, "id": {"open_id": open_id}}


def _press(envelope: dict[str, Any]) -> CardPress:
    return CardPress(
        event_id=required(envelope, "header.event_id"),
        open_id=required(envelope, "event.operator.open_id"),
        message_id=required(envelope, "event.context.open_message_id"),
        chat_id=required(envelope, "event.context.open_chat_id"),
        pressed_at=moment(envelope, "header.create_time"),
        value=optional(envelope, "event.action.value", dict[str, Any]()),
        option=optional(envelope, "event.action.option", ""),
        form=optional(envelope, "event.action.form_value", dict[str, Any]()),
    )
