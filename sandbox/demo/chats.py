"""The visitor's side of the Feishu stand-in. All that they do reaches the product over the long connection."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from sandbox.feishu import FeishuStandIn, Message, Refusal, controls
from sandbox.feishu.users import Filled


class Trouble(Exception):
    """What Feishu would show as an error."""


def control_key(control: dict[str, Any]) -> str:
    """Names a control by what it does, because its place changes when the card is updated."""
    return json.dumps([control["tag"], control["behaviors"][0]["value"]], sort_keys=True)


class Chats:
    def __init__(self) -> None:
        self.standin = FeishuStandIn()
        self.opened_at = timezone.now()
        self._seen: set[str] = set()

    def read(self, open_id: str) -> list[Message]:
        chat = self.standin.chat(open_id)
        self.see(message.message_id for message in chat)
        return chat

    def see(self, names: Iterable[str]) -> None:
        """Messages by their id, and writes to the tracker by their key."""
        self._seen.update(names)

    def has_seen(self, name: str) -> bool:
        return name in self._seen

    def unread(self) -> Counter[str]:
        return Counter(message.open_id for message in self._recent() if message.message_id not in self._seen)

    def has_news_for(self, open_id: str) -> bool:
        return any(message.open_id == open_id for message in self._recent())

    def say(self, open_id: str, text: str) -> None:
        self._push(self.standin.message_event(open_id, text))

    def press(self, open_id: str, message_id: str, key: str, filled: Filled) -> dict[str, str] | None:
        """Returns the toast."""
        for message in self.standin.chat(open_id):
            for control in controls(message.current_content) if message.message_id == message_id else []:
                if control_key(control) == key:
                    return self._push(self._press_event(message, control, filled)).get("toast")
        raise Trouble(_("The card has changed. Please look again."))

    def _recent(self) -> list[Message]:
        return [message for message in self.standin.messages if message.at >= self.opened_at]

    def _press_event(self, message: Message, control: dict[str, Any], filled: Filled) -> dict[str, Any]:
        try:
            return self.standin.press_event(message.open_id, message, control, **filled)
        except ValueError as error:
            raise Trouble(
                _("Feishu would not take that: the card is over 14 days old, or lacks this choice.")
            ) from error

    def _push(self, event: dict[str, Any]) -> dict[str, Any]:
        try:
            ack = self.standin.push(event)
        except (OSError, Refusal) as error:
            raise Trouble(_("Qinghai did not answer. Please try again.")) from error
        if ack.code != 200:
            raise Trouble(_("Qinghai did not answer. Please try again."))
        return ack.response or {}


# The stand-in keeps its chats in memory, so the command that starts it and the views share this one.
chats = Chats()
