"""A built-in skill may have a rules.py, which runs in the server. It can define any of these three functions.

`review(run) -> Review` is called before a confirmation card is sent and again before the run, and may raise SkillError.
`supply(run) -> Supplies` gives the child process what it needs, and is not stored.
`understand(text, person) -> (shortcut, args) | None` reads a plainly worded request when there is no model.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from people.models import Person
from skills.catalog.skill import Skill
from skills.models import Run
from skills.running.job import Supplies

PACKAGE = "skills.builtin"


@dataclass(frozen=True)
class Review:
    needs_confirmation: bool = False
    # Shown on the card under the arguments. If it reads differently when the run starts, the run is refused.
    details: str = ""
    # Where the call has to run, whatever the request said.
    machine: str = ""


def review(skill: Skill, run: Run) -> Review:
    hook = _hook(skill, "review")
    return hook(run) if hook else Review()


def supply(skill: Skill, run: Run) -> Supplies:
    hook = _hook(skill, "supply")
    return hook(run) if hook else Supplies()


def understand(skill: Skill, text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    hook = _hook(skill, "understand")
    return hook(text, person) if hook else None


def builtin_module(skill: Skill, name: str) -> Any:
    parts = skill.folder.parts
    below = parts[len(parts) - parts[::-1].index("builtin") :]
    return import_module(".".join([PACKAGE, *below, name]))


def _hook(skill: Skill, name: str) -> Any:
    has_rules = skill.origin == "builtin" and (skill.folder / "rules.py").exists()
    return getattr(builtin_module(skill, "rules"), name, None) if has_rules else None
