"""The people on the far side of the stand-in. They keep trying until Qinghai has acknowledged what they did."""

import random
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sandbox.faults import cards
from sandbox.faults.company import PROBER, Company, Habit
from sandbox.faults.wire import Attempt, UnreliableFeishu
from sandbox.feishu import Message, controls

BUTTONS = {Habit.DONE: "done", Habit.LATER: "later", Habit.TYPES: "done", Habit.LAST_MOMENT: "later"}
REDELIVERED_SHARE = 0.2


@dataclass(frozen=True)
class Answer:
    do: str
    acknowledged_at: float
    # True if no card about the matter can have been on the wire at that moment.
    has_clear_wire: bool


class Crowd:
    def __init__(self, company: Company, feishu: UnreliableFeishu, chance: random.Random) -> None:
        self.answers: dict[str, Answer] = {}
        self.typed: set[str] = set()
        self.replied_to: set[str] = set()
        self.redelivered = 0
        self._company, self._feishu, self._chance = company, feishu, chance
        self._acknowledged: list[dict[str, Any]] = []
        self._cards: dict[tuple[str, str], list[tuple[Message, cards.Section]]] = defaultdict(list)
        self._to_press: deque[tuple[str, str, str]] = deque()
        self._to_deliver: deque[dict[str, Any]] = deque()
        self._presses: dict[str, dict[str, Any]] = {}
        self._seen = 0
        self._new_date = datetime.now(UTC) + timedelta(days=2)
        feishu.intercept = self._answer_at_the_last_moment

    @property
    def is_idle(self) -> bool:
        return not (self._to_press or self._to_deliver) and self.typed <= self.replied_to

    def act_until(self, stop: threading.Event) -> None:
        while not stop.is_set():
            for message in self._feishu.messages[self._seen :]:
                self._read(message)
                self._seen += 1
            if not self._act():
                stop.wait(0.1)

    def redeliver(self, count: int) -> None:
        """Events that were acknowledged long ago, perhaps by a process that has died since."""
        again = self._chance.sample(self._acknowledged, min(count, len(self._acknowledged)))
        self._to_deliver.extend(again)
        self.redelivered += len(again)

    def _read(self, message: Message) -> None:
        person = message.open_id.removeprefix("ou_")
        if not cards.is_unprompted(message.content):
            self.replied_to.add(person)
            self._to_press.extend((person, matter, "done") for reader, matter in self._cards if reader == person)
            return
        for section in cards.sections(message.content):
            self._cards[person, section.matter].append((message, section))
            self._consider(person, section.matter, times_asked=len(self._cards[person, section.matter]))

    def _consider(self, person: str, matter: str, times_asked: int) -> None:
        if person == PROBER:
            # Only the reminder shows that timers fire.
            self._to_press.extendleft([(person, matter, "done")] if times_asked == 2 else [])
            return
        habit = self._company.members[person].habit
        if habit == Habit.TYPES and person not in self.typed:
            self.typed.add(person)
            event = self._feishu.message_event(f"ou_{person}", "我先看一下")
            self._to_deliver.extend([event, event])
            self.redelivered += 1
        elif habit in (Habit.DONE, Habit.LATER) or person in self.replied_to:
            self._to_press.append((person, matter, BUTTONS[habit]))
        elif habit == Habit.LEAD and self._company.owners[matter].habit == Habit.SILENT:
            self._to_press.append((person, matter, "take"))

    def _act(self) -> bool:
        if self._to_deliver:
            return self._deliver(self._to_deliver[0]) and bool(self._to_deliver.popleft())
        return bool(self._to_press) and self._press(*self._to_press[0]) and bool(self._to_press.popleft())

    def _answer_at_the_last_moment(self, attempt: Attempt) -> bool:
        """The escalation is turned away until its matters are answered, so it must never come again."""
        owners = self._company.owners
        racing = [
            matter
            for matter in (section.matter for section in cards.sections(attempt.content))
            if matter in owners and matter not in self.answers
            if (owners[matter].habit, owners[matter].lead) == (Habit.LAST_MOMENT, attempt.to)
        ]
        for matter in racing:
            if not self._press(owners[matter].id, matter, "later", has_clear_wire=True):
                # It may have been taken though it was not acknowledged, and then no further attempt would come.
                self._to_press.append((owners[matter].id, matter, "later"))
                break
        return bool(racing)

    def _press(self, person: str, matter: str, do: str, has_clear_wire: bool = False) -> bool:
        if matter in self.answers:
            return True
        if not self._cards.get((person, matter)):
            return False
        message, section = self._cards[person, matter][-1]
        # The same event each time, or a slow machine would be buried in presses that it has taken already.
        event = self._presses.get(matter) or self._press_event(message, section.controls[do], do)
        if event is None:
            return False
        self._presses[matter] = event
        if not self._deliver(event):
            return False
        self.answers[matter] = Answer(do, time.time(), has_clear_wire)
        if self._chance.random() < REDELIVERED_SHARE:
            self._to_deliver.append(event)
            self.redelivered += 1
        return True

    def _press_event(self, message: Message, control: dict[str, Any], do: str) -> dict[str, Any] | None:
        """A date is given in a form, which a first press opens. None if that press was not answered."""
        event = self._feishu.press_event(message.open_id, message, control)
        if do != "later":
            return event
        try:
            response = self._feishu.push(event).response
        except (ConnectionError, TimeoutError):
            return None
        if not (response and "card" in response):
            return None
        sending = [each for each in controls(message.current_content) if each["behaviors"][0]["value"]["do"] == do]
        # With no form to send, the matter has moved on, and the card has said so.
        return self._feishu.press_event(message.open_id, message, sending[0], time=self._new_date) if sending else event

    def _deliver(self, event: dict[str, Any]) -> bool:
        try:
            is_acknowledged = self._feishu.push(event).code == 200
        except (ConnectionError, TimeoutError):
            return False
        if is_acknowledged:
            self._acknowledged.append(event)
        return is_acknowledged
