"""The few methods of Telegram's Bot API that Qinghai needs, posted as JSON.

The bot's token is part of every URL, so no error raised here quotes the HTTP library's own.
"""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import requests
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_noop as _

from connectors import clock
from connectors.errors import (
    BadContent,
    CardGone,
    MaybeTaken,
    ServiceError,
    TryLater,
    Unreachable,
    cause_of,
    never_connected,
)
from connectors.feishu.client import Receipt
from connectors.feishu.markup import ZERO_WIDTH_SPACE, unlinked
from connectors.status import OnStatus, Status

LONGEST_TEXT = 4096
MOST_BUTTONS = 100
TIMEOUT_SECONDS = 10
POLL_SECONDS = 25
RETRY_SECONDS = 5
TAPPABLE = re.compile(r"(?<=[@/#$])(?=[A-Za-z])")


@dataclass(frozen=True)
class Button:
    text: str
    callback_data: str


@dataclass(frozen=True)
class Post:
    """`links` are the only parts of the text that may be clicked."""

    text: str
    keyboard: list[list[Button]] = field(default_factory=list)
    links: list[str] = field(default_factory=list)


def length(text: str) -> int:
    return len(text.encode("utf-16-le", errors="replace")) // 2


def send(chat_id: str, post: Post) -> Receipt:
    """There is no idempotency key: after MaybeTaken, sending again may repeat the message."""
    match _call("sendMessage", chat_id=chat_id, **_content(post)):
        case {"message_id": int(message_id), "date": int(seconds)}:
            return Receipt(str(message_id), chat_id, datetime.fromtimestamp(seconds, UTC))
    raise MaybeTaken("Telegram reported success in an unexpected form")


def edit(chat_id: str, message_id: str, post: Post) -> None:
    try:
        _call("editMessageText", chat_id=chat_id, message_id=int(message_id), **_content(post))
    except BadContent as error:
        if "not modified" not in str(error):
            raise CardGone(str(error), error.code) from None


def answer_press(query_id: str, toast: str) -> None:
    _call("answerCallbackQuery", callback_query_id=query_id, text=toast[:200])


def listen(on_update: Callable[[dict[str, Any]], None], on_status: OnStatus, stop: threading.Event) -> None:
    """Long polling. An update is confirmed to Telegram only after `on_update` has returned."""
    offset, status = None, Status(on_status, heartbeat=0)
    while not stop.is_set():
        try:
            wanted = ["message", "callback_query"]
            updates = _call("getUpdates", offset=offset, timeout=POLL_SECONDS, allowed_updates=wanted)
            status.report(True, "")
            # Once all are confirmed the offset is dropped: after a quiet week, Telegram's next id may be a lower one.
            offset = None
            for update in updates:
                on_update(update)
                offset = update["update_id"] + 1
        except Exception as error:
            status.report(False, str(error) if isinstance(error, ServiceError) else repr(error))
            stop.wait(getattr(error, "retry_after", None) or RETRY_SECONDS)


def _content(post: Post) -> dict[str, Any]:
    return {
        "text": _inert(post.text, post.links),
        "link_preview_options": {"is_disabled": True},
        "reply_markup": {"inline_keyboard": [[vars(button) for button in row] for row in post.keyboard]},
    }


def _inert(text: str, links: list[str]) -> str:
    """With no parse_mode there is no markup, but clients still make links of addresses, @names and /commands."""
    return "\n".join(
        line if line in links else TAPPABLE.sub(ZERO_WIDTH_SPACE, unlinked(line)) for line in text.split("\n")
    )


def _call(method: str, **parameters: Any) -> Any:
    if not settings.TELEGRAM_BOT_TOKEN:
        raise TryLater("Telegram is not configured: set TELEGRAM_BOT_TOKEN")
    url = f"{settings.TELEGRAM_BASE_URL}/bot{settings.TELEGRAM_BOT_TOKEN}/{method}"
    body = {name: value for name, value in parameters.items() if value is not None}
    asked_at = timezone.now()
    try:
        response = requests.post(url, json=body, timeout=TIMEOUT_SECONDS + body.get("timeout", 0))
        answer = response.json()
    except requests.RequestException as error:
        if never_connected(error):
            raise TryLater(
                _("Could not connect to %(host)s: %(cause)s")
                % {"host": settings.TELEGRAM_BASE_URL, "cause": cause_of(error)}
            ) from None
        raise MaybeTaken(_("No usable answer from Telegram: %(cause)s") % {"cause": type(error).__name__}) from None
    clock.compare(settings.TELEGRAM_BASE_URL, response.headers.get("Date", ""), asked_at)
    match answer:
        case {"ok": True, "result": result}:
            return result
        case {"error_code": int(code), "description": str(description)}:
            raise _refusal(code, description, answer.get("parameters") or {})
    raise MaybeTaken(f"Telegram's answer could not be read: HTTP {response.status_code}")


def _refusal(code: int, description: str, parameters: dict[str, Any]) -> ServiceError:
    message = _("Telegram refused the request") + f" ({code}: {description})"
    if code == 403 or "chat not found" in description:
        return Unreachable(message, code)
    if code >= 500:
        return MaybeTaken(message, code)
    return BadContent(message, code) if code == 400 else TryLater(message, code, parameters.get("retry_after"))
