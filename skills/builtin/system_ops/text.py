"""One end of a file as clean lines, in memory that does not grow with the file."""

import os
import re
from dataclasses import dataclass
from typing import BinaryIO

from connectors.decoding import as_text
from skills.kit import SkillError
from skills.running.words import _

WINDOW_BYTES = 4_000_000
FIRST_LOOK_BYTES = 8000
# Colours, and the hole of zeros in a log that was truncated under its writer, would make it pass for binary.
NOISE = re.compile(rb"\x1b\[[0-9;]*[mK]|\0\0(?:\0\0)++")
UNSEEN = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\0\ufeff]")
CONTROLS = re.compile(r"[\x01-\x06\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True)
class Window:
    lines: list[str]
    # The file goes on beyond it.
    is_cut: bool


def head(file: BinaryIO) -> Window:
    data, is_cut = file.read(WINDOW_BYTES), bool(file.read(1))
    return Window(_lines(as_text(NOISE.sub(b"", data), "replace")), is_cut)


def tail(file: BinaryIO, count: int | None = None) -> Window:
    """Little more than those lines is read, so that damage further up does not matter."""
    end, size = file.seek(0, os.SEEK_END), FIRST_LOOK_BYTES if count else WINDOW_BYTES
    while len(lines := _last_lines(file, end, size)) <= (count or 0) and size < min(end, WINDOW_BYTES):
        size = min(4 * size, WINDOW_BYTES)
    return Window(lines, size < end)


def require_text(lines: list[str], path: object) -> None:
    text = "\n".join(lines)
    if CONTROLS.subn("", text)[1] > 0.03 * len(text):
        raise SkillError(_("%(path)s is not text. /get_file sends it as it is.") % {"path": path})


def damage_in(lines: list[str]) -> list[str]:
    """A note, if there is any."""
    note = _("Some characters could not be read: it is damaged, or mixes encodings. /get_file sends it as it is.")
    return [note] if any("\N{REPLACEMENT CHARACTER}" in line for line in lines) else []


def clipped(line: str, length: int) -> str:
    return line if len(line) <= length else f"{line[: length // 2]}…{line[-length // 2 + 1 :]}"


def size_in_words(size: float) -> str:
    for unit in ("B", "KB", "MB", "GB"):
        if size < 1000:
            return f"{round(size, 1):g} {unit}"
        size /= 1000
    return f"{size:.1f} TB"


def _last_lines(file: BinaryIO, end: int, size: int) -> list[str]:
    """They start at a line break, which splits no character, and at an even place, as UTF-16 needs."""
    offset = file.seek(max(0, end - size) // 2 * 2)
    data = file.read(end - offset)
    start = max(0, data.find(b"\n", 0, size // 2)) if offset else 0
    # Programs that cut their messages short leave broken characters in a log.
    return _lines(as_text(NOISE.sub(b"", data[start + start % 2 :]), "replace", in_doubt="utf-8"))


def _lines(text: str) -> list[str]:
    text = UNSEEN.sub("", text)
    return re.split(r"\r{0,2}\n|\r", text.removesuffix("\n").rstrip("\r")) if text else []
