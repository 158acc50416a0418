"""What a set of files would be as a skill, and whether the store can take it. None of its code is run."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import decode_source
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.translation import gettext as _

from skills.catalog import checking, loader, registry
from skills.catalog.loader import Loaded
from skills.catalog.skill import BrokenSkill, Skill
from skills.catalog.text import decode
from skills.models.store import Version
from skills.store import shelf

# The chat answers these itself.
CHAT_COMMANDS = ("help", "stop")


class Refused(Exception):
    """Each argument is one fault, in words for whoever tried."""


def accept(folder_name: str, files: Mapping[str, bytes]) -> Loaded:
    with _as_folder(folder_name, files) as folder:
        if len(registry.read_folder(folder, "store").skills) > 1:
            raise Refused(_("The zip holds more than one skill. Upload each by itself."))
        if faults := [*checking.check(folder), *_two_faced(files)]:
            raise Refused(*faults)
        loaded = loader.load(shelf.read_skill(folder))
    check_names(loaded)
    return loaded


def examine(version: Version) -> Loaded:
    """For showing and checking: its folder is gone by the time this returns."""
    with _as_folder(version.listing.name, shelf.files_of(version)) as folder:
        if loader.digest(folder) != version.digest:
            raise shelf.altered()
        return loader.load(shelf.read_skill(folder))


def check_names(loaded: Loaded) -> None:
    """Names, shortcuts and commands can all be typed after a slash, so no two skills may share any."""
    others = [*registry.index().skills, *(each for each in shelf.approved_skills() if each.name != loaded.skill.name)]
    owners = dict.fromkeys(CHAT_COMMANDS, _("Qinghai")) | {
        name: skill.name for skill in others for name in _names_of(skill)
    }
    message = _("The name %(name)s is taken by %(owner)s. Choose another.")
    ours = _names(loaded.skill, loaded.actions)
    if faults := [message % {"name": name, "owner": owners[name]} for name in sorted(ours & owners.keys())]:
        raise Refused(*faults)


def _names_of(skill: Skill) -> set[str]:
    with suppress(BrokenSkill):
        return _names(skill, loader.load(skill).actions)
    return _names(skill, {})


def _names(skill: Skill, actions: Mapping[str, object]) -> set[str]:
    return {name.lower() for name in (skill.name, *actions, *dict(skill.commands))}


def _two_faced(files: Mapping[str, bytes]) -> Iterator[str]:
    """Under a declared coding such as UTF-7, Python runs what a reader takes for a comment."""
    for path, data in files.items():
        with suppress(SyntaxError, UnicodeError, LookupError):
            if path.lower().endswith(".py") and decode_source(data) != decode(data, Path(path)):
                yield _("Python would not read %(name)s as a reviewer does. Save it as UTF-8.") % {"name": path}


@contextmanager
def _as_folder(name: str, files: Mapping[str, bytes]) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        # A header without a name takes its folder's.
        folder = Path(scratch, re.sub(r"\W", "_", name)[:64] or "_")
        shelf.write_files(folder, files)
        yield folder
