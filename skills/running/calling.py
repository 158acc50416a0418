"""Calling a skill's function with arguments that have been through JSON."""

import inspect
from collections.abc import Callable
from datetime import date, datetime
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints
from zoneinfo import ZoneInfo


def call(function: Callable[..., Any], first: object, args: dict[str, Any], timezone: str) -> Any:
    """`first` is the context or the run, or None for a function that takes neither. `args` are already valid."""
    # Only these annotations are evaluated: the others may name what was imported for type checking alone.
    plain = inspect.unwrap(function)
    wanted = SimpleNamespace(__annotations__={name: plain.__annotations__.get(name, Any) for name in args})
    types = get_type_hints(wanted, plain.__globals__)
    typed = {name: _typed(value, types[name], timezone) for name, value in args.items()}
    result = function(**typed) if first is None else function(first, **typed)
    if inspect.iscoroutine(result):
        import asyncio

        return asyncio.run(result)
    return result


def _typed(value: Any, kind: Any, timezone: str) -> Any:
    if value is None:
        return None
    inner = [each for each in get_args(kind) if each is not NoneType]
    if get_origin(kind) in (Union, UnionType):
        return _typed(value, inner[0], timezone) if len(inner) == 1 else value
    if get_origin(kind) is list and inner:
        return [_typed(each, inner[0], timezone) for each in value]
    if kind is datetime:
        moment = datetime.fromisoformat(value)
        return moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(timezone))
    if kind is date:
        return date.fromisoformat(value)
    return float(value) if kind is float else value
