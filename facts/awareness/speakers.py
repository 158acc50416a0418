"""Splitting the notes of a meeting into who said what."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta

from facts.awareness import words
from facts.awareness.rules import SENTENCE

_CLOCK = r"(?:(?P<hours>[0-9]{1,2}):)?(?P<minutes>[0-9]{1,2}):(?P<seconds>[0-9]{2})(?:\.[0-9]+)?"
TURNS = (
    re.compile(rf"@?(?P<name>[^:：，。]{{1,30}}?)\s{{1,4}}{_CLOCK}(?P<text>)"),
    re.compile(rf"@?(?P<name>[^:：，。]{{1,30}}?) ?[(（\[]{_CLOCK}[)）\]][:：]?(?P<text>.*)"),
)
BULLET = re.compile(r"^(?:[-*•·☐□]\s*|\[ ?\]\s*|[(（]?[0-9]{1,2}[.、)）]\s*){1,2}")
ACTION_ITEMS = (
    re.compile(r"@?(?P<name>[^:：，。@]{1,30})[:：](?P<text>.+)"),
    re.compile(r"@(?P<name>[^\s@]{1,30})\s(?P<text>[^@]+)"),
    re.compile(r"(?P<text>[^@]+)@(?P<name>[^\s@]{1,30})"),
)
# In 把方案发给 @张三, he is not the one who has to act.
ADDRESSED = re.compile(r"(?:给|[跟和与找向]|抄送|通知|同步|联系|cc)\s*$", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    name: str
    text: str
    offset: timedelta = timedelta()
    is_action_item: bool = False


def split(notes: str, is_known: Callable[[str], bool]) -> Iterator[Line]:
    """Each action item, and each sentence of a transcript. Text with no name to it is left out."""
    turn = None
    for text in map(str.strip, notes.splitlines()):
        if begun := _turn(text):
            turn = begun
            yield from _sentences(turn, turn.text)
        elif (item := _action_item(text)) and (turn is None or is_known(item.name)):
            yield item
        elif turn and text:
            yield from _sentences(turn, text)
        else:
            turn = None


def _turn(text: str) -> Line | None:
    if match := next(filter(None, (pattern.fullmatch(text) for pattern in TURNS)), None):
        offset = timedelta(**{unit: int(match[unit] or 0) for unit in ("hours", "minutes", "seconds")})
        return Line(match["name"].strip(), match["text"].strip(), offset)
    return None


def _action_item(text: str) -> Line | None:
    text = BULLET.sub("", text)
    for pattern in ACTION_ITEMS:
        match = pattern.fullmatch(text)
        # The colon of 15:00 follows no name.
        if match and not (match["name"][-1].isdigit() and match["text"][0].isdigit()):
            is_addressed = match.start("name") > match.start("text") and ADDRESSED.search(match["text"])
            return None if is_addressed else Line(match["name"].strip(), match["text"].strip(), is_action_item=True)
    return None


def _sentences(turn: Line, text: str) -> list[Line]:
    # The punch line is often a sentence of its own.
    parts = [text] if words.JOKE.search(text) else SENTENCE.findall(text)
    return [replace(turn, text=part.strip()) for part in parts if part.strip()]
