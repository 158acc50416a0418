"""What goes into a run, and what comes out."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class Supplies:
    """What the server gives a built-in skill for one run: `context.settings`, and files in `context.folder`."""

    settings: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    folder: Path
    function: str
    # Valid, and as JSON has them: a date is still a string.
    args: dict[str, Any]
    # The fields of `kit.Context` that describe the person: person_id, name, language and timezone.
    person: dict[str, str]
    seconds: float
    supplies: Supplies = field(default_factory=Supplies)


@dataclass(frozen=True)
class Outcome:
    # "unknown" is for code that was cut short, by its time limit or a crash, and may have done its work.
    status: Literal["done", "failed", "stopped", "unknown"]
    text: str
    data: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
