"""One request through the SDK. Importing this takes a second, so only a function that needs it does."""

import asyncio
import json
import re
import ssl
import time
from collections.abc import AsyncGenerator, Callable
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx2
import openai
from django.utils.translation import gettext_noop as _
from openai.resources.chat import AsyncCompletions

from connectors.llm.chunks import Assembly
from connectors.llm.completion import MODERATION_ERROR, Completion, read_completion, text_of
from connectors.llm.errors import Hiccup, ModelDown, ModelError, Moderated, Rejected
from connectors.llm.providers import Provider

# Left to itself the SDK reads OPENAI_BASE_URL again, and takes an empty one for an address.
DEFAULT_BASE_URL = "https://api.openai.com/v1"
LONGEST_RETRY_AFTER = 3600
LONGEST_WORDS = 300
# A run of this many bytes that an error shares with the conversation is an echo: two Chinese words, or two English.
ECHO_BYTES = 12
ADVICE = {
    400: _("check QINGHAI_MODEL and QINGHAI_MODEL_EXTRA_BODY"),
    401: _("check OPENAI_API_KEY"),
    402: _("the account is out of credit"),
    403: _("OPENAI_API_KEY may not use this model"),
    404: _("check OPENAI_BASE_URL and QINGHAI_MODEL"),
    429: _("too many requests, or no quota left"),
}


def complete(
    provider: Provider, request: dict[str, Any], seconds: float, on_words: Callable[[str], None] | None = None
) -> Completion:
    """With `on_words` the answer is streamed, and each longer start of it is passed on."""
    # The SDK's timeout measures silence, so a dripping server outlasts it; cancelling a task closes the socket.
    # asyncio.run() would wait for a hung name look-up before returning.
    loop = asyncio.new_event_loop()
    try:
        if on_words:
            return _streamed(loop, _chunks(provider, request), seconds, on_words)
        return read_completion(loop.run_until_complete(_post(provider, request, seconds)))
    except (TimeoutError, openai.APITimeoutError):
        raise ModelDown(_("The model did not answer in time.")) from None
    except openai.APIStatusError as error:
        raise _failure(error, provider, request) from None
    except (openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL, OSError):
        raise Hiccup(_("The connection to the model server failed: check OPENAI_BASE_URL.")) from None
    except UnicodeError:
        raise ModelDown(_("The request could not be encoded: check OPENAI_API_KEY for stray characters.")) from None
    finally:
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()


async def _post(provider: Provider, request: dict[str, Any], seconds: float) -> str:
    async with _client(provider) as client, asyncio.timeout(seconds):
        response = await AsyncCompletions(client).with_raw_response.create(**_arguments(provider, request))
        return str(response.http_response.text)


async def _chunks(provider: Provider, request: dict[str, Any]) -> AsyncGenerator[dict[str, Any], None]:
    async with _client(provider) as client:
        options = {"stream": True, "stream_options": {"include_usage": True}}
        async for chunk in await AsyncCompletions(client).create(**_arguments(provider, request | options)):
            yield chunk.to_dict(warnings=False)


def _streamed(
    loop: asyncio.AbstractEventLoop,
    chunks: AsyncGenerator[dict[str, Any], None],
    seconds: float,
    on_words: Callable[[str], None],
) -> Completion:
    """The loop stands still between chunks, because Django allows no query while one runs."""
    assembly, deadline = Assembly(), loop.time() + seconds
    while True:
        try:
            assembly.add(loop.run_until_complete(asyncio.wait_for(anext(chunks), deadline - loop.time())))
        except StopAsyncIteration:
            return read_completion(json.dumps(assembly.body()))
        except (AttributeError, TypeError, json.JSONDecodeError):
            raise Hiccup(_("The model server's stream could not be read.")) from None
        on_words(assembly.words)


def _client(provider: Provider) -> openai.AsyncOpenAI:
    return openai.AsyncOpenAI(
        base_url=provider.base_url or DEFAULT_BASE_URL,
        # The SDK insists on a key; local servers ignore it.
        api_key=provider.api_key or "none",
        max_retries=0,
        timeout=None,
        http_client=openai.DefaultAsyncHttpxClient(verify=_certificates()),
    )


def _arguments(provider: Provider, request: dict[str, Any]) -> Any:
    # Half an emoji, which chat clients do send, cannot be encoded.
    encodable = json.loads(json.dumps(request, ensure_ascii=False).encode(errors="replace"))
    return {"model": provider.model, "extra_body": provider.extra_body, **encodable}


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _failure(error: openai.APIStatusError, provider: Provider, request: dict[str, Any]) -> ModelError:
    status, response = error.status_code, error.response
    if status not in (401, 429) and MODERATION_ERROR.search(response.text):
        return Moderated()
    told = (
        _("The model server answered %(status)s: %(advice)s.")
        if status in ADVICE
        else _("The model server answered %(status)s.")
    )
    message = told % {"status": status, "advice": ADVICE.get(status)}
    kind = Hiccup if status in (408, 409, 429) or status >= 500 else Rejected if status in (400, 422) else ModelDown
    wait = _retry_after(response.headers.get("retry-after", ""))
    return kind(message, wait, words=_words(error, provider, request))


def _words(error: openai.APIStatusError, provider: Provider, request: dict[str, Any]) -> str:
    match error.body:
        case {"message": str(said)} | {"detail": str(said)} | [{"error": {"message": str(said)}}] | str(said):
            said = said.replace(provider.api_key, "…") if provider.api_key else said
        case _:
            return ""
    said = "".join(filter(str.isprintable, " ".join(said.split())))[:LONGEST_WORDS]
    return _without_echoes(said, [" ".join(text_of(each["content"]).split()) for each in request["messages"]])


def _without_echoes(said: str, sent: list[str]) -> str:
    prompt, written = "\n".join(sent).encode(errors="replace"), said.encode()
    starts = [at for at in range(len(written) - ECHO_BYTES + 1) if written[at : at + ECHO_BYTES] in prompt]
    echoed = {at + step for at in starts for step in range(ECHO_BYTES)}
    kept = bytes(0 if at in echoed else byte for at, byte in enumerate(written))
    return re.sub("\0+", "…", kept.decode(errors="ignore"))


def _retry_after(header: str) -> float | None:
    try:
        is_seconds = header.replace(".", "").isdigit()
        seconds = float(header) if is_seconds else parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return None
    return min(max(seconds, 0), LONGEST_RETRY_AFTER)
