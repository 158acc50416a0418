"""Parting a skill.md into its header and its body, and reading the header as people really write it."""

import re
from pathlib import Path
from typing import Any

import yaml
from django.utils.translation import gettext as _

from skills.catalog.skill import BrokenSkill
from skills.catalog.text import decode, read_start

MAX_HEADER_BYTES = 16 * 1024
# A word processor turns three hyphens into a dash.
PARTS = re.compile(r"\s*(?:-{3,}|—+)[ \t]*\n(?:(?P<header>.*?)^(?:-{3,}|—+)[ \t]*$(?P<body>.*))?", re.S | re.M)
FENCE = re.compile(rb"^(?:\xef\xbb\xbf)?-{3,}[ \t\r]*$", re.M)
KEY = re.compile(r"^([\w-]+)[ \t]*[:：][ \t]*", re.M)
# These decide who may run what, or have parts, so a value that is not YAML cannot be taken as plain words.
STRUCTURED = {"permissions", "os", "metadata", "routing_hints", "commands"}


def read_header(file: Path) -> dict[str, Any]:
    start = read_start(file, MAX_HEADER_BYTES)
    fences = list(FENCE.finditer(start))
    if len(fences) > 1:
        start = start[: fences[1].end()]
    elif fences and len(start) == MAX_HEADER_BYTES:
        raise _never_closed()
    header, _body = split(decode(start, file))
    return _entries(header)


def split(text: str) -> tuple[str, str]:
    parts = PARTS.match(text)
    if not parts:
        raise BrokenSkill(_("There is no header. Begin the file with a line of ---, name, description and ---."))
    if parts["header"] is None:
        raise _never_closed()
    return parts["header"], parts["body"].strip()


def parse(text: str) -> Any:
    """Every scalar stays a string, so that the markers `no`, `007` and `12:30` mean what they say."""
    return yaml.load(text.expandtabs(2), Loader=yaml.BaseLoader)


def _entries(header: str) -> dict[str, Any]:
    try:
        entries = parse(header)
    except (yaml.YAMLError, RecursionError):
        entries = None
    keys = [key.lower() for key in KEY.findall(header)]
    if keys.count("permissions") > 1:
        raise BrokenSkill(_("The header gives permissions twice."))
    if isinstance(entries, dict) and all(re.fullmatch(r"[^\s:：]+", key) for key in entries):
        return {key.lower(): value for key, value in entries.items()}
    # One entry at a time, so that a colon in the description costs nothing.
    _before, *pieces = KEY.split(header)
    return {key.lower(): _entry(key.lower(), text) for key, text in zip(pieces[::2], pieces[1::2], strict=True)}


def _entry(key: str, text: str) -> Any:
    try:
        [value] = parse(f"{key}: {text}").values()
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        if key in STRUCTURED:
            cause = getattr(error, "problem", None) or type(error).__name__
            raise BrokenSkill(
                _("In the header, %(key)s is not valid YAML: %(cause)s") % {"key": key, "cause": cause}
            ) from error
        return " ".join(text.split())
    return value


def _never_closed() -> BrokenSkill:
    return BrokenSkill(
        _("The header is never closed. End it with a line of ---, within %(limit)d KB.")
        % {"limit": MAX_HEADER_BYTES // 1024}
    )
