"""What is wrong with a skill, in words for its author."""

import re
import shutil
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path

from django.utils.translation import gettext as _

from skills.catalog import header, loader, registry, tables
from skills.catalog.frontmatter import read_header
from skills.catalog.signatures import imported_packages
from skills.catalog.skill import BrokenSkill, Index, Skill
from skills.running.importing import is_builtin

KNOWN_SYSTEMS = {"windows", "linux", "macos"}


def check(folder: Path) -> list[str]:
    """`folder` holds one skill, or several in folders of their own."""
    found = skills_in(folder)
    faults = [(problem.path.parent, problem.message) for problem in found.problems]
    faults += [(skill.folder, fault) for skill in found.skills for fault in _faults(skill)]
    if not found.skills and not faults:
        return [_("There is no skill.md in this folder.")]
    return [
        f"{where.relative_to(folder).as_posix()}: {fault}" if folder in where.parents else fault
        for where, fault in faults
    ]


def skills_in(folder: Path) -> Index:
    return registry.read_folder(folder, "builtin" if is_builtin(folder) else "folder")


def lacking_here(skill: Skill) -> list[str]:
    """Not faults, since the machine that is to run the skill may have what this one lacks."""
    notes = [registry.what_is_missing(skill, registry.this_system(), lambda program: bool(shutil.which(program)))]
    code = skill.folder / loader.CODE
    for name in sorted(imported_packages(code)) if code.is_file() else ():
        is_its_own = (skill.folder / name).is_dir() or (skill.folder / f"{name}.py").is_file()
        if not is_its_own and name not in sys.modules and not find_spec(name):
            notes.append(_("It imports %(name)s, which is not installed.") % {"name": name})
    return [_("It cannot run on this computer. %(reason)s") % {"reason": note} for note in notes if note]


def _faults(skill: Skill) -> Iterator[str]:
    try:
        yield from _header_faults(skill)
        loaded = loader.load(skill)
    except BrokenSkill as error:
        yield str(error)
        return
    yield from tables.disagreements(loaded.actions, loaded.body)
    for command, shortcut in skill.commands:
        if shortcut not in loaded.actions:
            yield _("/%(command)s stands for %(name)s, which is not one of the skill's shortcuts.") % {
                "command": command,
                "name": shortcut,
            }
    for name in dict.fromkeys(re.findall(r"references/[\w./-]+?\.md", loaded.body)):
        if name not in loaded.references:
            yield _("The body mentions %(name)s, which is not in the skill's folder.") % {"name": name}
    if not loaded.actions and not loaded.body:
        yield _("The skill has neither instructions under its header nor an implementation.py.")


def _header_faults(skill: Skill) -> Iterator[str]:
    entries = read_header(skill.file)
    given = header.understand(entries)
    yield from _misspelt(list(entries), list(header.Header.model_fields))
    if isinstance(hints := entries.get("routing_hints"), dict):
        yield from _misspelt(list(hints), list(header.Hints.model_fields))
    words = {word.lower() for word in given.permissions}
    if unknown := words - header.PERMISSIONS:
        yield _(
            "permissions takes user, admin and confirm, not %(words)s. "
            "As it stands only admins can use the skill, and must confirm each call."
        ) % {"words": ", ".join(sorted(unknown))}
    if skill.origin != "builtin" and ("everyone" in words or given.server in header.TRUE):
        yield _("Only built-in skills may have server: true or the permission everyone.")
    builtins = registry.read_folder(registry.BUILTIN, "builtin").skills if skill.origin != "builtin" else []
    if any(each.name == skill.name for each in builtins):
        yield _("A built-in skill is already called %(name)s.") % {"name": skill.name}
    if skill.systems and not skill.systems & KNOWN_SYSTEMS:
        yield _("os takes windows, linux and macos, not %(words)s.") % {"words": ", ".join(sorted(skill.systems))}
    if given.timeout > header.MAX_SECONDS:
        yield _("timeout may be up to %(limit)d seconds.") % {"limit": header.MAX_SECONDS}
    if skill.hints.requires_primary_marker and not (skill.hints.strong_markers or skill.hints.strong_ordered_pairs):
        yield _("With requires_primary_marker and no strong marker or pair, no request can find the skill.")


def _misspelt(keys: list[str], known: list[str]) -> Iterator[str]:
    """Unknown keys are welcome, but `permission: [admin]` would leave a skill open to every user."""
    for key in keys:
        if key not in known and (close := get_close_matches(key, known, n=1, cutoff=0.88)):
            yield _("The header's %(key)s is ignored. Did you mean %(known)s?") % {"key": key, "known": close[0]}
