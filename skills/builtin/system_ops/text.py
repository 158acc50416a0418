"""One end of a file as clean lines, in memory that does not grow with the file."""

import codecs
import os
import re
from collections import Counter
from dataclasses import dataclass
from typing import BinaryIO

from charset_normalizer import from_bytes

from skills.kit import SkillError
from skills.running.words import _

WINDOW_BYTES = 4_000_000
SAMPLE_BYTES = 4096
ENCODINGS = ["utf_8", "gb18030"]
VOTERS = 50
# A byte below "0" is never part of a longer character, in UTF-8 or in GB18030, so a cut next to one splits nothing.
RAGGED_START = re.compile(rb"\A(?:[^\0-/]{0,1000}(?=[\0-/])|[\x80-\xbf]{0,3})")
RAGGED_END = re.compile(rb"(?:(?<=[\0-/])[^\0-/]{0,1000}|[\xc0-\xff][\x80-\xbf]{0,3})\Z")
COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
CONTROLS = re.compile(r"[\x01-\x06\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True)
class Window:
    lines: list[str]
    # The file goes on beyond it, so the line on that side is not whole.
    is_cut: bool


def head(file: BinaryIO) -> Window:
    wide = _utf_16(file)
    data, is_cut = file.read(WINDOW_BYTES), bool(file.read(1))
    if is_cut and not wide:
        data = data[:-SAMPLE_BYTES] + RAGGED_END.sub(b"", data[-SAMPLE_BYTES:])
    return Window(_lines(data, wide), is_cut)


def tail(file: BinaryIO) -> Window:
    wide = _utf_16(file)
    start = max(0, file.seek(0, os.SEEK_END) - WINDOW_BYTES)
    file.seek(start + start % 2)
    data = file.read(WINDOW_BYTES)
    return Window(_lines(RAGGED_START.sub(b"", data) if start and not wide else data, wide), start > 0)


def require_text(lines: list[str], path: object) -> None:
    text = "\n".join(lines)
    if CONTROLS.subn("", text)[1] > 0.03 * len(text):
        raise SkillError(_("%(path)s is not text. /get_file sends it as it is.") % {"path": path})


def clipped(line: str, length: int) -> str:
    return line if len(line) <= length else f"{line[: length // 2]}…{line[-length // 2 + 1 :]}"


def size_in_words(size: float) -> str:
    for unit in ("B", "KB", "MB", "GB"):
        if size < 1000:
            return f"{round(size, 1):g} {unit}"
        size /= 1000
    return f"{size:.1f} TB"


def _utf_16(file: BinaryIO) -> str:
    """Its byte order, which only the start of a file tells: by a mark, or by where the zeros of plain letters lie."""
    file.seek(0)
    start = file.read(SAMPLE_BYTES)
    file.seek(0)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16_le" if start.startswith(codecs.BOM_UTF16_LE) else "utf_16_be"
    lead = start[1::2].count(0) - start[::2].count(0)
    return "" if abs(lead) <= 1 + len(start) / 8 else "utf_16_le" if lead > 0 else "utf_16_be"


def _lines(data: bytes, wide: str) -> list[str]:
    # A log that was truncated under its writer has a hole of zeros.
    text = data.decode(wide or _encoding(data), "replace").replace("\0", "").replace("\ufeff", "")
    text = COLOURS.sub("", text).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def _encoding(data: bytes) -> str:
    """The lines vote, because one that is damaged or still being written would rule out the right answer."""
    voters = [line for line in data.replace(b"\0", b"").splitlines() if not line.isascii()][-VOTERS:]
    guesses = (from_bytes(line, cp_isolation=ENCODINGS, threshold=100).best() for line in voters)
    votes = Counter(guess.encoding for guess in guesses if guess)
    return max(ENCODINGS, key=votes.__getitem__)
