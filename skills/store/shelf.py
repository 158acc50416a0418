"""The approved skills, as folders that can run. The database holds the content; each host unpacks its own copy."""

import logging
import os
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _
from filelock import FileLock

from skills.catalog import loader, registry
from skills.catalog.skill import BrokenSkill, Skill
from skills.models.store import Listing, Version

log = logging.getLogger(__name__)

# The size, the identity and both times of change of every file in a folder.
Stamp = list[tuple[str, int, int, int, int]]

# Every request lists the skills several times, so a copy is hashed again only when its stamp has changed.
_checked: dict[Path, tuple[Stamp, Skill]] = {}


def approved_skills(about_to_run: str = "") -> list[Skill]:
    """Those that are switched on. One whose files are not the approved ones is left out.

    The skill that is named is hashed whatever its stamp says, because a file's times can be coarse or be set back.
    """
    listings = Listing.objects.filter(is_on=True, live__status=Version.Status.APPROVED)
    skills = []
    for listing in listings.select_related("live__listing").prefetch_related("departments"):
        assert listing.live
        try:
            skill = _skill_of(listing.live, trusts_stamp=listing.name != about_to_run)
        except (BrokenSkill, OSError) as error:
            log.error("The store's skill %s cannot be offered: %s", listing.live, error)
            continue
        if not listing.is_for_everyone:
            skill = replace(skill, departments=frozenset(each.pk for each in listing.departments.all()))
        skills.append(skill)
    return skills


def _skill_of(version: Version, *, trusts_stamp: bool) -> Skill:
    folder = _folder_of(version)
    stamp = _stamp(str(folder))
    checked_as, skill = _checked.get(folder, (None, None))
    if not (skill and stamp and stamp == checked_as and trusts_stamp):
        _checked.pop(folder, None)
        skill = read_skill(_unpacked(version))
        _checked[folder] = stamp, skill
    return skill


def _stamp(folder: str) -> Stamp:
    """Empty if it cannot be read."""
    stamp: Stamp = []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                stat = entry.stat(follow_symlinks=False)
                stamp.append((entry.path, stat.st_size, stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns))
                stamp += _stamp(entry.path) if entry.is_dir(follow_symlinks=False) else []
    except OSError:
        return []
    return stamp


def read_skill(folder: Path) -> Skill:
    index = registry.read_folder(folder, "store")
    if not index.skills:
        raise BrokenSkill(" ".join(problem.message for problem in index.problems))
    return index.skills[0]


def _unpacked(version: Version) -> Path:
    """The version's folder. A copy that is missing or was altered is written afresh."""
    folder = _folder_of(version)
    home = folder.parent.parent
    if _holds(folder, version):
        return folder
    home.mkdir(exist_ok=True)
    with FileLock(home / ".lock"):
        if not _holds(folder, version):
            shutil.rmtree(folder, ignore_errors=True)
            write_files(folder, files_of(version))
        if not _holds(folder, version):
            shutil.rmtree(folder, ignore_errors=True)
            raise altered()
    return folder


def _folder_of(version: Version) -> Path:
    return Path(settings.QINGHAI_HOME, "store", version.digest[:16], version.listing.name)


def altered() -> BrokenSkill:
    return BrokenSkill(_("Its stored files are no longer the ones that were uploaded."))


def files_of(version: Version) -> dict[str, bytes]:
    return {path: bytes(data) for path, data in version.files.values_list("path", "data")}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def _holds(folder: Path, version: Version) -> bool:
    try:
        return folder.is_dir() and loader.digest(folder) == version.digest
    except (BrokenSkill, OSError):
        return False
