"""A tool as a shortcut, and its result as an outcome."""

import base64
import json
import mimetypes
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from connectors.nesting import shallow
from skills.catalog.actions import Action, Parameter, WrongArguments
from skills.catalog.header import plain_name
from skills.running import limits
from skills.running.job import Outcome

TYPES = {
    "string": "str",
    "integer": "int",
    "number": "int | float",
    "boolean": "bool",
    "array": "list",
    "object": "dict",
}
LONGEST_SUMMARY = 200
LONGEST_SHAPE = 400


@dataclass(frozen=True, kw_only=True)
class Tool(Action):
    schema: dict[str, Any]

    def validate(self, args: Any, *, is_typed: bool = False) -> dict[str, Any]:
        """What was left out stays out, for the server to apply its own defaults."""
        if not isinstance(args, Mapping):
            raise WrongArguments(_("The arguments must be names with values."))
        known = {parameter.name: parameter for parameter in self.parameters}
        if not self.schema.get("additionalProperties") and (unknown := [name for name in args if name not in known]):
            raise WrongArguments(_("There is no argument called %(name)s.") % {"name": unknown[0]})
        given = {
            name: _typed(known[name], value) if name in known else value
            for name, value in args.items()
            if value is not None or (name in known and known[name].is_required)
        }
        if fault := _fault(self.schema, given):
            raise WrongArguments(_("The arguments do not fit: %(cause)s") % {"cause": fault})
        return given

    @property
    def expected_args(self) -> dict[str, str]:
        return {
            each.name: f"{Truncator(_shape(self.schema['properties'][each.name])).chars(LONGEST_SHAPE)}, "
            + ("required" if each.is_required else "optional")
            + (f": {each.description}" if each.description else "")
            for each in self.parameters
        }

    @property
    def example(self) -> dict[str, Any]:
        return {each.name: "…" for each in self.parameters if each.is_required}


def actions_of(tools: list[dict[str, Any]]) -> dict[str, Action]:
    actions: dict[str, Action] = {}
    for tool in tools:
        name = tool["name"] if plain_name(tool["name"]) in actions else plain_name(tool["name"])
        parameters = tuple(
            Parameter(key, TYPES.get(str(part.get("type")), "Any"), is_required, None, _brief(part.get("description")))
            for key, part, is_required in _properties(tool["schema"])
        )
        title = tool["title"] or tool["name"].replace("_", " ")
        actions[name] = Tool(name, _brief(tool["description"]), parameters, tool["name"], title, schema=tool["schema"])
    return actions


def outcome_of(result: dict[str, Any]) -> Outcome:
    texts: list[str] = []
    files: dict[str, bytes] = {}
    for part in result["content"]:
        inner = part.get("resource", part)
        if (encoded := inner.get("data") or inner.get("blob")) is None:
            texts.append(inner.get("text", inner.get("uri", "")))
            continue
        name = f"{len(files) + 1}{mimetypes.guess_extension(inner.get('mimeType', '')) or '.bin'}"
        room = min(limits.FILE_BYTES, limits.ALL_FILES_BYTES - sum(map(len, files.values())))
        if len(files) < limits.FILES and 0 < len(data := _decoded(encoded)) <= room:
            files[name] = data
        else:
            texts.append(_("A file in the answer was not sent, as it is damaged or over the limits."))
    if not texts and "structuredContent" in result:
        texts.append(json.dumps(result["structuredContent"], ensure_ascii=False))
    text = Truncator("\n".join(texts)[: limits.TEXT_CHARACTERS + 1]).chars(limits.TEXT_CHARACTERS)
    if result.get("isError"):
        return Outcome("failed", text or _("The skill failed without saying why."))
    return Outcome("done", text or _("Done."), files=files)


def _decoded(encoded: str) -> bytes:
    try:
        return base64.b64decode(encoded)
    except ValueError:
        return b""


def _brief(description: Any) -> str:
    return Truncator(" ".join(str(description or "").split())).chars(LONGEST_SUMMARY)


def _properties(schema: dict[str, Any]) -> list[tuple[str, dict[str, Any], bool]]:
    """The required ones first, as a command takes them."""
    properties, required = schema.get("properties"), schema.get("required")
    found = [
        (name, part if isinstance(part, dict) else {}, isinstance(required, list) and name in required)
        for name, part in (properties.items() if isinstance(properties, dict) else ())
    ]
    return sorted(found, key=lambda each: not each[2])


def _shape(schema: Any, depth: int = 3) -> str:
    """Such as `{id: string, tags?: [string]}`. The whole schema is a reference, for when this is not enough."""
    if not isinstance(schema, dict):
        return "any"
    if depth and (inner := _properties(schema)):
        parts = (f"{name}{'' if needed else '?'}: {_shape(part, depth - 1)}" for name, part, needed in inner)
        return f"{{{', '.join(parts)}}}"
    if depth and "items" in schema:
        return f"[{_shape(schema['items'], depth - 1)}]"
    return json.dumps(schema["enum"], ensure_ascii=False) if "enum" in schema else str(schema.get("type", "any"))


def _typed(parameter: Parameter, value: Any) -> Any:
    """A command has only text to offer. What cannot be converted is left for the schema to refuse."""
    with suppress(ValueError, RecursionError):
        is_json = parameter.type in ("dict", "list") and isinstance(value, str) and value.startswith(("{", "["))
        return parameter.accept(shallow(json.loads(value)) if is_json else value)
    return value


def _fault(schema: dict[str, Any], args: dict[str, Any]) -> str:
    from jsonschema import exceptions, validators
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    kind = validators.validator_for(schema, default=validators.Draft202012Validator)
    try:
        kind.check_schema(schema)
        # With a registry of our own, a reference in the schema is never fetched.
        error = exceptions.best_match(kind(schema, registry=Registry()).iter_errors(args))
    except (exceptions.SchemaError, Unresolvable, RecursionError):
        # The server checks them anyway.
        return ""
    return Truncator(f"{'.'.join(map(str, error.absolute_path))} {error.message}".strip()).chars(300) if error else ""
