"""Which files a skill may touch. Every path that comes from a person or a model passes through here."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from skills.builtin.system_ops import places
from skills.builtin.system_ops.places import real, status_of
from skills.kit import Context, SkillError
from skills.running.words import _

# Should the file have been swapped since it was checked, a link is not followed and a pipe is not waited for.
CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class Reach:
    def __init__(self, context: Context) -> None:
        self._settings = context.settings
        # Each as the admin wrote it, and as it really is.
        self._allowed = {Path(each): real(each) for each in self._settings["folders"] if Path(each).is_absolute()}
        self._closed = places.closed(self._settings["protected"])
        self.folders = list(dict.fromkeys(self._allowed.values()))

    def __str__(self) -> str:
        return ", ".join(self._settings["folders"])

    def resolve(self, path: Path) -> Path:
        """Where a full path really leads. A refusal reads the same whether or not something is there."""
        # On Windows, merely resolving \\host\share would log in to that host.
        if path.drive.casefold() not in {each.drive.casefold() for each in (*self._allowed, *self.folders)}:
            raise self._outside(path)
        target = real(path)
        # At a loop of links, realpath gives up and returns a path that may still hold others.
        if real(target) != target or not any(map(target.is_relative_to, self.folders)):
            raise self._outside(path)
        self._require_open(target, path)
        return target

    def within(self, path: Path) -> list[Path]:
        """Where to search for what lies under a full path, which may be above the allowed folders, as a drive is."""
        if target := self.permits(path):
            return [target]
        below = [folder for written, folder in self._allowed.items() if written.is_relative_to(path)]
        return below or [self.resolve(path)]

    def permits(self, path: Path) -> Path | None:
        try:
            return self.resolve(path)
        except SkillError:
            return None

    def is_closed(self, path: Path) -> bool:
        """For a walk, which has already looked at the folders above."""
        return _has_closed_name(path) or self._closed.is_one(path)

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        with explained(path):
            target = self.resolve(path)
            require_ordinary(path, target.lstat())
            with open(target, "rb", opener=lambda name, flags: os.open(name, flags | CAREFULLY)) as file:
                opened = os.fstat(file.fileno())
                require_ordinary(path, opened)
                if not os.path.samestat(opened, self.resolve(target).lstat()):
                    raise SkillError(_("%(path)s was replaced just now. Please ask again.") % {"path": path})
                yield file

    def exactly(self, path: Path) -> Path:
        """The entry that was named on a card: below the allowed folder, no link may lead the path elsewhere."""
        if not path.is_absolute() or ".." in path.parts:
            raise self._outside(path)
        entry = self.resolve(path.parent) / path.name
        self._require_open(entry, path)
        spellings = [written / entry.relative_to(folder) for written, folder in self._holding(entry)]
        if path not in (entry, *spellings):
            text = _("%(path)s leads through a link to %(target)s. If you mean that file, ask with that path.")
            raise SkillError(text % {"path": path, "target": entry})
        return entry

    def require_changeable(self, entry: Path) -> None:
        code = places.code(self._settings["skill_folders"], self._settings["commands"])
        # Qinghai may reach its own folders through this link.
        is_on_the_way = entry.is_symlink() and entry.is_dir()
        own = code.paths | set(map(Path, self._settings["protected"]))
        if entry in code or (is_on_the_way and any(each.is_relative_to(real(entry)) for each in own)):
            text = _("%(path)s is among the skills and programs that Qinghai runs, so I do not change it.")
            raise SkillError(text % {"path": entry})

    def is_hidden(self, entry: Path) -> bool:
        below = [entry.relative_to(folder).parts for _written, folder in self._holding(entry)]
        return all(any(part.startswith(".") for part in parts) for parts in below)

    def _holding(self, entry: Path) -> list[tuple[Path, Path]]:
        return [(written, folder) for written, folder in self._allowed.items() if entry.is_relative_to(folder)]

    def _require_open(self, target: Path, asked: Path) -> None:
        if _has_closed_name(target) or target in self._closed:
            text = _("%(path)s is closed to skills, as are all of Qinghai's own data, .env files and system devices.")
            raise SkillError(text % {"path": asked})

    def _outside(self, path: Path) -> SkillError:
        text = _("%(path)s is outside the allowed folders: %(folders)s. An admin can allow more in the console.")
        return SkillError(text % {"path": path, "folders": self})


def kind_is(kind: int, path: Path) -> bool:
    """Takes `stat.S_IFREG` or the like. It follows no link, and what cannot be looked at is of no kind."""
    status = status_of(path)
    return status is not None and stat.S_IFMT(status.st_mode) == kind


def require_ordinary(path: Path, status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise SkillError(_("%(path)s is a folder, not a file.") % {"path": path})
    if not stat.S_ISREG(status.st_mode):
        raise SkillError(_("%(path)s is not an ordinary file, but a link, a pipe or a device.") % {"path": path})


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        raise SkillError(_("There is no %(path)s.") % {"path": path}) from error
    except PermissionError as error:
        text = _("The system denies Qinghai's account access to %(path)s, or another program has locked it.")
        raise SkillError(text % {"path": path}) from error
    except OSError as error:
        raise SkillError(f"{path}: {error.strerror or error}") from error


def _has_closed_name(path: Path) -> bool:
    # Windows reads NUL as a device and a:b as a stream inside a, and drops a dot or a space at the end.
    is_special = os.name == "nt" and (path.is_reserved() or ":" in path.name or path.name.endswith((".", " ")))
    return is_special or f"{path.name.casefold()}.".startswith(".env.")
