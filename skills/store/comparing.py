"""A version's files as a reviewer reads them: whole, with what changed since the version in use."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal

from skills.catalog.skill import BrokenSkill
from skills.catalog.text import decode

# A file beyond these is read on a page of its own. Comparing takes time by the square of the lines.
MOST_LINES = 2000
LARGEST_SHOWN = 200 * 1024
LARGEST_PAGE = 600 * 1024

Change = Literal["added", "removed", "changed", "same"]


@dataclass(frozen=True)
class Line:
    change: Change
    number: int | None
    text: str


@dataclass(frozen=True)
class ComparedFile:
    path: str
    change: Change
    size: int
    # Empty if it is not text, or is too long for this page.
    lines: list[Line] = field(default_factory=list)
    is_text: bool = True


def compare(files: Mapping[str, bytes], in_use: Mapping[str, bytes]) -> list[ComparedFile]:
    compared, room = [], LARGEST_PAGE
    for path in sorted({*files, *in_use}, key=_reading_order):
        old, new = in_use.get(path), files.get(path)
        change: Change = "added" if old is None else "removed" if new is None else "same" if old == new else "changed"
        data = files[path] if path in files else in_use[path]
        size = max(len(old or b""), len(data))
        if readable(data) is None:
            compared.append(ComparedFile(path, change, len(data), is_text=False))
        elif size > min(LARGEST_SHOWN, room):
            compared.append(ComparedFile(path, change, len(data)))
        else:
            room -= size
            compared.append(ComparedFile(path, change, len(data), list(_lines(_split(old), _split(new)))))
    return compared


def readable(data: bytes) -> str | None:
    """The text, with a mark for each character that shows as nothing or turns a line round. None for other data."""
    try:
        text = decode(data, Path())
    except BrokenSkill:
        return None
    unseen = {char for char in set(text) - {"\n", "\t"} if unicodedata.category(char) in ("Cc", "Cf", "Zl", "Zp")}
    return None if "\0" in unseen else text.translate({ord(char): f"⟦U+{ord(char):04X}⟧" for char in unseen})


def _reading_order(path: str) -> tuple[bool, bool, str]:
    return path.lower() != "skill.md", not path.endswith(".py"), path


def _split(data: bytes | None) -> list[str]:
    text = readable(data) if data else None
    return text.removesuffix("\n").split("\n") if text else []


def _lines(old: list[str], new: list[str]) -> Iterator[Line]:
    if max(len(old), len(new)) > MOST_LINES:
        return
    for step, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if step != "equal":
            yield from (Line("removed", None, text) for text in old[old_start:old_end])
        yield from (Line("same" if step == "equal" else "added", n + 1, new[n]) for n in range(start, end))
