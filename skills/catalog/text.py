"""Reading a skill's text files, however they were saved."""

from pathlib import Path

from django.utils.translation import gettext as _

from connectors.decoding import as_text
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


def decode(data: bytes, path: Path, errors: str = "strict") -> str:
    try:
        return as_text(data, errors).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise BrokenSkill(_("%(file)s is not text. Save it as UTF-8.") % {"file": path.name}) from None


def unreadable(path: Path, error: OSError) -> BrokenSkill:
    return BrokenSkill(_("%(file)s cannot be read: %(cause)s") % {"file": path.name, "cause": error.strerror})
