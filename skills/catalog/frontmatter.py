"""Parting a skill.md into its header and its body, and reading the header as people really write it."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from django.utils.translation import gettext as _

from connectors.nesting import DEEPEST
from skills.catalog.skill import BrokenSkill
from skills.catalog.text import decode, read_start

MAX_HEADER_BYTES = 16 * 1024
# A word processor turns three hyphens into a dash.
PARTS = re.compile(r"\s*(?:-{3,}|—+)[ \t]*\n(?:(?P<header>.*?)^(?:-{3,}|—+)[ \t]*$(?P<body>.*))?", re.S | re.M)
KEY = re.compile(r"^([\w-]+)[ \t]*[:：][ \t]*", re.M)
STRAY_PERMISSIONS = re.compile(r"^[ \t\"']*permissions[ \"']*[:：]", re.M | re.I)
# These decide who may run what, or have parts, so a value that is not YAML cannot be taken as plain words.
STRUCTURED = {"permissions", "os", "metadata", "routing_hints", "commands"}


def read_header(file: Path) -> dict[str, Any]:
    start = read_start(file, MAX_HEADER_BYTES)
    # The limit may have fallen inside a character.
    header, _body = split(decode(start, file, "replace" if len(start) == MAX_HEADER_BYTES else "strict"))
    return _entries(header)


def split(text: str) -> tuple[str, str]:
    # A web page and a Chinese keyboard each have a space of their own, which YAML takes for a letter.
    parts = PARTS.match(re.sub("[\xa0\u3000]", " ", text))
    if not parts:
        raise BrokenSkill(_("There is no header. Begin the file with a line of ---, name, description and ---."))
    if parts["header"] is None:
        raise BrokenSkill(
            _("The header is never closed. End it with a line of ---, within %(limit)d KB.")
            % {"limit": MAX_HEADER_BYTES // 1024}
        )
    return parts["header"], parts["body"].strip()


def parse(text: str) -> Any:
    """Every scalar stays a string, so that the markers `no`, `007` and `12:30` mean what they say."""
    text, depth = text.expandtabs(2), 0
    # The parser's time grows with the square of the depth, so it must not get to the bottom of a deep one.
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            raise BrokenSkill(_("The header is nested more than %(limit)d deep.") % {"limit": DEEPEST})
    return yaml.load(text, Loader=yaml.BaseLoader)


def _entries(header: str) -> dict[str, Any]:
    before, *pieces = KEY.split(header)
    keys = [key.lower() for key in pieces[::2]]
    if keys.count("permissions") > 1:
        raise BrokenSkill(_("The header gives permissions twice."))
    with suppress(yaml.YAMLError, RecursionError):
        whole = parse(header)
        if _is_sound(whole):
            return {key.lower(): value for key, value in whole.items()}
    # One entry at a time, so that a colon in the description costs nothing.
    _refuse_stray_permissions(before)
    return {key: _entry(key, text) for key, text in zip(keys, pieces[1::2], strict=True)}


def _is_sound(whole: Any) -> bool:
    """Valid YAML may still be misread: `description: [draft]` is a list, and `name：a: b` has an odd key."""
    return (
        isinstance(whole, dict)
        and isinstance(whole.get("description", ""), str)
        and not any(re.search(r"[\s:：]", key) for key in whole)
    )


def _entry(key: str, text: str) -> Any:
    try:
        [value] = parse(f"{key}: {text}").values()
        if key != "description" or isinstance(value, str):
            return value
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        if key in STRUCTURED:
            cause = getattr(error, "problem", None) or type(error).__name__
            raise BrokenSkill(
                _("In the header, %(key)s is not valid YAML: %(cause)s") % {"key": key, "cause": cause}
            ) from error
    _refuse_stray_permissions(text)
    return " ".join(text.split())


def _refuse_stray_permissions(text: str) -> None:
    """Taken for plain words, they would leave the skill open to every user."""
    if STRAY_PERMISSIONS.search(text):
        raise BrokenSkill(_("In the header, permissions must start its line, with no spaces or quotes before it."))
