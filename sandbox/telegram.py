"""A stand-in for Telegram's Bot API on loopback. It refuses what Telegram refuses."""

import json
import threading
import time
from dataclasses import dataclass
from itertools import count
from typing import Any, Self

from sandbox.feishu.web import Reply, Request, WebServer
from sandbox.loopback import HOST

TOKEN = "123456:stand-in-token"


@dataclass
class Sent:
    message_id: int
    chat_id: int
    text: str
    buttons: dict[str, str]


class TelegramStandIn:
    token = TOKEN

    def __init__(self) -> None:
        self.messages: list[Sent] = []
        self.toasts: list[str] = []
        # A bot may write only to those who have written to it, and have not blocked it since.
        self.reachable: set[int] = set()
        self.calls_to_throttle = 0
        self.replies_to_lose = 0
        self._ids = count(1)
        self._updates: list[dict[str, Any]] = []
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        self._web = WebServer(0, self._respond)
        self.base_url = f"http://{HOST}:{self._web.port}"
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._web.stop()
        with self._changed:
            self._changed.notify_all()

    def write(self, user_id: int, text: str, quoting: Sent | None = None) -> dict[str, Any]:
        self.reachable.add(user_id)
        chat = {"id": user_id, "type": "private"}
        message = {"message_id": next(self._ids), "date": int(time.time()), "chat": chat, "from": chat, "text": text}
        return self._queue(
            message=message | ({"reply_to_message": {"message_id": quoting.message_id}} if quoting else {})
        )

    def press(self, user_id: int, message: Sent, data: str) -> dict[str, Any]:
        query = {"id": str(next(self._ids)), "from": {"id": user_id}, "data": data}
        return self._queue(callback_query=query | {"message": {"message_id": message.message_id}})

    def _queue(self, **content: Any) -> dict[str, Any]:
        with self._changed:
            self._updates.append(update := {"update_id": next(self._ids), **content})
            self._changed.notify_all()
        return update

    def _respond(self, request: Request) -> Reply | None:
        bot, _, method = request.path.lstrip("/").partition("/")
        body = json.loads(request.body)
        with self._changed:
            if bot != f"bot{TOKEN}":
                return _refusal(401, "Unauthorized")
            if self.calls_to_throttle:
                self.calls_to_throttle -= 1
                return _refusal(429, "Too Many Requests: retry after 7", retry_after=7)
            if method == "getUpdates":
                self._updates = [each for each in self._updates if each["update_id"] >= body.get("offset", 0)]
                if not self._updates:
                    self._changed.wait(body.get("timeout", 0))
                return _success(self._updates[:100])
            if method == "answerCallbackQuery":
                self.toasts.append(body["text"])
                return _success(True)
            return self._post(method, body)

    def _post(self, method: str, body: dict[str, Any]) -> Reply | None:
        chat_id, text = int(body["chat_id"]), body["text"]
        keys = [button for row in body["reply_markup"]["inline_keyboard"] for button in row]
        buttons = {button["text"]: button["callback_data"] for button in keys}
        if chat_id not in self.reachable:
            return _refusal(403, "Forbidden: bot was blocked by the user")
        if not 0 < len(text.encode("utf-16-le")) // 2 <= 4096:
            return _refusal(400, "Bad Request: message is too long")
        if len(keys) > 100 or any(not 0 < len(data.encode()) <= 64 for data in buttons.values()):
            return _refusal(400, "Bad Request: BUTTON_DATA_INVALID")
        if method == "editMessageText":
            sent = next(
                each for each in self.messages if (each.chat_id, each.message_id) == (chat_id, body["message_id"])
            )
            if (sent.text, sent.buttons) == (text, buttons):
                return _refusal(400, "Bad Request: message is not modified")
            sent.text, sent.buttons = text, buttons
        else:
            self.messages.append(sent := Sent(next(self._ids), chat_id, text, buttons))
            if self.replies_to_lose:
                self.replies_to_lose -= 1
                return None
        return _success({"message_id": sent.message_id, "date": int(time.time())})


def _success(result: Any) -> Reply:
    return Reply({"ok": True, "result": result})


def _refusal(code: int, description: str, **parameters: int) -> Reply:
    return Reply({"ok": False, "error_code": code, "description": description, "parameters": parameters}, code)
