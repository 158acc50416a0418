from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Brief:
    """All that the model is told about a message. `purpose` is what would be sent if there were no model."""

    kind: str
    purpose: str
    title: str
    facts: Sequence[str]
    history: Sequence[str]
    reader: dict[str, str]
    asks: bool
    unreached: bool = False

    @property
    def in_english(self) -> bool:
        return self.reader.get("language", "").startswith("en")

    @property
    def statements(self) -> list[str]:
        """What the reader may be told."""
        return [self.purpose, self.title, *self.facts, *self.history]
