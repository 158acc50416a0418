"""What an office machine says of itself, and how the server takes that in."""

import hashlib
import json
import logging
import os
import sys
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone

from skills.catalog import loader, registry
from skills.catalog.skill import BrokenSkill, Problem, Skill
from skills.machines import link, naming
from skills.machines.wire import OwnSkill, Report
from skills.models.machines import Machine, validate_name
from skills.running.limits import MEGABYTE

log = logging.getLogger(__name__)

REPORTED_BYTES = 2 * MEGABYTE


def survey(name: str) -> tuple[Report, list[Problem]]:
    """This machine's report, and what is wrong with the skills that it leaves out."""
    index = registry.index()
    own, problems = [], list(index.problems)
    for skill in index.skills:
        if skill.origin != "builtin":
            try:
                own.append(_described(skill))
            except (BrokenSkill, OSError, ValueError) as error:
                problems.append(Problem(skill.file, str(error)))
    return Report(name=name, system=registry.this_system(), programs=_programs(), skills=own), problems


def take_reports() -> None:
    """Bring the records of the machines that are online up to date. One that is new waits for an admin."""
    if not settings.REDIS_URL:
        return
    for name in sorted(each.decode() for each in link.redis().smembers(link.NAMES)):
        if written := link.redis(link.TRANSFER_SECONDS).get(link.machine_key(name, "report")):
            try:
                _record(Report.model_validate_json(written))
            except (ValueError, ValidationError) as error:
                log.warning("Machine %s's report was not taken: %.300s", name, error)


def _record(report: Report) -> None:
    validate_name(report.name)
    Machine.server()
    known = {naming.key(each.name): each for each in Machine.objects.only("name", "is_server")}
    machine = known.get(naming.key(report.name))
    if machine is None:
        machine, _is_new = Machine.objects.get_or_create(name=report.name, defaults={"is_enabled": False})
    if machine.is_server:
        raise ValueError("that is the name of the server's own machine")
    skills = [skill.model_dump(mode="json") for skill in report.skills]
    Machine.objects.filter(pk=machine.pk).update(
        system=report.system,
        programs=report.programs,
        skills=skills,
        skills_digest=hashlib.sha256(json.dumps(skills).encode()).hexdigest()[:16] if skills else "",
        last_seen_at=timezone.now(),
    )


def _described(skill: Skill) -> OwnSkill:
    loaded = loader.load(skill)
    paths = {name: skill.folder / name for name in (skill.file.name, loader.CODE, *loaded.references)}
    paths = {name: path for name, path in paths.items() if path.is_file()}
    if sum(path.stat().st_size for path in paths.values()) > REPORTED_BYTES:
        raise ValueError(f"skill.md, implementation.py and the references are over {REPORTED_BYTES // MEGABYTE} MB.")
    files = {name: path.read_bytes() for name, path in paths.items()}
    return OwnSkill(name=skill.name, digest=loaded.digest, files=files)


def _programs() -> list[str]:
    """All of them, since the server may be given a skill that needs any."""
    found: set[str] = set()
    endings = os.environ.get("PATHEXT", "").lower().split(";")
    for folder in os.get_exec_path():
        with suppress(OSError):
            for path in Path(folder).iterdir():
                if sys.platform != "win32":
                    found |= {path.name} if os.access(path, os.X_OK) else set()
                elif path.suffix.lower() in endings:
                    found |= {path.name.lower(), path.stem.lower()}
    return sorted(filter(str.isprintable, found))
