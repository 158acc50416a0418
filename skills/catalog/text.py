"""Reading a skill's text files, however they were saved."""

from pathlib import Path

import charset_normalizer
from django.utils.translation import gettext as _

from skills.catalog.skill import BrokenSkill

MAX_TEXT_BYTES = 256 * 1024


def read_text(path: Path) -> str:
    data = read_start(path, MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise BrokenSkill(
            _("%(file)s is larger than %(limit)d KB.") % {"file": path.name, "limit": MAX_TEXT_BYTES // 1024}
        )
    return decode(data, path)


def read_start(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(size)
    except OSError as error:
        raise unreadable(path, error) from error


def decode(data: bytes, path: Path) -> str:
    # Tables and JSON are mostly punctuation, which the default threshold takes for a wrong encoding.
    readings = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=100)
    # A few words of UTF-8 may look likelier as GB18030, so the best guess is not always right.
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if decoded is None:
        raise BrokenSkill(_("%(file)s is not text. Save it as UTF-8.") % {"file": path.name})
    return str(decoded).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def unreadable(path: Path, error: OSError) -> BrokenSkill:
    return BrokenSkill(_("%(file)s cannot be read: %(cause)s") % {"file": path.name, "cause": error.strerror})
