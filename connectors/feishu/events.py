"""Reads the two kinds of event that people cause: a message to the bot, and a press on a card."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from connectors.errors import MalformedEvent

__all__ = ["CardPress", "IncomingMessage", "MalformedEvent", "listed_message", "parse_event", "picked_time"]

T = TypeVar("T")
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
PLACEHOLDER = re.compile(r"@_(?:user_\d+|all)")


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
    # For a file or a picture: its `key` and `name`, and `is_image`.
    attachment: dict[str, Any] | None = None


@dataclass(frozen=True)
class CardPress:
    event_id: str
    open_id: str
    message_id: str
    chat_id: str
    pressed_at: datetime
    value: dict[str, Any]
    option: str


def parse_event(envelope: dict[str, Any]) -> IncomingMessage | CardPress | None:
    """None for other kinds of event, and for what bots write."""
    if not isinstance(envelope, dict):
        raise MalformedEvent("The event is not a JSON object")
    # Events in the 1.0 envelope, such as approvals, have no header.
    if "header" not in envelope:
        return None
    match _required(envelope, "header.event_type"):
        case "im.message.receive_v1" if _required(envelope, "event.sender.sender_type") == "user":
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
    if _optional(item, "sender.sender_type", "") != "user":
        return None
    mentions = _optional(item, "mentions", list[Any]())
    message = item | {
        "chat_type": "group",
        "message_type": item.get("msg_type"),
        # In place of a recalled message's JSON there is a notice in plain words.
        "content": "" if item.get("deleted") else _optional(item, "body.content", ""),
        "mentions": [_as_in_events(mention) for mention in mentions],
    }
    return _message({"event": {"sender": {"sender_id": {"open_id": item["sender"].get("id")}}, "message": message}})


def picked_time(press: CardPress) -> datetime:
    """What was chosen in a `picker_datetime`, in the time zone of the person's device."""
    try:
        return datetime.strptime(press.option, "%Y-%m-%d %H:%M %z")
    except ValueError:
        raise MalformedEvent(f"{press.option!r} is not a time like '2026-03-02 15:00 +0800'") from None


def _message(envelope: dict[str, Any]) -> IncomingMessage:
    mentions = _optional(envelope, "event.message.mentions", list[Any]())
    names = {_required(mention, "key"): _optional(mention, "name", "") for mention in mentions}
    open_ids = {_optional(mention, "name", ""): _optional(mention, "id.open_id", "") for mention in mentions}
    message_type = _required(envelope, "event.message.message_type")
    serialized = _optional(envelope, "event.message.content", "")
    text = _text(message_type, serialized)
    return IncomingMessage(
        message_id=_required(envelope, "event.message.message_id"),
        open_id=_required(envelope, "event.sender.sender_id.open_id"),
        chat_id=_required(envelope, "event.message.chat_id"),
        is_direct=_required(envelope, "event.message.chat_type") == "p2p",
        sent_at=_time(envelope, "event.message.create_time"),
        text=None if text is None else _with_names(text, {"@_all": "all"} | names),
        parent_id=_optional(envelope, "event.message.parent_id", ""),
        mentions={name: open_id for name, open_id in open_ids.items() if name and open_id},
        attachment=_attachment(message_type, serialized),
    )


def _attachment(message_type: str, serialized: str) -> dict[str, Any] | None:
    with suppress(ValueError):
        match message_type, json.loads(serialized):
            case "file", {"file_key": str(key), "file_name": str(name)}:
                return {"key": key, "name": name, "is_image": False}
            case "image", {"image_key": str(key)}:
                return {"key": key, "name": "image.png", "is_image": True}
    return None


def _as_in_events(mention: Any) -> dict[str, Any]:
    open_id = _optional(mention, "id", "")
    return {**mention, "id": {"open_id": open_id}}


def _press(envelope: dict[str, Any]) -> CardPress:
    return CardPress(
        event_id=_required(envelope, "header.event_id"),
        open_id=_required(envelope, "event.operator.open_id"),
        message_id=_required(envelope, "event.context.open_message_id"),
        chat_id=_required(envelope, "event.context.open_chat_id"),
        pressed_at=_time(envelope, "header.create_time"),
        value=_optional(envelope, "event.action.value", dict[str, Any]()),
        option=_optional(envelope, "event.action.option", ""),
    )


def _text(message_type: str, serialized: str) -> str | None:
    # A message that was recalled at once can arrive without content.
    if message_type not in ("text", "post") or not serialized:
        return None
    try:
        content = json.loads(serialized)
    except ValueError:
        raise MalformedEvent("event.message.content is not JSON") from None
    if message_type == "text":
        return _optional(content, "text", "")
    paragraphs = _optional(content, "content", list[Any]())
    if not all(isinstance(paragraph, list) for paragraph in paragraphs):
        raise MalformedEvent("A paragraph of the post is not a list")
    lines = ["".join(map(_node_text, paragraph)) for paragraph in paragraphs]
    # A post of pictures alone is as unreadable as a picture.
    return "\n".join([_optional(content, "title", ""), *lines]).strip() or None


def _node_text(node: Any) -> str:
    text = _optional(node, "text", "")
    match _required(node, "tag"):
        case "at":
            name = _optional(node, "user_name", "")
            return f"@{name}" if name else _optional(node, "user_id", "")
        case "a":
            href = _optional(node, "href", "")
            return href if text in ("", href) else f"[{text}]({href})"
        case "emotion":
            return f"[{_optional(node, 'emoji_type', '')}]"
    return text


def _with_names(text: str, names: dict[str, str]) -> str:
    def named(found: re.Match[str]) -> str:
        # Digits typed straight after a mention run into its number, so the longest known key wins.
        key = max((key for key in names if found[0].startswith(key)), key=len, default=None)
        return found[0] if key is None else f"@{names[key]}{found[0].removeprefix(key)}"

    return PLACEHOLDER.sub(named, text)


def _time(envelope: dict[str, Any], path: str) -> datetime:
    digits = _required(envelope, path)
    try:
        # Events count milliseconds and card callbacks microseconds; the length tells which.
        return EPOCH + timedelta(microseconds=int(digits) * (1 if len(digits) > 14 else 1000))
    except (ValueError, OverflowError):
        raise MalformedEvent(f"{path} is not a timestamp") from None


def _required(source: Any, path: str) -> str:
    if value := _optional(source, path, ""):
        return value
    raise MalformedEvent(f"{path} is missing")


def _optional(source: Any, path: str, default: T) -> T:
    for key in path.split("."):
        if not isinstance(source, dict):
            raise MalformedEvent(f"{path} is not inside a JSON object")
        source = source.get(key)
        if source is None:
            return default
    if not isinstance(source, type(default)):
        raise MalformedEvent(f"{path} is a {type(source).__name__}, not a {type(default).__name__}")
    return source
