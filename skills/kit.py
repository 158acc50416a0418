"""All that a skill's implementation.py needs from Qinghai. It runs in a child process, so this imports no Django."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# As a parameter's type: a colleague whom contact resolution has found. The value is their person_id.
ContactId = str


class SkillError(Exception):
    """The skill cannot do what was asked. The message goes to the person as it stands."""


class OutcomeUnknown(SkillError):
    """It may have been done all the same, so it must not simply be tried again."""


@dataclass(frozen=True)
class Context:
    """Given to a function whose first parameter is called `context`."""

    person_id: str
    name: str
    language: str
    timezone: str
    # The working folder. It is deleted after the run, and starts with only the files that were sent along.
    folder: Path
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """`text` and `files` go to the person. `data` is for the model alone."""

    text: str
    files: list[Path] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
