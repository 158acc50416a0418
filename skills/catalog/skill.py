"""What a skill's header says."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Origin = Literal["builtin", "folder", "store", "machine", "mcp"]
Role = Literal["everyone", "user", "admin"]


@dataclass(frozen=True)
class RoutingHints:
    task_type: str = ""
    strong_markers: tuple[str, ...] = ()
    strong_ordered_pairs: tuple[tuple[str, str], ...] = ()
    weak_markers: tuple[str, ...] = ()
    negative_markers: tuple[str, ...] = ()
    requires_primary_marker: bool = False


@dataclass(frozen=True)
class Skill:
    # Lower case, with underscores for hyphens.
    name: str
    description: str
    file: Path
    origin: Origin
    # "windows", "linux" or "macos". Empty means any.
    systems: frozenset[str] = frozenset()
    programs: tuple[str, ...] = ()
    any_program: tuple[str, ...] = ()
    role: Role = "user"
    is_dangerous: bool = False
    is_always_loaded: bool = False
    # Its results hold nothing private, so a request made in a group may be answered there.
    is_shareable: bool = False
    # Only for built-in skills that work on Qinghai's own records or speak as its Feishu app.
    runs_in_server: bool = False
    seconds: int = 60
    # Short slash commands, each with the shortcut that it stands for.
    commands: tuple[tuple[str, str], ...] = ()
    hints: RoutingHints = field(default_factory=RoutingHints)
    # The ids of the departments that the store has enabled it for. None means everyone.
    departments: frozenset[int] | None = None
    # The machine that reported it, and so the only one that runs it.
    only_on: str = ""
    # An MCP server's name as the admin wrote it, and why it failed when it was last asked.
    own_name: str = ""
    fault: str = ""

    @property
    def folder(self) -> Path:
        return self.file.parent


@dataclass(frozen=True)
class Problem:
    path: Path
    message: str


@dataclass(frozen=True)
class Index:
    skills: list[Skill]
    problems: list[Problem]


class BrokenSkill(Exception):
    """The message names the cause, in words for the skill's author."""
