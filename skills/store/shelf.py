"""The approved skills, as folders that can run. The database holds the content; each host unpacks its own copy."""

import logging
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


def approved_skills() -> list[Skill]:
    """Those that are switched on. One whose files are not the approved ones is left out."""
    listings = Listing.objects.filter(is_on=True, live__status=Version.Status.APPROVED)
    skills = []
    for listing in listings.select_related("live__listing").prefetch_related("departments"):
        assert listing.live
        try:
            skill = read_skill(unpacked(listing.live))
        except (BrokenSkill, OSError) as error:
            log.error("The store's skill %s cannot be offered: %s", listing.live, error)
            continue
        if not listing.is_for_everyone:
            skill = replace(skill, departments=frozenset(each.pk for each in listing.departments.all()))
        skills.append(skill)
    return skills


def read_skill(folder: Path) -> Skill:
    index = registry.read_folder(folder, "store")
    if not index.skills:
        raise BrokenSkill(" ".join(problem.message for problem in index.problems))
    return index.skills[0]


def unpacked(version: Version) -> Path:
    """The version's folder. A copy that is missing or was altered is written afresh."""
    home: Path = settings.QINGHAI_HOME / "store"
    folder = home / version.digest[:16] / version.listing.name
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
