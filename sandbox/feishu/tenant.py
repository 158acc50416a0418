"""Feishu's rules for tokens and messages, apart from how requests arrive."""

import json
import math
import secrets
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from sandbox.feishu.cardkit import CardKit
from sandbox.feishu.cards import check_card, is_user, rejected
from sandbox.feishu.files import Files
from sandbox.feishu.record import Message, milliseconds, now
from sandbox.feishu.refusal import Refusal

APP_ID = "cli_standin"
APP_SECRET = "standin-secret"
BOT_ID = "ou_qinghai_bot"
TOKEN_LIFE = timedelta(hours=2)
TOKEN_RENEWAL = timedelta(minutes=30)
UUID_LIFE = timedelta(hours=1)
CARD_LIFE = timedelta(days=14)
MAX_REQUEST_BYTES = {"text": 150 * 1024, "interactive": 30 * 1024, "file": 1024, "image": 1024}


class Rate:
    def __init__(self, limit: int, seconds: int) -> None:
        self.limit = limit
        self.window = timedelta(seconds=seconds)
        self.calls: dict[str, list[datetime]] = defaultdict(list)

    def take(self, key: str) -> int:
        """Counts a call and returns 0, or returns the seconds until there is room for it."""
        at = now()
        calls = self.calls[key] = [call for call in self.calls[key] if at - self.window < call <= at]
        if len(calls) >= self.limit:
            return math.ceil((calls[0] + self.window - at).total_seconds())
        calls.append(at)
        return 0


