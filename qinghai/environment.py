"""Reading variables, and reading and writing the `.env` file that supplies them."""

import logging
import os
import re
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import environ

T = TypeVar("T")

SWITCH = {"on": True, "true": True, "yes": True, "1": True, "off": False, "false": False, "no": False, "0": False}
# What was set before the file was read.
INHERITED = frozenset(os.environ)
PLAIN = re.compile(r"[\w@%+=:,./-]*", re.ASCII)


def load(path: Path) -> None:
    """Fill the gaps in the environment from the file, if there is one."""
    logging.getLogger("environ.environ").addFilter(_without_the_value)
    environ.Env.read_env(path, encoding="utf-8-sig")


def _without_the_value(record: logging.LogRecord) -> bool:
    """The library quotes a line that it cannot read, and the line may hold a secret."""
    if str(record.msg).startswith("Invalid line"):
        line = record.getMessage().removeprefix("Invalid line:").strip()
        name = re.match(r"[A-Z_]*", line)
        record.msg, record.args = "A line of .env is not NAME=value, and is ignored: %s…", (name and name[0],)
        return bool(line) and not line.startswith("#")
    return True


def text(name: str, default: str = "") -> str:
    """Not django-environ's own, which takes a secret that starts with `$` for the name of another variable."""
    return os.environ.get(name) or default


def parsed(name: str, default: T, parse: Callable[[str], T], wanted: str) -> T:
    try:
        return parse(text(name).strip()) if text(name).strip() else default
    except (ValueError, KeyError):
        raise SystemExit(f"{name} must be {wanted}.") from None


def count(name: str, default: int) -> int:
    return parsed(name, default, _count, "a whole number, 0 or more")


def _count(given: str) -> int:
    if int(given) < 0:
        raise ValueError(given)
    return int(given)


def switch(name: str) -> bool:
    return parsed(name, False, lambda given: SWITCH[given.lower()], "on or off")


def choice(name: str, default: str, *others: str) -> str:
    known = {each.lower(): each for each in (default, *others)}
    return parsed(name, default, lambda given: known[given.lower()], f"one of {', '.join(known.values())}")


def save(path: Path, values: Mapping[str, str]) -> None:
    """Set these variables and keep every other line. Only its owner can read the new file."""
    path = path.resolve()
    lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
    for name, value in values.items():
        line, assigns = f"{name}={_quoted(value)}", re.compile(rf"(export )?{name}=").match
        lines = [line if assigns(each) else each for each in lines] if any(map(assigns, lines)) else [*lines, line]
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=".env.", encoding="utf-8", delete=False) as new:
        new.writelines(f"{line}\n" for line in lines)
    Path(new.name).replace(path)


def _quoted(value: str) -> str:
    """In a form that Docker Compose reads as we do."""
    return value if PLAIN.fullmatch(value) else '"' + re.sub(r'([\\"$])', r"\\\1", value) + '"'
