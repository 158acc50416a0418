"""Group chats: what is said in them, as events and as history."""

import json
from dataclasses import dataclass
from typing import Any

from sandbox.feishu import users
from sandbox.feishu.record import Message, milliseconds
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.tenant import Tenant, as_listed
from sandbox.feishu.web import Request


@dataclass
class Post:
    message: Message
    mentions: dict[str, str]
    is_recalled: bool = False


class Groups(Service):
    # Their history shares its path with that of direct chats, so they are told apart by chat_id.
    paths = ()

    def __init__(self, tenant: Tenant) -> None:
        super().__init__()
        self._tenant = tenant
        self.chats: dict[str, list[Post]] = {}
        self.without_bot: set[str] = set()
        self.has_scope = True

    def add(self, chat_id: str) -> None:
        self.chats.setdefault(chat_id, [])

    def say(
        self, chat_id: str, open_id: str, text: str, mentions: dict[str, str] | None = None, **place: Any
    ) -> dict[str, Any]:
        """Adds the message to the history and returns its event, without delivering it.

        `mentions` gives the open_id of each name that follows an @ in the text.
        `place` may give a `parent_id` and a `thread_id`.
        """
        mentions = mentions or {}
        for key, name in _keys(mentions):
            text = text.replace(f"@{name}", key)
        return self.send(chat_id, open_id, "text", {"text": text}, mentions, **place)

    def send(
        self,
        chat_id: str,
        open_id: str,
        kind: str,
        content: dict[str, Any],
        mentions: dict[str, str] | None = None,
        **place: Any,
    ) -> dict[str, Any]:
        mentions = mentions or {}
        message = Message(
            open_id=open_id, msg_type=kind, content=content, current_content=content, from_bot=False, **place
        )
        self.chats.setdefault(chat_id, []).append(Post(message, mentions))
        envelope = users.message_event(message)
        named = [{"key": key, "name": name, "id": {"open_id": mentions[name]}} for key, name in _keys(mentions)]
        envelope["event"]["message"] |= {"chat_id": chat_id, "chat_type": "group", "mentions": named}
        return envelope

    def recall_last(self, chat_id: str) -> None:
        self.chats[chat_id][-1].is_recalled = True

    def get(self, message_id: str) -> list[dict[str, Any]]:
        return [_item(chat_id, post) for chat_id, post in self._posts() if post.message.message_id == message_id]

    def find(self, message_id: str) -> tuple[str, Message]:
        for chat_id, post in self._posts():
            if post.message.message_id == message_id and not post.is_recalled:
                return chat_id, post.message
        raise Refusal(230011, "The message was withdrawn.")

    def _posts(self) -> list[tuple[str, Post]]:
        return [(chat_id, post) for chat_id, posts in self.chats.items() for post in posts]

    def answer(self, request: Request, body: dict[str, Any]) -> dict[str, Any]:
        chat_id, since = request.query["container_id"], request.query.get("start_time", "0")
        if request.query.get("container_id_type") not in ("chat", "thread") or not since.isdecimal():
            raise Refusal(230001, "container_id_type or start_time is not valid.")
        if not self.has_scope:
            raise Refusal(230027, "Lack of necessary permissions.")
        if chat_id in self.without_bot:
            raise Refusal(230002, "The bot can not be outside the group.")
        items = [
            _item(chat, post)
            for chat, post in self._posts()
            if chat_id in (chat, post.message.thread_id) and post.message.at.timestamp() >= int(since)
        ]
        # The bot's replies in a thread are listed with that thread alone.
        items += [
            as_listed(each, each.current_content)
            for each in self._tenant.history
            if (each.thread_id or each.chat_id) == chat_id and each.at.timestamp() >= int(since)
        ]
        items.sort(key=lambda item: int(item["create_time"]))
        is_newest_first = request.query.get("sort_type") == "ByCreateTimeDesc"
        return self.page(items[::-1] if is_newest_first else items, request, default=20, most=50)


def _keys(mentions: dict[str, str]) -> list[tuple[str, str]]:
    return [(f"@_user_{number}", name) for number, name in enumerate(mentions, 1)]


def _item(chat_id: str, post: Post) -> dict[str, Any]:
    message = post.message
    return {
        "message_id": message.message_id,
        "chat_id": chat_id,
        "msg_type": message.msg_type,
        "create_time": milliseconds(message.at),
        "deleted": post.is_recalled,
        "sender": {"id": message.open_id, "id_type": "open_id", "sender_type": "user"},
        "body": {"content": "This message was recalled" if post.is_recalled else json.dumps(message.content)},
        "mentions": [
            {"key": key, "name": name, "id": post.mentions[name], "id_type": "open_id"}
            for key, name in _keys(post.mentions)
        ],
    }
