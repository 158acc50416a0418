"""One request through the SDK. Importing this takes a second, so only a function that needs it does."""

import asyncio
import json
import ssl
import time
from collections.abc import Sequence
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx2
import openai
from django.conf import settings
from openai.resources.chat import AsyncCompletions

from connectors.llm.completion import MODERATION_ERROR, Completion, read_completion
from connectors.llm.errors import ModelDown, ModelError, Moderated

# Left to itself the SDK reads OPENAI_BASE_URL again, and takes an empty one for an address.
DEFAULT_BASE_URL = "https://api.openai.com/v1"
LONGEST_RETRY_AFTER = 3600
ADVICE = {
    400: "check QINGHAI_MODEL and QINGHAI_MODEL_EXTRA_BODY",
    401: "check OPENAI_API_KEY",
    402: "the account is out of credit",
    403: "OPENAI_API_KEY may not use this model",
    404: "check OPENAI_BASE_URL and QINGHAI_MODEL",
    429: "too many requests, or no quota left",
}


def complete(messages: list[dict[str, Any]], seconds: float, tools: Sequence[dict[str, Any]] = ()) -> Completion:
    # The SDK's timeout measures silence, so a dripping server outlasts it; cancelling a task closes the socket.
    # asyncio.run() would wait for a hung name look-up before returning.
    loop = asyncio.new_event_loop()
    try:
        return read_completion(loop.run_until_complete(_post(messages, tools, seconds)))
    except (TimeoutError, openai.APITimeoutError):
        raise ModelDown("The model did not answer in time.") from None
    except openai.APIStatusError as error:
        raise _failure(error.response) from None
    except (openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL, OSError):
        raise ModelDown("The connection to the model server failed: check OPENAI_BASE_URL.") from None
    except UnicodeError:
        raise ModelDown("The request could not be encoded: check OPENAI_API_KEY for stray characters.") from None
    finally:
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()


async def _post(messages: list[dict[str, Any]], tools: Sequence[dict[str, Any]], seconds: float) -> str:
    # Half an emoji, which chat clients do send, cannot be encoded.
    body = json.dumps({"messages": messages, **({"tools": tools} if tools else {})}, ensure_ascii=False)
    client = openai.AsyncOpenAI(
        base_url=settings.OPENAI_BASE_URL or DEFAULT_BASE_URL,
        # The SDK insists on a key; local servers ignore it.
        api_key=settings.OPENAI_API_KEY or "none",
        max_retries=0,
        timeout=None,
        http_client=openai.DefaultAsyncHttpxClient(verify=_certificates()),
    )
    async with client, asyncio.timeout(seconds):
        response = await AsyncCompletions(client).with_raw_response.create(
            model=settings.QINGHAI_MODEL,
            extra_body=settings.QINGHAI_MODEL_EXTRA_BODY,
            **json.loads(body.encode(errors="replace")),
        )
        return str(response.http_response.text)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _failure(response: httpx2.Response) -> ModelError:
    status = response.status_code
    if status not in (401, 429) and MODERATION_ERROR.search(response.text):
        return Moderated()
    advice = f": {ADVICE[status]}" if status in ADVICE else ""
    wait = _retry_after(response.headers.get("retry-after", ""))
    return ModelDown(f"The model server answered {status}{advice}.", wait)


def _retry_after(header: str) -> float | None:
    try:
        is_seconds = header.replace(".", "").isdigit()
        seconds = float(header) if is_seconds else parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return None
    return min(max(seconds, 0), LONGEST_RETRY_AFTER)
