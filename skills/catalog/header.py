"""What a header's keys mean, in Qinghai's own format and in those of Agent Skills, OpenClaw and nanobot."""

import re
from pathlib import Path
from typing import Annotated, Any

import yaml
from django.utils.translation import gettext as _
from pydantic import BaseModel, BeforeValidator, Field, ValidationError, field_validator, model_validator

from skills.catalog.frontmatter import parse, read_header
from skills.catalog.skill import BrokenSkill, Origin, Role, RoutingHints, Skill

MAX_NAME = 64
MAX_DESCRIPTION = 1024
MAX_SECONDS = 3600
ROLES: tuple[Role, ...] = ("everyone", "user", "admin")
TRUE = ("true", "True", "yes")
PERMISSIONS = {*ROLES, "confirm"}
SYSTEMS = {"win32": "windows", "win": "windows", "darwin": "macos", "mac": "macos", "osx": "macos"}
# Keys under `metadata`. The last three are OpenClaw's earlier names, which published skills still use.
VENDORS = ("nanobot", "openclaw", "moltbot", "clawdbot", "clawdis")


def _unquoted(value: Any) -> Any:
    """YAML does not know the curly quotes of a word processor or a Chinese keyboard."""
    return re.sub(r"^[“‘]([^“”‘’]*)[”’]$", r"\1", value.strip()) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    """`a`, `a, b` and `[a，b]` are all lists."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        return value
    return [_unquoted(word) for item in items for word in re.split("[,，、]", item.strip("【】")) if word.strip()]


def _rights(value: Any) -> Any:
    """Other formats put mappings here, such as `network: true`. Their keys are kept as words that we do not know."""
    items = value if isinstance(value, list) else [value]
    return _listed([" ".join(f"{key}:" for key in item) if isinstance(item, dict) else item for item in items])


def _mapping(value: Any) -> Any:
    """Agent Skills allows only strings under metadata, so a mapping may come as JSON in a string."""
    try:
        return parse(value) if isinstance(value, str) else value
    except (yaml.YAMLError, RecursionError):
        return value


def _if_mapping(value: Any) -> Any:
    """Anyone may put anything under metadata. What has another form was not meant for us."""
    return value if isinstance(value := _mapping(value), dict) else {}


Text = Annotated[str, BeforeValidator(_unquoted)]
Words = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Section(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def without_blanks(cls, value: Any) -> Any:
        value = _mapping(value)
        if not isinstance(value, dict):
            return value
        return {key: each for key, each in value.items() if each not in ("", "~", "null")}


class Hints(Section):
    task_type: Text = ""
    strong_markers: Words = ()
    strong_ordered_pairs: tuple[Annotated[tuple[str, str], BeforeValidator(_listed)], ...] = ()
    weak_markers: Words = ()
    negative_markers: Words = ()
    requires_primary_marker: bool = False


class Programs(Section):
    bins: Words = ()
    any_bins: Words = Field(default=(), validation_alias="anyBins")


class Needs(Section):
    os: Words = ()
    requires: Annotated[Programs, BeforeValidator(_if_mapping)] = Programs()
    always: bool = False


class Header(Section):
    name: Text = ""
    description: Text = ""
    os: Words = ()
    permissions: Annotated[tuple[str, ...], BeforeValidator(_rights)] = ()
    always: bool = False
    shareable: bool = False
    server: Any = None
    timeout: int = Field(60, gt=0)
    commands: Any = None
    routing_hints: Hints = Hints()
    metadata: dict[str, Needs] = {}

    @field_validator("metadata", mode="before")
    @classmethod
    def by_vendor(cls, value: Any) -> Any:
        """What stands directly under metadata comes under ""."""
        top = _if_mapping(value)
        return {"": top} | {vendor: _if_mapping(top.get(vendor)) for vendor in VENDORS}


def read_skill(file: Path, origin: Origin) -> Skill:
    header = understand(read_header(file))
    if not header.description:
        raise BrokenSkill(_("The header has no description. Say in a sentence what the skill is for."))
    needs = header.metadata.values()
    systems = header.os or [system for each in needs for system in each.os]
    words = {word.lower() for word in header.permissions}
    return Skill(
        name=checked_name(header.name or file.parent.name),
        description=" ".join(header.description.split())[:MAX_DESCRIPTION],
        file=file,
        origin=origin,
        systems=frozenset(SYSTEMS.get(system.lower(), system.lower()) for system in systems),
        programs=tuple(dict.fromkeys(program for each in needs for program in each.requires.bins)),
        any_program=tuple(dict.fromkeys(program for each in needs for program in each.requires.any_bins)),
        role=_role(words, origin),
        is_dangerous=bool(words - set(ROLES)),
        # OpenClaw's `always` is another matter: it waives the skill's requirements.
        is_always_loaded=header.always or any(header.metadata.get(key, Needs()).always for key in ("", "nanobot")),
        is_shareable=header.shareable,
        runs_in_server=origin == "builtin" and header.server in TRUE,
        seconds=min(header.timeout, MAX_SECONDS),
        commands=_commands(header.commands),
        hints=RoutingHints(**header.routing_hints.model_dump()),
    )


def understand(entries: dict[str, Any]) -> Header:
    try:
        return Header.model_validate(entries)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        key = ".".join(part for part in first["loc"] if part and isinstance(part, str))
        raise BrokenSkill(
            _("In the header, %(key)s has the wrong form: %(cause)s") % {"key": key, "cause": first["msg"]}
        ) from None


def plain_name(name: str) -> str:
    return re.sub(r"[-\s.]+", "_", name.strip().lower())


def checked_name(given: str) -> str:
    name = plain_name(given)
    if len(name) > MAX_NAME or not re.fullmatch(r"\w+", name):
        raise BrokenSkill(
            _("The name “%(name)s” will not do. Use up to %(limit)d letters, digits, hyphens and underscores.")
            % {"name": given[:100], "limit": MAX_NAME}
        )
    return name


def _role(words: set[str], origin: Origin) -> Role:
    # An unknown word may be a misspelt "admin" or "confirm", so it counts as both.
    if "admin" in words or words - PERMISSIONS:
        return "admin"
    return "everyone" if origin == "builtin" and "everyone" in words and "user" not in words else "user"


def _commands(given: Any) -> tuple[tuple[str, str], ...]:
    # Other formats use this key for lists of their own.
    pairs = given.items() if isinstance(given, dict) else ()
    return tuple((plain_name(word.lstrip("/")), shortcut) for word, shortcut in pairs if isinstance(shortcut, str))
