"""Every skill there is, and who may use which."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from django.utils.translation import gettext as _

from people.models import Person
from people.org import departments_of
from skills.catalog.actions import Action
from skills.catalog.header import plain_name
from skills.catalog.loader import Loaded
from skills.catalog.skill import BrokenSkill, Index, Problem, Skill
from skills.machines import fleet
from skills.providers import folders, mcp
from skills.providers.base import Provider

RANKS = {"everyone": 0, "": 0, "user": 1, "admin": 2}
PROVIDERS: tuple[Provider, ...] = (folders, mcp)


def everything(about_to_run: str = "") -> Index:
    """Of two skills with one name, the first provider's counts."""
    skills: dict[str, Skill] = {}
    problems: list[Problem] = []
    for provider in PROVIDERS:
        index = provider.index(about_to_run)
        problems += index.problems
        for skill in index.skills:
            if skills.setdefault(skill.name, skill) is not skill:
                problems.append(Problem(skill.file, _("Another skill is called %(name)s.") % {"name": skill.name}))
    return Index(list(skills.values()), problems)


def provider_of(skill: Skill) -> Provider:
    return mcp if skill.origin == "mcp" else folders


def load(skill: Skill) -> Loaded:
    return provider_of(skill).load(skill)


def read_reference(skill: Skill, name: str) -> str:
    return provider_of(skill).read_reference(skill, name)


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
        and RANKS[person.skill_role_in_force] >= RANKS[skill.role]
        and (skill.departments is None or any(each.pk in skill.departments for each in departments_of(person)))
    )


def offering(shortcut: str, skills: Iterable[Skill]) -> Iterator[tuple[Loaded, Action]]:
    """The skills that have this shortcut. One that cannot be loaded at once offers nothing."""
    for skill in skills:
        with suppress(BrokenSkill):
            loaded = load(skill) if provider_of(skill).is_at_hand(skill) else None
            if loaded and (action := loaded.actions.get(shortcut) or loaded.actions.get(plain_name(shortcut))):
                yield loaded, action


def refusal() -> str:
    return _("Sorry, I may not do that for you. An admin can give you access. /help lists what I can do for you.")
