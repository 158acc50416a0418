"""What Qinghai needs of a chat service. No module outside this package asks which one it has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from connectors.errors import CardGone
from connectors.feishu.client import ChatMessage, Receipt
from connectors.feishu.pace import Allowance
from outreach.channels.face import Face
from outreach.models import Message

__all__ = ["Channel", "ChatMessage", "Pressed", "Receipt", "Said"]


@dataclass(frozen=True)
class Said:
    """A typed message. `content` is that of its fact."""

    key: str
    account: str
    chat_id: str
    at: datetime
    content: dict[str, Any]
    in_group: bool = False


@dataclass(frozen=True)
class Pressed:
    """`content` is that of its fact: `message_id`, the control's `value`, `until` and `colleague`.

    It may have a `note`, a colleague's typed `name`, and `is_typed` if no toast can answer it.
    """

    event_id: str
    account: str
    chat_id: str
    at: datetime | None
    content: dict[str, Any]


class Channel(ABC):
    name: str
    # For how long a message in doubt can be sent again without repeating it.
    key_lifetime: timedelta
    # The most messages that the service takes.
    pace: Allowance
    takes_files = False
    takes_markdown = False

    @abstractmethod
    def parse(self, payload: dict[str, Any]) -> Said | Pressed | None:
        """None for anything else. Raises MalformedEvent."""

    @abstractmethod
    def acknowledge(self, press: Pressed, toast: str, is_refusal: bool, face: Face | None) -> dict[str, Any] | None:
        """Tell the person what their press did. Returns what to answer the service, if it waits for an answer."""

    @abstractmethod
    def render(self, face: Face) -> dict[str, Any]:
        """As JSON, which `send` and `update` take. It must not touch the database."""

    @abstractmethod
    def fits(self, face: Face) -> bool:
        """Whether the service will take it, with room for what later updates add."""

    @abstractmethod
    def send(self, address: str, face: Face) -> Receipt:
        """Raises a ServiceError that says what to do next. Unless the face is a file, it may run on any thread."""

    @abstractmethod
    def update(self, address: str, face: Face) -> None:
        """Change a sent message in place."""

    def open_stream(self, message: Message) -> str:
        """The id of a card that can be changed word by word, or nothing if the service has none."""
        return ""

    def read_back(self, chat_id: str, since: datetime) -> list[ChatMessage]:
        """Our own messages in a chat. Raises CardGone if the service cannot say."""
        raise CardGone("The channel's answer was lost, and there is no chat that we can read back.")

    def mark(self, face: Face) -> str:
        """What to look for in a chat that is read back."""
        return face.message.key
