"""Messages that a person points to: one that they quote, those that they forward, and a group's recent talk."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any
from urllib.parse import quote

from connectors.errors import MalformedEvent
from connectors.feishu.client import MESSAGES
from connectors.feishu.content import Content, read_content
from connectors.feishu.fields import moment, optional
from connectors.feishu.reading import read, read_all


@dataclass(frozen=True)
class Said:
    message_id: str
    # An open_id, or the id of an app.
    sender: str
    at: datetime
    content: Content


def message(message_id: str) -> list[Said]:
    """A forwarded thread is followed by the messages in it."""
    return _readable(read(f"{MESSAGES}/{quote(message_id, safe='')}", is_polling=False).get("items") or [])


def recent(chat_id: str, thread_id: str, since: datetime, most: int) -> list[Said]:
    """The latest of a thread, or else of a chat, oldest first. Only a chat can be asked for by time."""
    where = {"container_id_type": "thread", "container_id": thread_id}
    if not thread_id:
        where = {"container_id_type": "chat", "container_id": chat_id, "start_time": str(int(since.timestamp()))}
    latest = read_all(MESSAGES, 50, where | {"sort_type": "ByCreateTimeDesc"}, is_polling=False)
    return _readable(islice(latest, most))[::-1]


def _readable(items: Iterable[Any]) -> list[Said]:
    return [_said(item) for item in items if not optional(item, "deleted", False)]


def _said(item: Any) -> Said:
    mentions = [
        each | {"id": {"open_id": optional(each, "id", "")}} for each in optional(item, "mentions", list[Any]())
    ]
    try:
        content = read_content(optional(item, "msg_type", ""), optional(item, "body.content", ""), mentions)
    except MalformedEvent:
        content = Content()
    return Said(optional(item, "message_id", ""), optional(item, "sender.id", ""), moment(item, "create_time"), content)
