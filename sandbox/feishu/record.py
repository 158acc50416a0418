"""The messages in the stand-in's chats."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from sandbox.feishu.cards import visible_text


def now() -> datetime:
    return datetime.now(UTC)


def milliseconds(at: datetime) -> str:
    return str(int(at.timestamp() * 1000))


@dataclass(kw_only=True)
class Message:
    """One message between the bot and `open_id`, or a group. `content` stays as first sent."""

    open_id: str
    msg_type: str
    content: dict[str, Any]
    current_content: dict[str, Any]
    from_bot: bool = True
    uuid: str = ""
    parent_id: str = ""
    thread_id: str = ""
    message_id: str = field(default_factory=lambda: f"om_{uuid4().hex}")
    at: datetime = field(default_factory=now)

    @property
    def chat_id(self) -> str:
        return self.open_id if self.open_id.startswith("oc_") else f"oc_{self.open_id.removeprefix('ou_')}"

    @property
    def text(self) -> str:
        return visible_text(self.msg_type, self.content)

    @property
    def current_text(self) -> str:
        return visible_text(self.msg_type, self.current_content)
