from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    """What code has to say about one intent, in its recipient's language."""

    title: str
    # The model puts this in its own words; with no model it goes as it stands.
    statement: str
    facts: Sequence[str] = ()
    history: Sequence[str] = ()
    # Who else will hear, and when.
    notice: str = ""
    # Where it stands, and what a manager has said of it.
    news: Sequence[str] = ()

    @property
    def fixed_parts(self) -> dict[str, str]:
        """The parts of a section that no model writes. If they differ when the card leaves, it is written again."""
        details = [" · ".join(self.facts), *self.history]
        shown = {"details": "\n".join(filter(None, details)), "status": "\n".join(self.news)}
        return {"title": self.title, "notice": self.notice, **shown}
