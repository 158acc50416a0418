"""Reading the rest of a skill once it has been chosen: its body, its shortcuts and its references."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from django.utils.translation import gettext as _

from skills.catalog.actions import Action
from skills.catalog.frontmatter import split
from skills.catalog.signatures import read_actions
from skills.catalog.skill import BrokenSkill, Skill
from skills.catalog.tables import described
from skills.catalog.text import read_text, unreadable

CODE = "implementation.py"
MAX_FILES = 2000
MAX_FOLDER_BYTES = 100 * 1024 * 1024
NOT_CONTENT = {"__pycache__", ".git"}


@dataclass(frozen=True)
class Loaded:
    skill: Skill
    body: str
    # Empty for a skill that is only instructions.
    actions: dict[str, Action]
    # Paths from the skill's folder, such as "references/rates.md".
    references: list[str]
    digest: str


def load(skill: Skill) -> Loaded:
    _header, body = split(read_text(skill.file))
    code = skill.folder / CODE
    actions = described(read_actions(skill, code), body) if code.is_file() else {}
    return Loaded(skill, body, actions, references(skill), digest(skill.folder))


def references(skill: Skill) -> list[str]:
    """All that is in references/, and Markdown elsewhere, as Agent Skills keep it beside SKILL.md."""
    root = skill.folder.resolve()
    return [
        name
        for name, path in _files(skill.folder).items()
        if (name.startswith("references/") or name.lower().endswith(".md"))
        and path != skill.file
        and not any(part.startswith(".") for part in name.split("/"))
        and path.is_file()
        and path.resolve().is_relative_to(root)
    ]


def read_reference(skill: Skill, name: str) -> str:
    known = references(skill)
    if found := find_reference(name, known):
        return read_text(skill.folder / found)
    raise BrokenSkill(
        _("%(skill)s has no reference called %(name)s. It has: %(known)s")
        % {"skill": skill.name, "name": name, "known": ", ".join(known) or "-"}
    )


def find_reference(name: str, known: list[str]) -> str:
    """`name` only picks from the list and is never opened, so it cannot lead out of the folder.

    A body may write x.md, references/x.md, {baseDir}/references/x.md or skills/its_name/references/x.md.
    """
    parts = name.strip().replace("\\", "/").removeprefix("./").removeprefix("{baseDir}/").split("/")
    if ".." in parts:
        return ""
    tails = ["/".join(parts[start:]) for start in range(len(parts) if parts[0] == "skills" else 1)]
    return next((each for each in (*tails, f"references/{tails[0]}") if each in known), "")


def digest(folder: Path) -> str:
    """Changes with the name or content of any file, and is the same on every system."""
    whole = hashlib.sha256()
    size = 0
    for name, path in _files(folder).items():
        whole.update(os.fsencode(name) + b"\0")
        try:
            if path.is_symlink():
                whole.update(os.fsencode(path.readlink()) + b"\0")
            if path.is_file():
                size += path.stat().st_size
                if size > MAX_FOLDER_BYTES:
                    raise _too_large()
                with path.open("rb") as stream:
                    whole.update(hashlib.file_digest(stream, "sha256").digest())
        except OSError as error:
            raise unreadable(path, error) from error
    return whole.hexdigest()


def _files(folder: Path) -> dict[str, Path]:
    found = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in NOT_CONTENT]
        for name in files + [name for name in folders if Path(parent, name).is_symlink()]:
            path = Path(parent, name)
            found[path.relative_to(folder).as_posix()] = path
        if len(found) > MAX_FILES:
            raise _too_large()
    return dict(sorted(found.items()))


def _too_large() -> BrokenSkill:
    return BrokenSkill(
        _("A skill's folder may hold up to %(files)d files and %(size)d MB.")
        % {"files": MAX_FILES, "size": MAX_FOLDER_BYTES // 2**20}
    )
