import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings

from connectors.llm.budget import estimate_tokens, require_budget
from connectors.llm.completion import Completion, Shape, decode
from connectors.llm.errors import BadAnswer, ModelDown, Moderated
from connectors.models import ModelCall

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
    if not is_configured():
        raise ModelDown("No model is set (QINGHAI_MODEL).")
    from connectors.llm.transport import complete

    deadline = time.monotonic() + (settings.QINGHAI_MODEL_SECONDS if seconds is None else seconds)
    schema = json.dumps(shape.model_json_schema(), ensure_ascii=False, separators=(",", ":"))
    prompt = first_prompt = f"{system}\n\nAnswer with one JSON object and nothing else. Its schema: {schema}"
    for _attempt in range(ATTEMPTS):
        require_budget()
        with _recorded(purpose) as call:
            completion = complete(prompt, user, deadline - time.monotonic())
            _count_tokens(call, prompt + user, completion)
            try:
                answer = decode(completion, shape)
                if check:
                    check(answer)
            except ValueError as error:
                call.outcome, reason = ModelCall.Outcome.REFUSED, str(error)
            else:
                call.outcome = ModelCall.Outcome.OK
                return answer
        if on_refusal:
            on_refusal(reason)
        # The refused answer is not replayed: it may hold the very thing that it was refused for.
        prompt = f"{first_prompt}\n\nYour last answer was refused. {reason} Answer again."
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
    call.tokens_out = completion.tokens_out or estimate_tokens(completion.reasoning + completion.content)
