"""What a server sent back. The SDK validates nothing, and providers differ."""

import json
import re
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import uuid4

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from connectors.llm import leaks
from connectors.llm.errors import Hiccup, Moderated

Shape = TypeVar("Shape", bound=BaseModel)

MODERATION_ERROR = re.compile(
    r"content exists risk|data_?inspection_?failed|considered high risk|sensitive_?content"
    r"""|content_filter|content_policy_violation|"code"\s*:\s*"?1301\b""",
    re.IGNORECASE,
)
# The reasons for finishing are an open set, with many words for a normal end. So the bad ones are listed.
MODERATED = re.compile(r"filter|sensitive|safety|refusal|prohibited|recitation|blocklist")
BROKE_OFF = re.compile(r"error|insufficient|abort|cancel|time_?out")
RAN_OUT = re.compile(r"length|max_|limit|exceeded|truncat|incomplete")
REASONING_FIELDS = {"reasoning_content", "reasoning", "reasoning_details", "thinking_blocks"}


class Malformed(ValueError):
    """The answer is not of the shape that was asked for."""


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, Any] | None = None


class _ToolCall(BaseModel, extra="allow"):
    """What a provider adds, such as a signature of its reasoning, has to go back to it."""

    id: str | None = None
    function: _Function


class _Message(BaseModel, extra="allow"):
    tool_calls: list[_ToolCall] | None = None
    content: str | list[dict[str, Any]] | None = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None


class _Body(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


@dataclass(frozen=True)
class Completion:
    content: str
    # Some providers refuse a turn that comes back without its reasoning, even if empty, and others any such field.
    reasoning: dict[str, Any]
    finish_reason: str
    tokens_in: int | None
    tokens_out: int | None
    tool_calls: list[dict[str, Any]]


def read_completion(body: str) -> Completion:
    try:
        parsed = _Body.model_validate_json(body)
    except ValidationError:
        if MODERATION_ERROR.search(body):
            raise Moderated from None
        raise Hiccup("The model server answered 200 with an error, or with no completion.") from None
    choice, usage = parsed.choices[0], parsed.usage or _Usage()
    message = choice.message or _Message()
    added = message.model_extra or {}
    return Completion(
        text_of(message.content),
        {name: value for name, value in added.items() if name in REASONING_FIELDS and value is not None},
        (choice.finish_reason or "").lower(),
        usage.prompt_tokens,
        usage.completion_tokens,
        [_as_sent_back(call) for call in message.tool_calls or ()],
    )


def text_of(content: str | list[dict[str, Any]] | None) -> str:
    if isinstance(content, list):
        return "".join(str(part.get("text", "")) for part in content if part.get("type") == "text")
    return content or ""


def _as_sent_back(call: _ToolCall) -> dict[str, Any]:
    given = call.function.arguments or {}
    function = {"name": call.function.name, "arguments": given if isinstance(given, str) else json.dumps(given)}
    return call.model_dump() | {"id": call.id or f"call_{uuid4().hex}", "type": "function", "function": function}


def as_replayed(message: dict[str, Any]) -> dict[str, Any]:
    """DashScope and vLLM refuse a whole conversation in which a call's arguments are not a JSON object."""
    calls = [
        call
        if _is_object(call["function"]["arguments"])
        else call | {"function": call["function"] | {"arguments": "{}"}}
        for call in message.get("tool_calls", ())
    ]
    return message | {"tool_calls": calls} if calls else message


def _is_object(arguments: str) -> bool:
    try:
        return isinstance(json.loads(arguments), dict)
    except (ValueError, RecursionError):
        return False


def decode_turn(completion: Completion) -> dict[str, Any]:
    """The assistant's message in a tool loop. Raises ValueError as `decode` does."""
    _require_finished(completion)
    if not completion.tool_calls:
        return {"role": "assistant", "content": leaks.for_the_reader(completion.content)}
    # Nobody is shown this content, and a model that thinks in it needs it back.
    turn = {"role": "assistant", "content": completion.content, "tool_calls": completion.tool_calls}
    return turn | completion.reasoning


def decode(completion: Completion, shape: type[Shape]) -> Shape:
    """Raises ValueError, in words meant for the model, when asking again could help."""
    _require_finished(completion)
    text = leaks.after_reasoning(completion.content)
    start, end = text.find("{"), text.rfind("}")
    if not 0 <= start < end:
        raise Malformed("The answer held no JSON object." if text.strip() else "The answer was empty.")
    try:
        return shape.model_validate_json(text[start : end + 1])
    except ValidationError as error:
        # Not str(error), which quotes the input.
        faults = (f"{'.'.join(map(str, fault['loc'])) or 'JSON'}: {fault['msg']}." for fault in error.errors()[:5])
        raise Malformed(" ".join(faults)) from None


def _require_finished(completion: Completion) -> None:
    if MODERATED.search(completion.finish_reason):
        raise Moderated
    if broke_off := BROKE_OFF.search(completion.finish_reason):
        raise Hiccup(f"The model server gave up part-way ({broke_off[0]}).")
    if RAN_OUT.search(completion.finish_reason):
        raise ValueError("The answer was cut off. Think less and answer briefly.")
