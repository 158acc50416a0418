"""The machines as the server sees them: which is meant, what it can run, and running a job there.

Only `why_unavailable` and `execute` ask Redis, so the others may be called inside a transaction.
"""

import shutil
from collections.abc import Callable
from functools import cache

from django.utils import translation
from django.utils.translation import gettext as _

from skills.catalog import registry
from skills.catalog.skill import Skill
from skills.kit import SkillError
from skills.machines import mirror, naming, remote
from skills.models.machines import Machine
from skills.running import process
from skills.running.job import Job, Outcome

SYSTEM_SKILLS = registry.BUILTIN / "system_ops"


def find(name: str) -> Machine:
    """An empty name is the default machine. An unknown one never is."""
    machines = _machines()
    if name.strip():
        machine = naming.called(name, machines)
    else:
        machine = next((each for each in machines if each.is_default), machines[0])
    if machine is None:
        known = ", ".join(each.name for each in machines if each.is_enabled) or "-"
        text = _("I know no machine called “%(name)s”. The machines are: %(known)s.")
        raise SkillError(text % {"name": name, "known": known})
    if not machine.is_enabled:
        text = _("Machine %(name)s is not enabled. An admin can enable it in the console.")
        raise SkillError(text % {"name": machine})
    return machine


def named_in(text: str, skill: Skill | None = None) -> str:
    """What to pass to `find`: empty if no machine is named, and an unknown name as it was written."""
    is_about_machines = skill is None or skill.folder.is_relative_to(SYSTEM_SKILLS)
    return naming.first_named(text, _machines(), is_about_machines)


def names() -> list[str]:
    return [machine.name for machine in _enabled()]


def why_unavailable(skill: Skill, machine_name: str) -> str:
    if skill.runs_in_server:
        return ""
    try:
        machine = find(machine_name)
        is_known = machine.is_server or machine.system
        if is_known and (missing := _what_is_missing(skill, machine, _programs_on(machine))):
            text = _("%(skill)s cannot run on machine %(name)s. %(why)s")
            return text % {"skill": skill.name, "name": machine, "why": missing}
        if not machine.is_server:
            remote.reach(machine.name)
    except SkillError as error:
        return str(error)
    return ""


def runs_anywhere(skills: list[Skill]) -> list[Skill]:
    """A machine that is offline counts, so that the person hears why and not that there is no such skill."""
    places = [(machine, _programs_on(machine)) for machine in _enabled()]

    def can_run(skill: Skill) -> bool:
        return any(not _what_is_missing(skill, *place) for place in places if skill.only_on in ("", place[0].name))

    return [skill for skill in skills if skill.runs_in_server or can_run(skill)]


def reported_skills() -> list[Skill]:
    return [skill for machine in _enabled() for skill in mirror.skills_of(machine)]


def execute(machine_name: str, job: Job, key: str, should_stop: Callable[[], bool]) -> Outcome:
    """Waits for the outcome. An office machine is sent a job with the same `key` only once."""
    with translation.override(job.person["language"]):
        try:
            machine = find(machine_name)
        except SkillError as error:
            return Outcome("failed", str(error))
        if mirror.holds(job.folder) and not mirror.is_installed_on(machine, job.folder):
            return Outcome("failed", _("This skill is installed on another machine, and runs only there."))
        if machine.is_server:
            return process.execute(job, should_stop)
        return remote.execute(machine.name, job, key, should_stop)


def _machines() -> list[Machine]:
    """The server's own comes first."""
    machines = list(Machine.objects.defer("skills"))
    return machines if machines and machines[0].is_server else [Machine.server(), *machines]


def _enabled() -> list[Machine]:
    return [machine for machine in _machines() if machine.is_enabled]


def _programs_on(machine: Machine) -> Callable[[str], bool]:
    if machine.is_server:
        return cache(lambda program: bool(shutil.which(program)))
    programs = set(machine.programs)
    return lambda program: (program.lower() if machine.system == "windows" else program) in programs


def _what_is_missing(skill: Skill, machine: Machine, has_program: Callable[[str], bool]) -> str:
    if skill.only_on not in ("", machine.name) and not mirror.is_installed_on(machine, skill.folder):
        return _("It is installed only on machine %(name)s.") % {"name": skill.only_on}
    return registry.what_is_missing(skill, registry.this_system() if machine.is_server else machine.system, has_program)
