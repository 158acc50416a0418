"""A concern with all its rows, as a snapshot holds it."""

from dataclasses import dataclass, field
from datetime import datetime

from concerns import decisions
from concerns.models import Concern, Decision, Intent, Turn
from concerns.steps import Plan
from facts.models import WorkItem
from people.company import Company
from people.models import Person, Policy


@dataclass(eq=False)
class Case:
    """Turns and intents are oldest first. Those added since it was loaded have no id yet, so go by their place."""

    company: Company
    plan: Plan
    concern: Concern
    turns: list[Turn] = field(default_factory=list)
    intents: list[Intent] = field(default_factory=list)

    @property
    def item(self) -> WorkItem:
        return self.concern.item

    @property
    def now(self) -> datetime:
        return self.company.now

    @property
    def policy(self) -> Policy:
        return self.company.policy

    @property
    def live_turns(self) -> list[Turn]:
        """The owner's turn first, and the current one last."""
        return [turn for turn in self.turns if not turn.is_over]

    @property
    def turn(self) -> Turn:
        return self.live_turns[-1]

    @property
    def unsent(self) -> list[Intent]:
        return [intent for intent in self.intents if intent.status in Intent.UNSENT]

    def turn_of(self, intent: Intent) -> Turn:
        assert intent.turn, "only a notice has no turn, and a notice has no case"
        return intent.turn

    def turns_after(self, turn: Turn) -> list[Turn]:
        return self.turns[self.turns.index(turn) + 1 :]

    def intents_of(self, turn: Turn | None, *kinds: str, to: Person | None = None) -> list[Intent]:
        """With no turn, those of every turn."""
        return [
            each
            for each in self.intents
            if each.kind in kinds and turn in (None, each.turn) and to in (None, each.recipient)
        ]

    def questions(self, turn: Turn | None = None, to: Person | None = None) -> list[Intent]:
        return self.intents_of(turn, *Intent.QUESTIONS, to=to)

    def after(self, intent: Intent) -> list[Intent]:
        return self.intents[self.intents.index(intent) + 1 :]

    def before(self, intent: Intent) -> list[Intent]:
        return self.intents[: self.intents.index(intent)]

    def record(
        self, action: Decision.Action, reason: str, person: Person | None = None, until: datetime | None = None
    ) -> None:
        decisions.record(self.plan, self.concern, action, reason, person, until)
