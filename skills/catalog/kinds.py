"""The types that a shortcut's parameters may have. Each is kept as the text of its annotation."""

import ast
import re
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Annotated, Any, Literal, Union

from pydantic import BeforeValidator, ConfigDict, JsonValue, StringConstraints, TypeAdapter

SIMPLE = {"str", "int", "float", "bool", "Literal", "Any"}
ANSWERS = {"是": True, "要": True, "否": False, "不": False, "不要": False}


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("not a number")
    return value


def _moment(value: Any) -> Any:
    # pydantic would take 20260301 for a count of seconds since 1970.
    if re.fullmatch(r"[-+]?[\d.]+", str(value)):
        raise ValueError("not a date")
    return value


def _answer(value: Any) -> Any:
    return ANSWERS.get(value, value) if isinstance(value, str) else value


def _choice(choices: tuple[Any, ...], value: Any) -> Any:
    """A slash command has only text to offer for Literal[7, 30]."""
    if not isinstance(value, str | int) or value in choices:
        return value
    return next((each for each in choices if str(each).lower() == str(value).lower()), value)


def _several(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


@dataclass(frozen=True)
class Kind:
    annotation: Any
    example: Any
    # The name of the type, without `| None`: "str", "list", "Literal" and so on.
    base: str
    holds_contacts: bool = False


PLAIN = {
    kind.base: kind
    for kind in [
        # PostgreSQL can store neither a zero byte nor half a surrogate pair, and matching a pattern refuses both.
        Kind(Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")], "text", "str"),
        Kind(Annotated[int, BeforeValidator(_number)], 1, "int"),
        Kind(Annotated[float, BeforeValidator(_number)], 1.5, "float"),
        Kind(Annotated[bool, BeforeValidator(_answer)], True, "bool"),
        Kind(Annotated[date, BeforeValidator(_moment)], "2030-01-31", "date"),
        Kind(Annotated[datetime, BeforeValidator(_moment)], "2030-01-31T15:00:00", "datetime"),
        Kind(Annotated[str, StringConstraints(min_length=1)], "contact_id", "ContactId", holds_contacts=True),
        Kind(Annotated[list[JsonValue], BeforeValidator(_several)], ["text"], "list"),
        Kind(dict[str, JsonValue], {"name": "text"}, "dict"),
        Kind(JsonValue, "text", "Any"),
    ]
}


@lru_cache(maxsize=1024)
def kind_of(annotation: str) -> Kind:
    """Raises ValueError for a type that a request cannot carry."""
    return _kind(ast.parse(annotation, mode="eval").body)


@lru_cache(maxsize=1024)
def adapter(annotation: str) -> TypeAdapter[Any]:
    config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
    return TypeAdapter(kind_of(annotation).annotation, config=config)


def _kind(node: ast.expr) -> Kind:
    match node:
        case ast.Name(name) if name in PLAIN:
            return PLAIN[name]
        case ast.Subscript(ast.Name("Literal"), inner):
            found = ast.literal_eval(inner)
            choices = found if isinstance(found, tuple) else (found,)
            return Kind(Annotated[Literal[choices], BeforeValidator(partial(_choice, choices))], choices[0], "Literal")
        case ast.Subscript(ast.Name("list"), inner):
            item = _kind(inner)
            several = Annotated[list[item.annotation], BeforeValidator(_several)]  # type: ignore[name-defined]
            return Kind(several, [item.example], "list", item.holds_contacts)
        case ast.Subscript(ast.Name("dict"), ast.Tuple([ast.Name("str"), inner])) if _kind(inner).base in SIMPLE:
            value = _kind(inner)
            return Kind(dict[str, value.annotation], {"name": value.example}, "dict")  # type: ignore[name-defined]
        case ast.BinOp(only, ast.BitOr(), ast.Constant(None)) | ast.BinOp(ast.Constant(None), ast.BitOr(), only):
            kind = _kind(only)
            return Kind(Union[kind.annotation, None], kind.example, kind.base, kind.holds_contacts)  # noqa: UP007
        # Not of contacts or dates, which are resolved or converted on the strength of their type.
        case ast.BinOp(left, ast.BitOr(), right) if {_kind(left).base, _kind(right).base} <= SIMPLE:
            first, second = _kind(left), _kind(right)
            return Kind(Union[first.annotation, second.annotation], first.example, "Any")  # noqa: UP007
    raise ValueError(ast.unparse(node))
