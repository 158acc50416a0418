"""Every skill there is, and who may use which."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from django.utils.translation import gettext as _

from people.models import Person
from people.org import departments_of
from skills.catalog import loader, registry
from skills.catalog.actions import Action
from skills.catalog.header import plain_name
from skills.catalog.loader import Loaded
from skills.catalog.skill import BrokenSkill, Index, Problem, Skill
from skills.machines import fleet
from skills.store import shelf

RANKS = {"everyone": 0, "": 0, "user": 1, "admin": 2}


def everything(about_to_run: str = "") -> Index:
    """Of two skills with one name, the one from the more trusted place counts."""
    installed = registry.index()
    skills, problems = {skill.name: skill for skill in installed.skills}, list(installed.problems)
    for skill in shelf.approved_skills(about_to_run):
        if skills.setdefault(skill.name, skill) is not skill:
            problems.append(Problem(skill.file, _("Another skill is called %(name)s.") % {"name": skill.name}))
    for skill in fleet.reported_skills():
        skills.setdefault(skill.name, skill)
    return Index(list(skills.values()), problems)


def named(name: str) -> Skill | None:
    """Every call is looked up here as it starts."""
    name = plain_name(name)
    return next((skill for skill in everything(about_to_run=name).skills if skill.name == name), None)


def usable_by(person: Person) -> list[Skill]:
    """What they may use and some machine can run. The model is shown nothing else."""
    return fleet.runs_anywhere([skill for skill in everything().skills if may_use(person, skill)])


def may_use(person: Person, skill: Skill) -> bool:
    return (
        person.status == Person.Status.ACTIVE
        and RANKS[person.skill_role] >= RANKS[skill.role]
        and (skill.departments is None or any(each.pk in skill.departments for each in departments_of(person)))
    )


def offering(shortcut: str, skills: Iterable[Skill]) -> Iterator[tuple[Loaded, Action]]:
    """The skills that have this shortcut. One that cannot be loaded offers nothing."""
    for skill in skills:
        with suppress(BrokenSkill):
            loaded = loader.load(skill)
            if action := loaded.actions.get(shortcut):
                yield loaded, action


def refusal() -> str:
    return _("Sorry, I may not do that for you. An admin can give you access. /help lists what I can do for you.")
