"""A case together with what people have said about it: all that the ladder's rules look at."""

from dataclasses import dataclass, field
from datetime import datetime

from concerns.case import Case
from concerns.models import Concern, Intent
from concerns.past import Shelf
from concerns.sources import Sources
from concerns.titles import sensitive_topic_in
from facts.models import WorkStatus
from outreach.models import Answer
from people.models import Person


@dataclass(eq=False)
class Matter(Case):
    sources: Sources = field(default_factory=Sources)
    # Every concern that its item has had, and every answer to any of them. Oldest first.
    concerns: list[Concern] = field(default_factory=list)
    all_answers: list[Answer] = field(default_factory=list)
    statuses: list[WorkStatus] = field(default_factory=list)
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

    def last_answer(self, *meanings: str, before: Intent | None = None) -> Answer | None:
        """The newest with one of these meanings, or with none given, the newest that is clear."""
        alike = [each for each in self.answers if each.meaning in meanings] if meanings else self.clear_answers
        return next((each for each in reversed(alike) if not before or each.recorded_at <= before.created_at), None)

    @property
    def is_aside(self) -> bool:
        """The ladder waits while a manager's question or a colleague's nudge is put."""
        return self.concern.is_open and bool(self.concern.bookmark)

    @property
    def askers(self) -> list[Person]:
        """Whoever hears each new status (S3), and a manager whose question has had no answer yet (A11)."""
        found = [each.person for each in self.answers if each.meaning == Answer.Meaning.NUDGE]
        if (asked_in := self.item.requested_in) and asked_in.person:
            found.append(asked_in.person)
        if (last := self.last_answer()) and last.meaning == Answer.Meaning.QUESTION:
            found.append(last.person)
        return list(dict.fromkeys(found))

    @property
    def last_news_at(self) -> datetime:
        """When the item last moved, anyone was written to or answered, or a time that they named came."""
        item = self.item
        moments = [item.waiting_since, item.revised_at, item.last_activity_at, *(each.sent_at for each in self.intents)]
        moments += [moment for each in self.all_answers for moment in (each.given_at, each.until)]
        return max(filter(None, moments))

    @property
    def sensitive_title(self) -> str | None:
        return None if self.concern.is_put_back else sensitive_topic_in(self.item.title, self.policy)

    @property
    def has_unread_answer(self) -> bool:
        """L2: nothing moves while a word from someone we asked is still unread."""
        return any(each.is_standing and each.recipient_id in self.unread for each in self.intents)

    @property
    def may_escalate(self) -> bool:
        """Not a promise that we overheard, until its maker has answered as if it were one."""
        since_it_was_said = (each for each in self.all_answers if each.recorded_at > self.item.waiting_since)
        return self.item.is_confirmed or any(each.is_meaningful for each in since_it_was_said)
