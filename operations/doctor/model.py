"""Trying the model at each thing that Qinghai asks of it: JSON, a tool loop and a long prompt."""

import secrets
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from pydantic import BaseModel

from connectors import llm
from operations.doctor.verdicts import Verdict, fault, note, ok

SECONDS = 30
SYSTEM = "This is a test of the connection."
TOOL = {
    "type": "function",
    "function": {
        "name": "look_up_locker",
        "description": "Gives the number of a colleague's locker.",
        "parameters": {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]},
    },
}
# About 9,000 tokens, as a request with its skills and a document can be.
FILLER = "The weekly report is due on Friday. " * 1100
OTHER_MODEL = "Cards and replies work, but requests in plain words need a model that calls tools."
MORE_CONTEXT = "Give it a context of 16384 or more (in Ollama, OLLAMA_CONTEXT_LENGTH)."


class Ready(BaseModel):
    ready: bool


class Recalled(BaseModel):
    number: int


def model() -> Iterator[Verdict]:
    if not llm.is_configured():
        yield note("None is set, so messages are plain statements of the facts.", "`qinghai setup` sets one.")
        return
    seconds = min(settings.QINGHAI_MODEL_SECONDS, SECONDS)
    try:
        llm.ask("doctor", f"{SYSTEM} Say that you are ready.", "Ready?", Ready, seconds=seconds)
    except llm.OverBudget as error:
        yield fault(error, "Raise QINGHAI_MODEL_DAILY_TOKENS, or wait until tomorrow.")
    except llm.BadAnswer as error:
        yield fault(error, "Choose a model that can answer in JSON, and try it with `qinghai eval`.")
    except llm.ModelError as error:
        yield fault(_in_its_words(error), "Check OPENAI_BASE_URL, OPENAI_API_KEY and QINGHAI_MODEL.")
    else:
        yield ok(f"{settings.QINGHAI_MODEL} answers.")
        yield _tool_loop(seconds)
        yield _long_prompt(seconds)


def _tool_loop(seconds: float) -> Verdict:
    """Providers tend to refuse the second turn, in which their own call comes back to them."""
    number, messages = _number(), list[dict[str, Any]]([{"role": "user", "content": "Which locker is Zhang San's?"}])
    system = f"{SYSTEM} Use the tool, then answer in a sentence."
    try:
        turn = llm.converse("doctor", system, messages, [TOOL], seconds=seconds)
        if not turn.get("tool_calls"):
            return note("It did not call the tool that it was offered.", OTHER_MODEL)
        results = [{"role": "tool", "tool_call_id": call["id"], "content": number} for call in turn["tool_calls"]]
        turn = llm.converse("doctor", system, [*messages, turn, *results], [TOOL], seconds=seconds)
    except llm.BadAnswer as error:
        return note(f"Its turn in a tool loop could not be used: {error}", OTHER_MODEL)
    except llm.ModelError as error:
        remedy = "Choose a model that calls tools, or switch its thinking off in QINGHAI_MODEL_EXTRA_BODY."
        return fault(f"A tool loop failed: {_in_its_words(error)}", remedy)
    if number not in (turn.get("content") or ""):
        return note("It called the tool, but did not answer with the result.", OTHER_MODEL)
    return ok("It calls a tool and uses the result.")


def _long_prompt(seconds: float) -> Verdict:
    """A server may drop what does not fit without a word, and it drops the start."""
    number = _number()
    prompt = f"The number is {number}.\n{FILLER}\nWhich number did this message begin with?"
    try:
        recalled = llm.ask("doctor", SYSTEM, prompt, Recalled, seconds=seconds)
    except llm.ModelError as error:
        return note(f"Its context may be short, as a long prompt failed: {_in_its_words(error)}", MORE_CONTEXT)
    if str(recalled.number) != number:
        return note("Its context may be short: it lost the start of a prompt of 9,000 tokens.", MORE_CONTEXT)
    return ok("It reads a prompt of 9,000 tokens whole.")


def _number() -> str:
    return str(100 + secrets.randbelow(900))


def _in_its_words(error: llm.ModelError) -> str:
    return f"{error} {error.words if isinstance(error, llm.ModelDown) else ''}".strip()
