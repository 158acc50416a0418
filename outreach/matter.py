"""A case together with what people have said about it: all that the ladder's rules look at."""

from dataclasses import dataclass, field

from concerns.case import Case
from concerns.models import Concern
from concerns.past import Shelf
from concerns.sources import Sources
from outreach.models import Answer


@dataclass(eq=False)
class Matter(Case):
    sources: Sources = field(default_factory=Sources)
    # Every concern that its item has had, and every answer to any of them. Oldest first.
    concerns: list[Concern] = field(default_factory=list)
    all_answers: list[Answer] = field(default_factory=list)
    shelf: Shelf = field(default_factory=Shelf)
    # The people from whom a message or a press is still waiting to be read.
    unread: frozenset[str] = frozenset()

    @property
    def answers(self) -> list[Answer]:
        """Those to this concern that were not taken back."""
        return [each for each in self.all_answers if each.concern == self.concern and not each.is_retracted]

    @property
    def clear_answers(self) -> list[Answer]:
        return [each for each in self.answers if each.is_meaningful]

    @property
    def has_unread_answer(self) -> bool:
        """L2: nothing moves while a word from someone we asked is still unread."""
        return any(each.is_standing and each.recipient_id in self.unread for each in self.intents)

    @property
    def may_escalate(self) -> bool:
        """Not a promise that we overheard, until its maker has answered as if it were one."""
        since_it_was_said = (each for each in self.all_answers if each.recorded_at > self.item.waiting_since)
        return self.item.is_confirmed or any(each.is_meaningful for each in since_it_was_said)
