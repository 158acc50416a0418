import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings

from connectors.llm.budget import estimate_tokens, require_budget
from connectors.llm.completion import Completion, Shape, decode, decode_turn
from connectors.llm.errors import BadAnswer, ModelDown, Moderated
from connectors.models import ModelCall

Json = dict[str, Any]
Answer = TypeVar("Answer")

ATTEMPTS = 2


def is_configured() -> bool:
    return bool(settings.QINGHAI_MODEL)


def ask(
    purpose: str,
    system: str,
    user: str,
    shape: type[Shape],
    *,
    check: Callable[[Shape], None] | None = None,
    seconds: float | None = None,
    on_refusal: Callable[[str], None] | None = None,
) -> Shape:
    """The model's answer as a `shape`, within `seconds` in all, or a ModelError.

    `check` refuses an answer by raising ValueError. Its message goes to the model, to `on_refusal` and into
    BadAnswer, so it must not quote what people wrote.
    """

    def read(completion: Completion) -> Shape:
        answer = decode(completion, shape)
        if check:
            check(answer)
        return answer

    schema = json.dumps(shape.model_json_schema(), ensure_ascii=False, separators=(",", ":"))
    prompt = f"{system}\n\nAnswer with one JSON object and nothing else. Its schema: {schema}"
    return _obtain(purpose, prompt, [{"role": "user", "content": user}], read, seconds=seconds, on_refusal=on_refusal)


def converse(purpose: str, system: str, messages: list[Json], tools: Sequence[Json]) -> Json:
    """The model's next message in a tool loop, as it is to be sent back: `content`, and perhaps `tool_calls`."""
    return _obtain(purpose, system, messages, decode_turn, tools=tools)


def _obtain(
    purpose: str,
    system: str,
    messages: list[Json],
    read: Callable[[Completion], Answer],
    tools: Sequence[Json] = (),
    seconds: float | None = None,
    on_refusal: Callable[[str], None] | None = None,
) -> Answer:
    if not is_configured():
        raise ModelDown("No model is set (QINGHAI_MODEL).")
    from connectors.llm.transport import complete

    deadline = time.monotonic() + (settings.QINGHAI_MODEL_SECONDS if seconds is None else seconds)
    prompt = system
    for _attempt in range(ATTEMPTS):
        require_budget()
        with _recorded(purpose) as call:
            sent = [{"role": "system", "content": prompt}, *messages]
            completion = complete(sent, deadline - time.monotonic(), tools)
            _count_tokens(call, "".join([*(each["content"] for each in sent), *map(str, tools)]), completion)
            try:
                answer = read(completion)
            except ValueError as error:
                call.outcome, reason = ModelCall.Outcome.REFUSED, str(error)
            else:
                call.outcome = ModelCall.Outcome.OK
                return answer
        if on_refusal:
            on_refusal(reason)
        # The refused answer is not replayed: it may hold the very thing that it was refused for.
        prompt = f"{system}\n\nYour last answer was refused. {reason} Answer again."
    raise BadAnswer(f"The model's answer was refused twice. {reason}")


@contextmanager
def _recorded(purpose: str) -> Iterator[ModelCall]:
    call = ModelCall(purpose=purpose, model=settings.QINGHAI_MODEL, outcome=ModelCall.Outcome.DOWN)
    started = time.monotonic()
    try:
        yield call
    except Moderated:
        call.outcome = ModelCall.Outcome.MODERATED
        raise
    finally:
        call.duration = timedelta(seconds=time.monotonic() - started)
        call.save()


def _count_tokens(call: ModelCall, prompt: str, completion: Completion) -> None:
    # Some servers report zeros when they do not count.
    call.estimated = not completion.tokens_in or completion.tokens_out is None
    call.tokens_in = completion.tokens_in or estimate_tokens(prompt)
    written = [completion.reasoning, completion.content, *map(str, completion.tool_calls)]
    call.tokens_out = completion.tokens_out or estimate_tokens("".join(written))
