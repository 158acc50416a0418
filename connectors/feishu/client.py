"""What the bot does in a chat. Each function raises a ServiceError on failure; retrying is up to the caller."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any, Literal
from urllib.parse import quote

from connectors.errors import CardGone, MaybeTaken, Unreachable
from connectors.feishu.app import App, configured_app
from connectors.feishu.transport import call, call_bare

MESSAGES = "/im/v1/messages"
MessageType = Literal["text", "interactive", "file", "image"]


@dataclass(frozen=True)
class Receipt:
    message_id: str
    chat_id: str
    created_at: datetime


@dataclass(frozen=True)
class ChatMessage:
    message_id: str
    created_at: datetime
    content: str


def send(to: str, msg_type: MessageType, content: dict[str, Any], uuid: str) -> Receipt:
    """`to` is an open_id or a group's chat_id.

    Feishu delivers one message per `uuid` (at most 50 characters), but remembers it for only an hour.
    """
    body = {"receive_id": to, "msg_type": msg_type, "content": serialize(content), "uuid": uuid}
    sent = call(
        "POST", MESSAGES, query={"receive_id_type": "chat_id" if to.startswith("oc_") else "open_id"}, body=body
    )
    with _reading_answer():
        return Receipt(sent["message_id"], sent["chat_id"], _created_at(sent))


def reply_in_thread(message_id: str, msg_type: MessageType, content: dict[str, Any], uuid: str) -> Receipt:
    """Into the topic or thread that the message is in."""
    body = {"msg_type": msg_type, "content": serialize(content), "uuid": uuid, "reply_in_thread": True}
    try:
        sent = call("POST", f"{MESSAGES}/{quote(message_id, safe='')}/reply", body=body)
    except CardGone as error:
        raise Unreachable(str(error), error.code) from error
    with _reading_answer():
        return Receipt(sent["message_id"], sent["chat_id"], _created_at(sent))


def patch_card(message_id: str, card: dict[str, Any]) -> None:
    call("PATCH", f"{MESSAGES}/{quote(message_id, safe='')}", body={"content": serialize(card)})


def sent_since(chat_id: str, since: datetime) -> list[ChatMessage]:
    """The bot's own messages from the second of `since` onwards, oldest first. Each `content` is JSON text.

    A chat's list lacks the replies in its threads, so `chat_id` may be a thread's. That is listed whole.
    """
    app_id = configured_app().app_id
    start = int(since.timestamp())
    is_a_thread = chat_id.startswith("omt_")
    query = {
        **({"container_id_type": "thread"} if is_a_thread else {"container_id_type": "chat", "start_time": str(start)}),
        "container_id": chat_id,
        "page_size": "50",
        # Without this a card is listed as a digest, not as the JSON that was sent.
        "card_msg_content_type": "user_card_content",
    }
    messages = []
    while True:
        page = call("GET", MESSAGES, query=query)
        with _reading_answer():
            messages += [
                ChatMessage(item["message_id"], _created_at(item), _respelled(item["body"]["content"]))
                for item in page.get("items") or []
                if item.get("sender", {}).get("id") == app_id and _created_at(item).timestamp() >= start
            ]
            if not page.get("has_more"):
                return messages
            query["page_token"] = page["page_token"]


def bot_open_id() -> str:
    return _bot_open_id(configured_app())


@cache
def _bot_open_id(app: App) -> str:
    answer = call_bare("GET", "/bot/v3/info")
    with _reading_answer():
        return str(answer["bot"]["open_id"])


def serialize(content: Any) -> str:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"))


def _respelled(content: str) -> str:
    """Spells JSON as `send` does, so that a search for what was sent does not depend on Feishu's escapes."""
    try:
        return serialize(json.loads(content))
    except ValueError:
        # A recalled message is listed as a plain sentence.
        return content


def _created_at(message: dict[str, Any]) -> datetime:
    return datetime.fromtimestamp(int(message["create_time"]) / 1000, UTC)


@contextmanager
def _reading_answer() -> Iterator[None]:
    try:
        yield
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
        raise MaybeTaken(f"Feishu reported success in an unexpected form: {error!r}") from error
