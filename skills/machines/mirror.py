"""The server's copy of the skills that a machine reported, from which the catalogue reads them. It is never run."""

import logging
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.conf import settings

from skills.catalog import registry
from skills.catalog.skill import Skill
from skills.machines.wire import OwnCode, OwnSkill
from skills.models.machines import Machine
from skills.running.process import write_files

log = logging.getLogger(__name__)

# Holds the digest of the whole skill, so that the copy's own digest changes with files that were not copied.
STAMP = ".digest"


def skills_of(machine: Machine) -> list[Skill]:
    if not machine.skills_digest:
        return []
    folder = _root() / str(machine.pk) / machine.skills_digest
    if not folder.exists():
        _write(machine, folder)
    found = registry.read_folder(folder, "machine").skills
    return [replace(skill, only_on=machine.name) for skill in found if skill.folder.parent == folder]


def holds(folder: Path) -> bool:
    return folder.is_relative_to(_root())


def is_installed_on(machine: Machine, folder: Path) -> bool:
    """The machine reported this skill, or one with the very same files."""
    with suppress(OSError):
        own = [skill.folder for skill in skills_of(machine) if skill.folder.name == folder.name]
        return original_of(folder) in map(original_of, own)
    return False


def original_of(folder: Path) -> OwnCode:
    return OwnCode(name=folder.name, digest=(folder / STAMP).read_text(encoding="ascii"))


def _root() -> Path:
    return Path(settings.QINGHAI_HOME) / "machines"


def _write(machine: Machine, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_root()) as scratch:
        new = Path(scratch, "new")
        new.mkdir()
        for skill in map(OwnSkill.model_validate, machine.skills):
            try:
                write_files(new / skill.name, skill.files | {STAMP: skill.digest.encode()})
            except (OSError, ValueError) as error:
                log.warning("Machine %s's skill %s cannot be read: %s", machine, skill.name, error)
                shutil.rmtree(new / skill.name, ignore_errors=True)
        # It appears whole. If another process was quicker, theirs is the same.
        with suppress(OSError):
            new.rename(folder)
    for old in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(old, ignore_errors=True)
