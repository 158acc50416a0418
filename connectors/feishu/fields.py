"""Fields of the JSON that Feishu sends, by their dotted paths."""

from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from connectors.errors import MalformedEvent

T = TypeVar("T")
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def required(source: Any, path: str) -> str:
    if value := optional(source, path, ""):
        return value
    raise MalformedEvent(f"{path} is missing")


def optional(source: Any, path: str, default: T) -> T:
    for key in path.split("."):
        if not isinstance(source, dict):
            raise MalformedEvent(f"{path} is not inside a JSON object")
        source = source.get(key)
        if source is None:
            return default
    if not isinstance(source, type(default)):
        raise MalformedEvent(f"{path} is a {type(source).__name__}, not a {type(default).__name__}")
    return source


def moment(source: Any, path: str) -> datetime:
    digits = required(source, path)
    try:
        # Events count milliseconds and card callbacks microseconds; the length tells which.
        return EPOCH + timedelta(microseconds=int(digits) * (1 if len(digits) > 14 else 1000))
    except (ValueError, OverflowError):
        raise MalformedEvent(f"{path} is not a timestamp") from None
