"""Putting a streamed answer together, into the body that it would have had in one piece."""

from typing import Any

Json = dict[str, Any]

# Some servers say these again in every chunk.
SAID_WHOLE = ("role", "id", "type", "name")


class Assembly:
    def __init__(self) -> None:
        self.message: Json = {}
        self.calls: dict[Any, Json] = {}
        # Until the server names an end, the stream has broken off.
        self.finish_reason = "aborted"
        self.usage: Json | None = None

    def add(self, chunk: Json) -> None:
        self.usage = chunk.get("usage") or self.usage
        for choice in (chunk.get("choices") or [])[:1]:
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            delta = dict(choice.get("delta") or {})
            for call in delta.pop("tool_calls", None) or ():
                _extend(self.calls.setdefault(call.pop("index", call.get("id")), {}), call)
            _extend(self.message, delta)

    @property
    def words(self) -> str:
        """So far. A turn that calls tools has none for the reader."""
        return "" if self.calls else str(self.message.get("content") or "")

    def body(self) -> Json:
        message = self.message | {"tool_calls": list(self.calls.values())}
        return {"choices": [{"message": message, "finish_reason": self.finish_reason}], "usage": self.usage}


def _extend(whole: Json, part: Json) -> None:
    for name, value in part.items():
        if isinstance(value, dict):
            _extend(whole.setdefault(name, {}), value)
        elif isinstance(value, str | list) and name not in SAID_WHOLE:
            whole[name] = whole[name] + value if name in whole else value
        elif value:
            whole[name] = value