class Tenant:
    def __init__(self) -> None:
        self.history: list[Message] = []
        self.forwarded: dict[str, list[Message]] = {}
        self.files, self.cardkit = Files(), CardKit()
        self.tokens: dict[str, datetime] = {}
        self.refused: dict[str, int] = {}
        self.cards_to_reject = 0
        self.throttled = 0
        # As they are listed. No call is refused for want of one.
        self.scopes: list[dict[str, Any]] = []
        self._api_rates = [Rate(50, 1), Rate(1000, 60)]
        self._target_rate = Rate(5, 1)

    def issue_token(self, body: dict[str, Any]) -> dict[str, Any]:
        if body.get("app_id") != APP_ID:
            raise Refusal(10003, "invalid param", status=200)
        if body.get("app_secret") != APP_SECRET:
            raise Refusal(10014, "app secret invalid", status=200)
        token = next(reversed(self.tokens), "")
        if not token or self.tokens[token] - now() < TOKEN_RENEWAL:
            token = f"t-{secrets.token_hex(16)}"
            self.tokens[token] = now() + TOKEN_LIFE
        return {"tenant_access_token": token, "expire": int((self.tokens[token] - now()).total_seconds())}

    def lift_rate_limits(self) -> None:
        self._api_rates = []

    def admit(self, token: str, api: str) -> None:
        if not token:
            raise Refusal(99991661, "Missing access token for authorization.")
        if token not in self.tokens or self.tokens[token] <= now():
            raise Refusal(99991663, "Invalid access token for authorization.")
        for rate in self._api_rates:
            if wait := rate.take(api):
                self.throttled += 1
                headers = {"x-ogw-ratelimit-limit": str(rate.limit), "x-ogw-ratelimit-reset": str(wait)}
                raise Refusal(99991400, "request trigger frequency limit", status=429, headers=headers)

    def send(self, query: dict[str, str], body: dict[str, Any], size: int, **place: Any) -> dict[str, Any]:
        open_id, msg_type, uuid = (str(body.get(key, "")) for key in ("receive_id", "msg_type", "uuid"))
        to_group = query.get("receive_id_type") == "chat_id" and open_id.startswith("oc_")
        is_addressed = to_group or query.get("receive_id_type") == "open_id"
        if not is_addressed or msg_type not in MAX_REQUEST_BYTES or len(uuid) > 50:
            raise Refusal(99992402, "field validation failed: receive_id_type, msg_type or uuid")
        if not (to_group or is_user(open_id)):
            raise Refusal(99992351, f"{open_id!r} is not a valid open_id")
        if original := self._sent_with(uuid):
            return as_listed(original, original.content)
        self._admit_to_chat(open_id, open_id)
        content = self._content(msg_type, body, size)
        message = Message(
            open_id=open_id, msg_type=msg_type, content=content, current_content=content, uuid=uuid, **place
        )
        self.history.append(message)
        return as_listed(message, content)

    def patch(self, message_id: str, body: dict[str, Any], size: int) -> dict[str, Any]:
        message = self.find(message_id)
        if message.msg_type != "interactive":
            raise Refusal(230001, "This message is not a card.")
        if now() - message.at > CARD_LIFE:
            raise Refusal(230031, "Message can only be modified within 14 days after sending.")
        self._admit_to_chat(message.open_id, message_id)
        card = self._content("interactive", body, size)
        if not all((version.get("config") or {}).get("update_multi") for version in (message.current_content, card)):
            raise Refusal(230001, "config.update_multi must be true before and after the update.")
        message.current_content = card
        return {}

    def list_messages(self, query: dict[str, str]) -> dict[str, Any]:
        try:
            since, start = int(query.get("start_time", 0)), int(query.get("page_token", 0))
            size = int(query.get("page_size", 20))
        except ValueError:
            raise Refusal(230001, "start_time, page_size or page_token is not valid.") from None
        chat_id = query.get("container_id", "")
        if query.get("container_id_type") != "chat" or not chat_id.startswith("oc_") or not 1 <= size <= 50:
            raise Refusal(230001, "container_id_type, container_id or page_size is not valid.")
        found = [message for message in self.history if message.chat_id == chat_id and message.at.timestamp() >= since]
        whole_cards = query.get("card_msg_content_type") == "user_card_content"
        items = [
            as_listed(
                message,
                message.current_content if whole_cards or message.msg_type != "interactive" else _digest(message),
            )
            for message in found[start : start + size]
        ]
        if start + size < len(found):
            return {"items": items, "has_more": True, "page_token": str(start + size)}
        return {"items": items, "has_more": False}

    def get(self, message_id: str) -> list[dict[str, Any]]:
        message = self.find(message_id)
        inside = [
            as_listed(each, each.content) | {"upper_message_id": message_id}
            for each in self.forwarded.get(message_id, ())
        ]
        return [as_listed(message, _digest(message) if message.msg_type == "interactive" else message.content), *inside]

    def find(self, message_id: str) -> Message:
        for message in reversed(self.history):
            if message.message_id == message_id:
                return message
        raise Refusal(99992354, f"{message_id!r} is not a valid open_message_id")

    def _sent_with(self, uuid: str) -> Message | None:
        since = now() - UUID_LIFE
        return next((sent for sent in self.history if uuid and sent.uuid == uuid and sent.at > since), None)

    def _admit_to_chat(self, open_id: str, target: str) -> None:
        if open_id in self.refused:
            raise Refusal(self.refused[open_id], "The stand-in was told to refuse this user.")
        if self._target_rate.take(target):
            raise Refusal(230020, "This operation triggers the frequency limit.")

    def _content(self, msg_type: str, body: dict[str, Any], size: int) -> dict[str, Any]:
        if size > MAX_REQUEST_BYTES[msg_type]:
            raise Refusal(230025, "The length of the message content reaches its limit.")
        try:
            content = json.loads(body["content"])
        except (KeyError, TypeError, ValueError):
            content = None
        if not isinstance(content, dict):
            raise Refusal(230001, "content is not a JSON object in a string.")
        if msg_type == "interactive":
            if self.cards_to_reject:
                self.cards_to_reject -= 1
                raise rejected(200621, "the stand-in was told to reject this card")
            if content.get("type") == "card":
                return self.cardkit.cards[content["data"]["card_id"]].card
            check_card(content)
        elif msg_type != "text":
            if content.get(f"{msg_type}_key") not in self.files.by_key:
                raise Refusal(230001, f"content has no {msg_type}_key that this app uploaded.")
        elif not (isinstance(content.get("text"), str) and content["text"]):
            raise Refusal(230001, "content has no text.")
        return content


def _digest(message: Message) -> dict[str, Any]:
    return {"title": None, "elements": [[{"tag": "text", "text": message.current_text}]]}


def as_listed(message: Message, content: dict[str, Any]) -> dict[str, Any]:
    bot = {"id": APP_ID, "id_type": "app_id", "sender_type": "app"}
    user = {"id": message.open_id, "id_type": "open_id", "sender_type": "user"}
    return {
        "message_id": message.message_id,
        "chat_id": message.chat_id,
        "msg_type": message.msg_type,
        "create_time": milliseconds(message.at),
        "deleted": False,
        "sender": bot if message.from_bot else user,
        "body": {"content": json.dumps(content)},
    }
