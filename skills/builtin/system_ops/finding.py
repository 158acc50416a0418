"""Looking for files in the allowed folders. Of several that fit a name, none is ever picked."""

import heapq
import os
import stat
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path
from zoneinfo import ZoneInfo

from skills.builtin.system_ops.places import status_of
from skills.builtin.system_ops.reach import Reach, kind_is
from skills.builtin.system_ops.text import size_in_words
from skills.kit import SkillError
from skills.running.words import _

SEARCH_SECONDS = 20
MOST_LISTED = 20


@dataclass(frozen=True, order=True)
class File:
    changed_at: float
    path: Path
    size: int


@dataclass(frozen=True)
class Found:
    newest: list[File]
    count: int
    is_complete: bool

    def listing(self, timezone: str) -> str:
        lines = []
        for file in self.newest:
            changed_at = datetime.fromtimestamp(file.changed_at, ZoneInfo(timezone))
            lines.append(f"{file.path}  ({size_in_words(file.size)}, {changed_at:%Y-%m-%d %H:%M})")
        if self.count > len(self.newest):
            lines.append(_("These are the newest %(count)d.") % {"count": len(self.newest)})
        if not self.is_complete:
            lines.append(_("There were too many files to look through them all. Please name a folder or a full path."))
        return "\n".join(lines)


def search(reach: Reach, fits: Callable[[Path], bool], folders: list[Path], since: float | None = None) -> Found:
    """Only what may be read is found, and a file that links also lead to is found once."""
    deadline, is_complete = time.monotonic() + SEARCH_SECONDS, True
    files: dict[Path, File] = {}
    for path in _walk(reach, folders):
        if time.monotonic() > deadline:
            is_complete = False
            break
        if fits(path) and (file := _readable(reach, path)) and (since is None or file.changed_at >= since):
            files[file.path] = file
    return Found(heapq.nlargest(MOST_LISTED, files.values()), len(files), is_complete)


def by_name(reach: Reach, name: str) -> Found:
    """`name` is how a path ends, such as error.log or nginx/*.log, or a full path with wildcards, in any case."""
    if Path(name).is_absolute():
        plain = next((each for each in Path(name).parents if not is_pattern(str(each))), Path(name))
        pattern = (reach.permits(plain) or plain) / Path(name).relative_to(plain)
        return search(reach, ending(str(pattern)), reach.within(plain))
    if ".." in Path(name).parts or Path(name).anchor:
        raise SkillError(_("Please give a file's name, or its full path. The allowed folders are: %s") % reach)
    return search(reach, ending(name), reach.folders)


def is_pattern(name: str) -> bool:
    return "*" in name or "?" in name


def is_full_path(name: str) -> bool:
    return Path(name).is_absolute() and not is_pattern(name)


def ending(pattern: str) -> Callable[[Path], bool]:
    # Brackets are far more often part of a name, as in 报表[1].xlsx, than a set of characters.
    wanted = Path(pattern.casefold().replace("[", "[[]")).parts

    def fits(path: Path) -> bool:
        last = [part.casefold() for part in path.parts[-len(wanted) :]]
        return len(last) == len(wanted) and all(map(fnmatchcase, last, wanted))

    return fits


def locate(reach: Reach, name: str, timezone: str) -> Path:
    return Path(name) if is_full_path(name) else the_one(reach, name, by_name(reach, name), timezone)


def the_one(reach: Reach, name: str, found: Found, timezone: str) -> Path:
    if found.count == 1 and found.is_complete:
        return found.newest[0].path
    if found.count:
        text = _("Files that fit “%(name)s”: %(count)d. Please ask again with the full path of the one you mean.")
    else:
        text = _("I found no “%(name)s” in the allowed folders: %(folders)s")
    words = {"name": name, "count": found.count, "folders": reach}
    raise SkillError(f"{text % words}\n{found.listing(timezone)}".strip())


def _walk(reach: Reach, folders: list[Path]) -> Iterator[Path]:
    """Links to folders are not followed: what they lead to is either walked anyway or not allowed."""
    for folder in filter(reach.permits, folders):
        for name, below, files in os.walk(folder):
            parent = Path(name)
            below[:] = [each for each in below if not reach.is_closed(parent / each)]
            yield from (parent / each for each in files)


def _readable(reach: Reach, path: Path) -> File | None:
    target = reach.permits(path)
    if target and kind_is(stat.S_IFREG, target) and os.access(target, os.R_OK) and (status := status_of(target)):
        return File(status.st_mtime, target, status.st_size)
    return None
