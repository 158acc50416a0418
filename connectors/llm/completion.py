"""What a server sent back. The SDK validates nothing, and providers differ."""

import json
import re
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import uuid4

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from connectors.llm.errors import ModelDown, Moderated

Shape = TypeVar("Shape", bound=BaseModel)

MODERATION_ERROR = re.compile(
    r"content exists risk|data_?inspection_?failed|considered high risk|sensitive_?content"
    r"""|content_filter|content_policy_violation|"code"\s*:\s*"?1301\b""",
    re.IGNORECASE,
)


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, Any] | None = None


class _ToolCall(BaseModel, extra="allow"):
    """What a provider adds, such as a signature of its reasoning, has to go back to it."""

    id: str | None = None
    function: _Function


class _Message(BaseModel):
    tool_calls: list[_ToolCall] | None = None
    content: str | list[dict[str, Any]] | None = None
    reasoning_content: Any = None
    reasoning: Any = None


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
    reasoning: str
    finish_reason: str | None
    tokens_in: int | None
    tokens_out: int | None
    tool_calls: list[dict[str, Any]]
    # Some providers refuse a turn that comes back without this field, and others one that has it.
    has_reasoning_content: bool


def read_completion(body: str) -> Completion:
    try:
        parsed = _Body.model_validate_json(body)
    except ValidationError:
        if MODERATION_ERROR.search(body):
            raise Moderated from None
        raise ModelDown("The model server answered 200 with an error, or with no completion.") from None
    choice, usage = parsed.choices[0], parsed.usage or _Usage()
    message = choice.message or _Message()
    content = message.content or ""
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content if part.get("type") == "text")
    reasoning = str(message.reasoning_content or message.reasoning or "")
    return Completion(
        content,
        reasoning,
        choice.finish_reason,
        usage.prompt_tokens,
        usage.completion_tokens,
        [_as_sent_back(call) for call in message.tool_calls or ()],
        message.reasoning_content is not None,
    )


def _as_sent_back(call: _ToolCall) -> dict[str, Any]:
    given = call.function.arguments or {}
    function = {"name": call.function.name, "arguments": given if isinstance(given, str) else json.dumps(given)}
    return call.model_dump() | {"id": call.id or f"call_{uuid4().hex}", "type": "function", "function": function}


def decode_turn(completion: Completion) -> dict[str, Any]:
    """The assistant's message in a tool loop. Raises ValueError as `decode` does."""
    text = _words(completion, ends=("stop", "tool_calls")).strip()
    if not (text or completion.tool_calls):
        raise ValueError("The answer was empty.")
    return {
        "role": "assistant",
        "content": text,
        **({"tool_calls": completion.tool_calls} if completion.tool_calls else {}),
        **({"reasoning_content": completion.reasoning} if completion.has_reasoning_content else {}),
    }


def decode(completion: Completion, shape: type[Shape]) -> Shape:
    """Raises ValueError, in words meant for the model, when asking again could help."""
    text = _words(completion, ends=("stop",))
    start, end = text.find("{"), text.rfind("}")
    if not 0 <= start < end:
        raise ValueError("The answer held no JSON object." if text.strip() else "The answer was empty.")
    try:
        return shape.model_validate_json(text[start : end + 1])
    except ValidationError as error:
        # Not str(error), which quotes the input.
        faults = (f"{'.'.join(map(str, fault['loc'])) or 'JSON'}: {fault['msg']}." for fault in error.errors()[:5])
        raise ValueError(" ".join(faults)) from None


def _words(completion: Completion, ends: tuple[str, ...]) -> str:
    if completion.finish_reason in ("content_filter", "sensitive"):
        raise Moderated
    if completion.finish_reason in ("network_error", "insufficient_system_resource", "error"):
        raise ModelDown(f"The model server gave up part-way ({completion.finish_reason}).")
    if completion.finish_reason not in ends:
        raise ValueError("The answer was cut off. Think less and answer briefly.")
    text = re.split(r"</think(?:ing)?>", completion.content)[-1]
    if "<think" in text:
        raise ValueError("The answer stopped inside its reasoning.")
    return text
