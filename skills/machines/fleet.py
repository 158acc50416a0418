"""The machines as the server sees them: which is meant, what it can run, and running a job there."""

import shutil
from collections.abc import Callable

from django.utils.translation import gettext as _

from skills.catalog import registry
from skills.catalog.skill import Skill
from skills.kit import SkillError
from skills.machines import naming
from skills.models.machines import Machine
from skills.running import process
from skills.running.job import Job, Outcome


def find(name: str) -> Machine:
    """An empty name is the default machine. An unknown one never is."""
    machines = _machines()
    if name.strip():
        machine = naming.called(name, machines)
    else:
        machine = next((each for each in machines if each.is_default), machines[0])
    if machine is None:
        known = ", ".join(each.name for each in machines if each.is_enabled)
        text = _("I know no machine called “%(name)s”. The machines are: %(known)s.")
        raise SkillError(text % {"name": name, "known": known})
    if not machine.is_enabled:
        raise SkillError(
            _("Machine %(name)s is not enabled. An admin can enable it in the console.") % {"name": machine}
        )
    return machine


def named_in(text: str) -> str:
    """What to pass to `find`: empty if no machine is named, and an unknown name as it was written."""
    return naming.first_named(text, _machines())


def names() -> list[str]:
    return [machine.name for machine in _machines() if machine.is_enabled]


def why_unavailable(skill: Skill, machine_name: str) -> str:
    try:
        return _what_is_missing(skill, find(machine_name))
    except SkillError as error:
        return str(error)


def runs_anywhere(skills: list[Skill]) -> list[Skill]:
    machines = [machine for machine in _machines() if machine.is_enabled]
    return [skill for skill in skills if skill.runs_in_server or any(not _what_is_missing(skill, m) for m in machines)]


def reported_skills() -> list[Skill]:
    return []


def execute(machine_name: str, job: Job, key: str, should_stop: Callable[[], bool]) -> Outcome:
    try:
        find(machine_name)
    except SkillError as error:
        return Outcome("failed", str(error))
    return process.execute(job, should_stop)


def _machines() -> list[Machine]:
    """The server's own comes first."""
    machines = list(Machine.objects.defer("skills"))
    return machines if machines and machines[0].is_server else [Machine.server(), *machines]


def _what_is_missing(skill: Skill, machine: Machine) -> str:
    return registry.what_is_missing(skill, registry.this_system(), lambda program: bool(shutil.which(program)))
