"""A case together with what people have said about it: all that the ladder's rules look at."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

from concerns.case import Case
from concerns.models import Concern, Intent
from concerns.past import Shelf
from concerns.reasons import Reason
from concerns.sources import Sources
from concerns.titles import sensitive_topic_in
from facts.models import WorkStatus
from outreach.models import Answer
from people.models import Person

Meaning = Answer.Meaning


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

    def said_by(self, person: Person) -> list[Answer]:
        """Their clear answers to this concern, with those that they have taken back."""
        theirs = [each for each in self.all_answers if (each.concern, each.person) == (self.concern, person)]
        return [each for each in theirs if each.meaning not in Answer.SETTLING_NOTHING]

    def last_answer(self, *meanings: str, before: Intent | None = None) -> Answer | None:
        """The newest with one of these meanings, or with none given, the newest that is clear."""
        alike = [each for each in self.answers if each.meaning in meanings] if meanings else self.clear_answers
        return next((each for each in reversed(alike) if not before or each.recorded_at <= before.created_at), None)

    @property
    def is_aside(self) -> bool:
        """The ladder waits while a manager's question or a colleague's nudge is put."""
        return self.concern.is_open and bool(self.concern.bookmark)

    @property
    def nudges(self) -> list[Answer]:
        """Work that falls due gets a new concern, and whoever wanted to know of it still does."""
        earlier = reversed(self.concerns[: self.concerns.index(self.concern)])
        concerns = [self.concern, *takewhile(lambda each: each.reason == Reason.FELL_DUE, earlier)]
        return [each for each in self.all_answers if each.meaning == Meaning.NUDGE and each.concern in concerns]

    @property
    def open_questions(self) -> list[Answer]:
        """Those of managers that have had no answer (A11). A note from someone who was not asked is none."""
        found: list[Answer] = []
        for each in self.clear_answers:
            if each.meaning == Meaning.QUESTION:
                found.append(each)
            elif each.meaning != Meaning.TELL or (found and each.person == found[-1].turn.person):
                found = []
        return found

    @property
    def askers(self) -> list[Person]:
        """Whoever hears each new status (S3), or waits for the answer to a question (A11)."""
        found: list[Person | None] = [each.person for each in (*self.nudges, *self.open_questions)]
        if asked_in := self.item.requested_in:
            found.append(asked_in.person)
        return list(dict.fromkeys(filter(None, found)))

    @property
    def still_to_hear(self) -> list[Person]:
        """Those who have asked, and have been told nothing since."""
        asked = {
            each.person: each.recorded_at
            for each in (*self.nudges, *self.open_questions)
            if each.concern == self.concern
        }
        heard = {each.recipient: each.sent_at for each in self.intents_of(None, Intent.Kind.ANSWER) if each.sent_at}
        return [person for person, at in asked.items() if heard.get(person, at) <= at]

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
