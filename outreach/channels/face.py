"""A message as it should look, in no channel's terms."""

from dataclasses import dataclass, field
from typing import Any, Literal

from outreach.models import Attachment, Message
from people.directory import Account


@dataclass(frozen=True)
class Control:
    kind: Literal["button", "option", "aside", "time", "person"]
    label: str
    value: dict[str, Any]
    is_main: bool = False
    # What choosing a person will do. It is shown before the choice takes effect.
    effect: str = ""


@dataclass(frozen=True)
class Panel:
    """One matter."""

    title: str
    url: str
    details: str
    words: str
    controls: list[Control]


@dataclass(frozen=True)
class Face:
    message: Message
    panels: list[Panel] = field(default_factory=list)
    footer: list[Control] = field(default_factory=list)
    # For its pickers, the likeliest first.
    colleagues: list[Account] = field(default_factory=list)
    file: Attachment | None = None

    @property
    def controls(self) -> list[Control]:
        return [*(control for panel in self.panels for control in panel.controls), *self.footer]
