"""Which skills there are. Only headers are read, and only those of files that have changed."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from skills.catalog.header import read_skill
from skills.catalog.skill import BrokenSkill, Index, Origin, Problem, Skill
from skills.catalog.text import unreadable
from skills.running.importing import BUILTIN as BUILTIN

MAX_DEPTH = 6
CLUTTER = {"__pycache__", "__MACOSX", "node_modules"}
# A skill's own material, where a skill.md is only an example.
MATERIAL = {"references", "scripts", "assets", "examples", "templates"}


def index() -> Index:
    """The built-in skills, then those in QINGHAI_SKILL_PATHS, then those in the data folder."""
    parts = [read_folder(BUILTIN, "builtin"), *(read_folder(path, "folder") for path in settings.QINGHAI_SKILL_PATHS)]
    if own_folder().exists():
        parts.append(read_folder(own_folder(), "folder"))
    return merge(parts)


def own_folder() -> Path:
    return Path(settings.QINGHAI_HOME) / "skills"


def read_folder(root: Path, origin: Origin) -> Index:
    skills: list[Skill] = []
    problems: list[Problem] = []
    for entry in _skill_files(str(root), problems, set(), MAX_DEPTH):
        try:
            stat = entry.stat()
            skills.append(_read(entry.path, origin, (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino)))
        except BrokenSkill as error:
            problems.append(Problem(Path(entry.path), str(error)))
        except OSError as error:
            problems.append(Problem(Path(entry.path), str(unreadable(Path(entry.path), error))))
    return merge([Index(skills, problems)])


def merge(parts: Iterable[Index]) -> Index:
    """The first skill of each name keeps it. A folder that is reached twice counts once."""
    named: dict[str, Skill] = {}
    problems: list[Problem] = []
    for part in parts:
        problems += part.problems
        for skill in part.skills:
            first = named.setdefault(skill.name, skill)
            if first is not skill and first.file.resolve() != skill.file.resolve():
                message = _("The name %(name)s is already taken by %(path)s.")
                problems.append(Problem(skill.file, message % {"name": skill.name, "path": first.file}))
    return Index(list(named.values()), list(dict.fromkeys(problems)))


def this_system() -> str:
    return {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


def what_is_missing(skill: Skill, system: str, has_program: Callable[[str], bool]) -> str:
    """Why a machine cannot run the skill, or "" if it can."""
    if skill.systems and system not in skill.systems:
        return _("It runs only on %(systems)s.") % {"systems": ", ".join(sorted(skill.systems))}
    if missing := [program for program in skill.programs if not has_program(program)]:
        return _("It needs a program that is not installed: %(programs)s.") % {"programs": ", ".join(missing)}
    if skill.any_program and not any(map(has_program, skill.any_program)):
        return _("It needs one of these programs: %(programs)s.") % {"programs": ", ".join(skill.any_program)}
    return ""


@lru_cache(maxsize=8192)
def _read(path: str, origin: Origin, stamp: tuple[int, ...]) -> Skill:
    """`stamp` is there to be part of the key. Failures are not kept, so each is told in its reader's language."""
    return read_skill(Path(path), origin)


def _skill_files(folder: str, problems: list[Problem], links: set[str], depth: int) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        problems.append(Problem(Path(folder), str(unreadable(Path(folder), error))))
        return
    files = [entry for entry in entries if entry.name.lower() == "skill.md" and _is(entry.is_file)]
    yield from files[:1]
    problems += [
        Problem(Path(each.path), _("A folder holds one skill.md, and this is a second.")) for each in files[1:]
    ]
    for entry in entries if depth else ():
        is_skipped = entry.name.startswith(".") or entry.name in CLUTTER or (files and entry.name in MATERIAL)
        if not is_skipped and _is(entry.is_dir) and _is_new(entry, links):
            yield from _skill_files(entry.path, problems, links, depth - 1)


def _is(kind: Callable[[], bool]) -> bool:
    try:
        return kind()
    except OSError:  # A link to itself, or into a folder that we may not enter.
        return False


def _is_new(entry: os.DirEntry[str], links: set[str]) -> bool:
    """Installers link skills into place, so links are followed, but each only once."""
    if not entry.is_symlink():
        return True
    target = os.path.realpath(entry.path)
    is_new = target not in links
    links.add(target)
    return is_new
