"""The file that QINGHAI_MCP_CONFIG names. A fault in one server's entry costs only that server."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from django.conf import settings
from django.utils.translation import gettext as _
from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from skills.catalog.header import MAX_SECONDS, checked_name
from skills.catalog.skill import BrokenSkill, Problem
from skills.catalog.text import read_text

SHORTEST_SECRET = 8


def _expanded(text: str) -> str:
    try:
        return re.sub(r"\$\{(\w+)\}", lambda match: os.environ[match[1]], text)
    except KeyError as error:
        raise ValueError(f"the variable {error.args[0]} is not set") from None


Expanded = Annotated[str, AfterValidator(_expanded)]


class Server(BaseModel, coerce_numbers_to_str=True):
    """Other clients' keys are ignored, their lists of approved tools among them."""

    name: str
    command: Expanded = ""
    args: list[Expanded] = []
    env: dict[str, Expanded] = {}
    cwd: Expanded = ""
    url: Expanded = ""
    headers: dict[str, Expanded] = {}
    type: str = ""

    description: str = ""
    role: Literal["user", "admin"] = "user"
    safe_tools: list[str] = Field([], validation_alias="safeTools")
    timeout: float = Field(60, gt=0, le=MAX_SECONDS)

    @model_validator(mode="after")
    def can_be_reached(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either command or url")
        if self.url and not self.url.startswith(("http://", "https://")):
            raise ValueError("url must begin with http:// or https://")
        return self

    @property
    def digest(self) -> str:
        """Of how it is reached, and so of which tools it has."""
        reach = [self.name, self.command, self.args, self.env, self.cwd, self.url, self.headers, self.type]
        return hashlib.sha256(json.dumps(reach).encode()).hexdigest()

    def without_secrets(self, text: str) -> str:
        """Any value that it was given may be one."""
        given = [self.url, *self.args, *self.env.values(), *self.headers.values()]
        for value in sorted({word for each in given for word in (each, *each.split())}, key=len, reverse=True):
            if len(value) >= SHORTEST_SECRET:
                text = text.replace(value, "…")
        return text


def read() -> tuple[dict[str, Server], list[Problem]]:
    """The servers, by their names as skills."""
    if (file := settings.QINGHAI_MCP_CONFIG) is None:
        return {}, []
    try:
        entries = _entries(read_text(file))
    except BrokenSkill as error:
        return {}, [Problem(file, str(error))]
    servers: dict[str, Server] = {}
    problems = []
    for name, entry in entries.items():
        try:
            if checked_name(name) in servers:
                raise BrokenSkill(_("Another skill is called %(name)s.") % {"name": name})
            if not (isinstance(entry, dict) and entry.get("disabled")):
                servers[checked_name(name)] = _server(name, entry)
        except BrokenSkill as error:
            problems.append(problem(name, str(error)))
    return servers, problems


def path() -> Path:
    assert settings.QINGHAI_MCP_CONFIG
    return settings.QINGHAI_MCP_CONFIG


def problem(name: str, cause: str) -> Problem:
    return Problem(path(), _("MCP server %(name)s: %(cause)s") % {"name": name, "cause": cause})


def _entries(text: str) -> dict[str, Any]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BrokenSkill(_("This is not valid JSON: %(cause)s") % {"cause": error}) from error
    match whole:
        case {"mcpServers": dict(entries)}:
            return entries
    raise BrokenSkill(_("The file must hold an object called mcpServers, with an entry for each server."))


def _server(name: str, entry: Any) -> Server:
    try:
        return Server.model_validate(entry | {"name": name} if isinstance(entry, dict) else entry)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise BrokenSkill(": ".join([*map(str, first["loc"][:1]), first["msg"]])) from None
