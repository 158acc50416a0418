"""When a task is worth a call of its own. Feishu's listing says little, and every call comes from a monthly budget."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta
from typing import Any

from facts.models import Source, WorkItem
from facts.models.writes import day_of
from people.calendar import company_calendar
from people.models import Person, Policy
from people.worktime import WorkingTime, working_time

# A ladder has run its course by then, and lists collect such tasks by the dozen.
DORMANT_AFTER = timedelta(days=7)
# Early enough to see that a task is in danger from what it depends on.
NEAR = timedelta(days=10)
DETAILS_LAST = timedelta(days=3)
# So that a new list is read in over several polls.
MOST_DETAILS = 20


class Calls:
    """For one poll of one list. Days are remembered by the task's guid."""

    def __init__(self, source: Source, now: datetime) -> None:
        self._now, self._next_poll = now, now + source.interval
        self._wanted = {item_id.partition(":")[2] for item_id in source.wanted_items}
        self._day = day_of(now)
        self.today = self._day.isoformat()
        self.looked_on: dict[str, str] = dict(source.cursor.get("looked_on", {}))
        self._read_on: dict[str, str] = dict(source.cursor.get("read_on", {}))
        self._opened_on: dict[str, str] = dict(source.cursor.get("opened_on", {}))
        self._details_left = MOST_DETAILS
        self._known_hours: dict[str, WorkingTime] = {}
        self._policy = Policy.current()
        self._calendar = company_calendar(self._policy)

    def near_due(self, due: datetime | date | None, people: Sequence[Person]) -> datetime | None:
        """The moment at which it falls due, unless that is far off or it is nobody's."""
        if due is None or not people or day_of(due) > self._day + NEAR:
            return None
        return due if isinstance(due, datetime) else min(self._hours(each).end_of_work(due) for each in people)

    def is_late(self, due: datetime) -> bool:
        return due <= self._next_poll

    def is_wanted(self, guid: str) -> bool:
        """A message about it is waiting for this poll."""
        return guid in self._wanted

    def is_time_to_look(self, guid: str, people: Sequence[Person], due: datetime, known: WorkItem | None) -> bool:
        """For a late task's comments, apart from before a message: once a working day, or a week if it is dormant."""
        if not known or known.state != WorkItem.State.OPEN:
            return True
        stirred = max(due, known.waiting_since, known.last_activity_at or due)
        rest = DORMANT_AFTER if self._now - stirred > DORMANT_AFTER else timedelta(days=1)
        if (last := self.looked_on.get(guid)) and abs(self._day - date.fromisoformat(last)) < rest:
            return False
        return any(self._hours(each).next_working(self._now) <= self._now for each in people)

    def is_time_for_details(self, guid: str, due: datetime) -> bool:
        """Its description and dependencies: every few days as its date nears, and no more once that has passed."""
        last = self._read_on.get(guid)
        is_stale = last is None or (due > self._now and date.fromisoformat(last) + DETAILS_LAST <= self._day)
        return is_stale and self._details_left > 0

    def count_details(self, guid: str) -> None:
        self._read_on[guid] = self.today
        self._details_left -= 1

    def is_time_for_subtasks(self, guid: str, subtasks: Sequence[WorkItem]) -> bool:
        """Once a day, and whenever one of them could be asked about."""
        is_time = self._opened_on.get(guid) != self.today or any(map(self._could_be_asked_about, subtasks))
        self._opened_on[guid] = self.today
        return is_time

    def to_remember(self, guids: Collection[str]) -> dict[str, Any]:
        kept = {"looked_on": self.looked_on, "read_on": self._read_on, "opened_on": self._opened_on}
        return {name: {guid: day for guid, day in days.items() if guid in guids} for name, days in kept.items()}

    def _could_be_asked_about(self, item: WorkItem) -> bool:
        people = [item.owner] if item.owner else []
        guid, due = item.pk.partition(":")[2], self.near_due(item.due, people)
        return self.is_wanted(guid) or bool(due and self.is_late(due) and self.is_time_to_look(guid, people, due, item))

    def _hours(self, person: Person) -> WorkingTime:
        if person.pk not in self._known_hours:
            self._known_hours[person.pk] = working_time(person, self._policy, self._calendar)
        return self._known_hours[person.pk]
