from collections.abc import Callable
from typing import Protocol

from skills.catalog.actions import Action
from skills.catalog.loader import Loaded
from skills.catalog.skill import Index, Skill
from skills.hooks import Review
from skills.models import Run
from skills.running.job import Outcome

# Does the call, asking now and then whether to stop. Whatever goes wrong is in its outcome.
Work = Callable[[Callable[[], bool]], Outcome]


class Provider(Protocol):
    """A module with these functions. One that fails raises BrokenSkill, or SkillError where it is given a run."""

    def index(self, about_to_run: str) -> Index:
        """Every request calls this, so it starts nothing and asks nobody."""

    def is_at_hand(self, skill: Skill) -> bool:
        """Whether `load` would answer without waiting."""

    def load(self, skill: Skill) -> Loaded: ...

    def read_reference(self, skill: Skill, name: str) -> str: ...

    def machine_for(self, skill: Skill, asked: str) -> str:
        """Empty for a quick job on Qinghai's own records. Those have threads of their own."""

    def review(self, skill: Skill, run: Run) -> Review:
        """Called before a confirmation card is sent, and again before the run."""

    def prepare(self, skill: Skill, action: Action, run: Run) -> Work:
        """Nothing takes effect until the work is called, by when the run is marked as running."""
