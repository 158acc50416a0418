from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

# Which colleagues' names a text holds.
Names = Callable[[str], Sequence[str]]


def no_names(text: str) -> Sequence[str]:
    return ()


@dataclass(frozen=True)
class Brief:
    """All that the model is told about a message. `purpose` is what would be sent if there were no model."""

    kind: str
    purpose: str
    title: str
    facts: Sequence[str]
    history: Sequence[str]
    reader: dict[str, Any]
    asks: bool
    unreached: bool = False
    # What the work is about, and what it depends on.
    background: Sequence[str] = ()
    # Its status, and what a manager has said of it.
    news: Sequence[str] = ()
    # The person whom it is about has replied, if not with an answer (L7).
    has_replied: bool = False

    @property
    def in_english(self) -> bool:
        return str(self.reader.get("language", "")).startswith("en")

    @property
    def statements(self) -> list[str]:
        """What the reader may be told."""
        return [self.purpose, self.title, *self.facts, *self.background, *self.history, *self.news]
