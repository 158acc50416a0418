"""Talking to a server through the official SDK. Each exchange has a connection, or a process, of its own.

So no state passes from one person's call to the next, and nothing is left running between calls.
"""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import wait
from contextlib import asynccontextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any, Generic, TextIO, TypeVar

import httpx2
from anyio.from_thread import start_blocking_portal
from django.utils.translation import gettext as _
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import INVALID_PARAMS, METHOD_NOT_FOUND

from skills.providers.mcp import config
from skills.providers.mcp.config import Server

T = TypeVar("T")

SECONDS_TO_CONNECT = 15
GLANCE_SECONDS = 0.25
MOST_TOOLS = 500
LONGEST_CAUSE = 300


class NotDone(Exception):
    """The server was not reached. The message is for an admin."""


class CutShort(Exception):
    """The server had the request, and may have acted on it. The message is for an admin."""


class Stopped(CutShort):
    pass


def describe(server: Server) -> dict[str, Any]:
    """Its title, instructions and tools."""

    async def ask(client: Client) -> dict[str, Any]:
        page = await client.list_tools()
        tools = list(page.tools)
        while page.next_cursor and len(tools) <= MOST_TOOLS:
            page = await client.list_tools(cursor=page.next_cursor)
            tools += page.tools
        if len(tools) > MOST_TOOLS:
            raise NotDone(f"more than {MOST_TOOLS} tools")
        info = client.server_info
        return {
            "title": (info.description or info.title or info.name) if info else "",
            "instructions": client.instructions or "",
            "tools": [
                {
                    "name": tool.name,
                    "title": tool.title or "",
                    "description": tool.description or "",
                    "schema": tool.input_schema,
                }
                for tool in tools
            ],
        }

    return _exchange(server, ask, min(server.timeout, SECONDS_TO_CONNECT), lambda: False)


def call(server: Server, tool: str, args: dict[str, Any], should_stop: Callable[[], bool]) -> dict[str, Any]:
    """The result as the protocol has it."""

    async def ask(client: Client) -> dict[str, Any]:
        try:
            return (await client.call_tool(tool, args)).model_dump(mode="json", by_alias=True, exclude_none=True)
        except MCPError as error:
            if error.code not in (INVALID_PARAMS, METHOD_NOT_FOUND):
                raise
            # Older servers turn a call down in this way.
            return {"content": [{"text": error.message}], "isError": True}

    return _exchange(server, ask, server.timeout, should_stop)


@dataclass
class _Talk(Generic[T]):
    ask: Callable[[Client], Awaitable[T]]
    is_connected: bool = False
    # Kept apart from the task's result, so that a fault in hanging up does not lose it.
    answer: T | None = None

    async def hold(self, server: Server, printed: TextIO) -> None:
        async with _transport(server, printed) as transport, Client(transport) as client:
            self.is_connected = True
            self.answer = await self.ask(client)


def _exchange(
    server: Server, ask: Callable[[Client], Awaitable[T]], seconds: float, should_stop: Callable[[], bool]
) -> T:
    """The SDK's loop has a thread of its own, because `should_stop` reads the database."""
    talk, began, is_stopped = _Talk(ask), time.monotonic(), False
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as printed:
        with start_blocking_portal() as portal:
            task = portal.start_task_soon(talk.hold, server, printed)
            while not wait([task], GLANCE_SECONDS).done:
                limit = seconds if talk.is_connected else min(seconds, SECONDS_TO_CONNECT)
                if time.monotonic() - began > limit or (is_stopped := should_stop()):
                    task.cancel()
                    break
        if talk.answer is not None:
            return talk.answer
        printed.seek(0)
        last_words = " ".join(server.without_secrets(printed.read()).split())[-LONGEST_CAUSE:]
    if is_stopped:
        raise Stopped
    error = None if task.cancelled() else _first(task.exception())
    cause = (str(error) or type(error).__name__) if error else _("no answer within %(seconds)g s") % {"seconds": limit}
    kind = CutShort if talk.is_connected else NotDone
    raise kind(" · ".join(filter(None, [server.without_secrets(cause)[:LONGEST_CAUSE], last_words])))


@asynccontextmanager
async def _transport(server: Server, printed: TextIO) -> AsyncIterator[Any]:
    if server.command:
        # The SDK passes on PATH, HOME and the like, and none of Qinghai's own variables.
        folder = config.path().parent / server.cwd
        yield stdio_client(
            StdioServerParameters(command=server.command, args=server.args, env=server.env, cwd=folder), printed
        )
    elif server.type == "sse":
        yield sse_client(server.url, server.headers, sse_read_timeout=server.timeout)
    else:
        async with httpx2.AsyncClient(headers=server.headers, timeout=server.timeout) as http:
            yield streamable_http_client(server.url, http_client=http)


def _first(error: BaseException | None) -> BaseException | None:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
