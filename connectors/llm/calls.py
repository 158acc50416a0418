"""Getting one acceptable answer: past hiccups, from the fallback if need be, and with every try on record."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_noop as _

from connectors.llm.budget import estimate_tokens, require_budget
from connectors.llm.completion import Completion, Malformed, text_of
from connectors.llm.errors import BadAnswer, Hiccup, ModelDown, Moderated, Rejected
from connectors.llm.providers import Provider
from connectors.models import ModelCall

Json = dict[str, Any]
Answer = TypeVar("Answer")

ANSWERS = 2
# Seconds before each further try, unless the server names a wait.
PAUSES = (0.5, 1.5)
# A longer wait is left to the caller, whose row can fall due again without holding a thread.
LONGEST_PAUSE = 5
# The smallest contexts that Ollama has had by default. It drops what does not fit, and says nothing.
SMALL_CONTEXTS = range(2000, 4097)


@dataclass
class Job(Generic[Answer]):
    purpose: str
    system: str
    messages: list[Json]
    # Raises ValueError, in words meant for the model, when asking again could help.
    read: Callable[[Completion], Answer]
    options: Json = field(default_factory=dict)
    # Offered after an answer of the wrong form, and given up if the server will not have it.
    constraint: Json = field(default_factory=dict)
    on_refusal: Callable[[str], None] | None = None
    on_words: Callable[[str], None] | None = None


def obtain(job: Job[Answer], providers: list[Provider], seconds: float | None = None) -> Answer:
    if not providers:
        raise ModelDown(_("No model is set (QINGHAI_MODEL)."))
    total = settings.QINGHAI_MODEL_SECONDS if seconds is None else seconds
    started = time.monotonic()
    first, *fallback = providers
    try:
        # One that hangs must leave the fallback some time.
        return _answer(job, first, started + total / len(providers))
    except ModelDown:
        if not fallback:
            raise
    return _answer(job, fallback[0], started + total)


def _answer(job: Job[Answer], provider: Provider, deadline: float) -> Answer:
    if until := provider.rests_until():
        raise ModelDown(_("The model server has asked for a wait."), (until - timezone.now()).total_seconds())
    system, constraint, pauses, refusals = job.system, Json(), iter(PAUSES), 0
    while True:
        require_budget()
        try:
            return _try(job, provider, system, job.options | constraint, deadline)
        except Hiccup as error:
            pause = next(pauses, None)
            if pause is None or (pause := error.retry_after or pause) > min(LONGEST_PAUSE, deadline - time.monotonic()):
                raise
            time.sleep(pause)
        except Rejected:
            if not constraint:
                raise
            constraint = {}
        except ValueError as error:
            if job.on_refusal:
                job.on_refusal(str(error))
            if (refusals := refusals + 1) == ANSWERS:
                raise BadAnswer(_("The model's answer was refused twice.") + f" {error}") from None
            # The refused answer is not replayed: it may hold the very thing that it was refused for.
            system = f"{job.system}\n\nYour last answer was refused. {error} Answer again."
            constraint = job.constraint if isinstance(error, Malformed) else {}


def _try(job: Job[Answer], provider: Provider, system: str, options: Json, deadline: float) -> Answer:
    from connectors.llm.transport import complete

    messages = [{"role": "system", "content": system}, *job.messages]
    prompt = "".join([*(text_of(each["content"]) for each in messages), *map(str, options.get("tools", ()))])
    with _recorded(job.purpose, provider) as call:
        completion = complete(provider, {"messages": messages, **options}, deadline - time.monotonic(), job.on_words)
        _count_tokens(call, prompt, completion)
        _require_whole_prompt(prompt, completion)
        return job.read(completion)


@contextmanager
def _recorded(purpose: str, provider: Provider) -> Iterator[ModelCall]:
    call = ModelCall(purpose=purpose, model=provider.model, outcome=ModelCall.Outcome.DOWN)
    started = time.monotonic()
    try:
        yield call
        call.outcome = ModelCall.Outcome.OK
    except ValueError:
        call.outcome = ModelCall.Outcome.REFUSED
        raise
    except Moderated:
        call.outcome = ModelCall.Outcome.MODERATED
        raise
    except ModelDown as error:
        call.error = f"{error} {error.words}".strip()
        call.retry_at = timezone.now() + timedelta(seconds=error.retry_after) if error.retry_after else None
        raise
    finally:
        call.duration = timedelta(seconds=time.monotonic() - started)
        call.save()


def _count_tokens(call: ModelCall, prompt: str, completion: Completion) -> None:
    # Some servers report zeros when they do not count.
    call.estimated = not completion.tokens_in or completion.tokens_out is None
    call.tokens_in = completion.tokens_in or estimate_tokens(prompt)
    written = [completion.content, *map(str, [*completion.reasoning.values(), *completion.tool_calls])]
    call.tokens_out = completion.tokens_out or estimate_tokens("".join(written))


def _require_whole_prompt(prompt: str, completion: Completion) -> None:
    """The estimate errs high, though by less than twice. A count at the very brim shows a cut that is smaller."""
    counted, estimated = completion.tokens_in or 0, estimate_tokens(" ".join(prompt.split()))
    is_at_the_brim = counted in (2047, 2048, 4095, 4096) and estimated > counted
    if is_at_the_brim or (counted in SMALL_CONTEXTS and estimated > 2 * counted):
        raise ModelDown(
            f"The model server read only {counted} tokens of a longer prompt. "
            "Give it a context of 16384 or more (in Ollama, OLLAMA_CONTEXT_LENGTH)."
        )
