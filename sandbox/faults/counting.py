"""Holding what reached the stand-in against what Qinghai promises. Each function yields a line for each breach."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from connectors.feishu.transport import TIMEOUT_SECONDS
from sandbox.faults import cards
from sandbox.faults.company import PROBER, SPACING_SECONDS, Company, Habit
from sandbox.faults.crowd import Crowd
from sandbox.faults.wire import Attempt, UnreliableFeishu

# The longest that a card can be on the wire: from the gate's last look, through a token's call, to its own.
WIRE_SECONDS = 2 * TIMEOUT_SECONDS
# Feishu gives times in milliseconds.
ROUNDING = 0.01
REASON_AFTER = {"done": "said_done", "later": "new_date", "take": "taken"}
UNANSWERED = (Habit.LIMITED, Habit.ASLEEP)


@dataclass(frozen=True)
class Line:
    """One matter on one unprompted card."""

    matter: str
    to: str
    at: float
    words: str


class Tally:
    def __init__(self, company: Company, feishu: UnreliableFeishu, crowd: Crowd, wait_seconds: float) -> None:
        self._company, self._feishu, self._crowd, self._wait = company, feishu, crowd, wait_seconds
        self.cards: dict[str, list[float]] = defaultdict(list)
        self.replies: Counter[str] = Counter()
        self.lines: dict[str, list[Line]] = defaultdict(list)
        for message in feishu.messages:
            to, at = message.open_id.removeprefix("ou_"), message.at.timestamp()
            if not cards.is_unprompted(message.content):
                self.replies[to] += 1
            elif to != PROBER:
                self.cards[to].append(at)
                for section in cards.sections(message.content):
                    self.lines[section.matter].append(Line(section.matter, to, at, section.words))

    def escalated(self) -> list[str]:
        owners = self._company.owners
        return [matter for matter, lines in self.lines.items() if lines[-1].to == owners[matter].lead]

    def resent(self) -> list[tuple[Attempt, Attempt]]:
        """Each attempt at a message that Feishu had taken already, after the last one that it took."""
        taken: dict[str, Attempt] = {}
        pairs = []
        for attempt in self._feishu.attempts:
            if attempt.key in taken:
                pairs.append((taken[attempt.key], attempt))
            if attempt.is_taken:
                taken[attempt.key] = attempt
        return pairs

    def lost(self, reasons: dict[str, str]) -> Iterator[str]:
        """`reasons` are Qinghai's own, for the state of each matter's concern at the end."""
        for matter, owner in self._company.owners.items():
            answer = self._crowd.answers.get(matter)
            if answer and reasons.get(matter) != REASON_AFTER[answer.do]:
                yield f"{matter} was answered with {answer.do}, and stands as {reasons.get(matter)}"
            elif not answer and (owner.habit not in UNANSWERED or matter not in reasons):
                yield f"{matter} ({owner.habit}) stopped after {len(self.lines[matter])} cards: {reasons.get(matter)}"
        for member in self._company.members.values():
            if member.habit == Habit.LIMITED and not self.cards[member.id]:
                yield f"{member.id} never got their one card"
        yield from (f"{person} typed, and got no reply" for person in self._crowd.typed - set(self.replies))

    def repeated(self, crashes: list[tuple[float, float]]) -> Iterator[str]:
        """Feishu hides a second send under the same key. That counts too, unless the sender could not know."""
        for matter, lines in self.lines.items():
            for to in {line.to for line in lines}:
                words = [line.words for line in lines if line.to == to]
                if len(words) > min(2, len(set(words))):
                    yield f"{to} was told of {matter} {len(words)} times: {words}"
        for person, replies in self.replies.items():
            if replies > (person in self._crowd.typed):
                yield f"{person} got {replies} replies"
        for taken, again in self.resent():
            has_crashed = any(start <= again.at and taken.at - WIRE_SECONDS <= end for start, end in crashes)
            # A reply repeats open questions with their buttons, and is drawn as they stand at each attempt.
            if cards.is_unprompted(taken.content) and taken.content != again.content:
                yield f"message {again.key} was sent again with other content, and only its key hid that"
            elif taken.is_answered and not has_crashed:
                yield f"message {again.key} was sent again after {again.at - taken.at:.1f} s, and only its key hid that"

    def over_a_limit(self) -> Iterator[str]:
        for person, times in self.cards.items():
            habit = self._company.members[person].habit
            if len(times) > {Habit.ASLEEP: 0, Habit.LIMITED: 1}.get(habit, len(times)):
                yield f"{person} ({habit}) got {len(times)} cards"
            if any(later - earlier < SPACING_SECONDS - ROUNDING for earlier, later in pairwise(times)):
                yield f"{person} got two cards within the merge window"
        for matter, lines in self.lines.items():
            if any(later.at - earlier.at < self._wait - ROUNDING for earlier, later in pairwise(lines)):
                yield f"{matter} took a step before its wait was over"
            owner = self._company.owners[matter]
            if [line.to for line in lines] != [owner.id, owner.id, owner.lead, owner.lead][: len(lines)]:
                yield f"{matter} left the ladder: {[line.to for line in lines]}"
        yield from (
            f"message {each.key} was over Feishu's rate" for each in self._feishu.attempts if each.is_over_the_rate
        )

    def after_an_answer(self) -> Iterator[str]:
        """One card may cross an answer on the wire, if its step was due before the answer came."""
        for matter, answer in self._crowd.answers.items():
            answered, lines = answer.acknowledged_at, self.lines.get(matter, [])
            for earlier, line in pairwise(lines):
                may_cross = not answer.has_clear_wire and earlier.at + self._wait <= answered + ROUNDING
                if line.at > answered + (WIRE_SECONDS if may_cross else 0):
                    yield f"{line.to} was told of {matter} {line.at - answered:.1f} s after it was answered"
