"""HTTP requests and replies as plain values, for the stand-ins of Feishu, GitLab and Telegram."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from sandbox.loopback import LoopbackServer, QuietHandler


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    token: str
    body: bytes
    content_type: str = ""


@dataclass(frozen=True)
class Reply:
    """A string body goes out as HTML, as a gateway's error page would; bytes as a file; anything else as JSON."""

    body: Any
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class WebServer(LoopbackServer):
    """Answers each request with what `respond` returns; None drops the connection."""

    def __init__(self, port: int, respond: Callable[[Request], Reply | None]) -> None:
        self.respond = respond
        super().__init__(port, Handler)


class Handler(QuietHandler):
    server: WebServer

    def _answer(self) -> None:
        url = urlsplit(self.path)
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query, content_type = dict(parse_qsl(url.query)), self.headers.get("Content-Type", "")
        reply = self.server.respond(Request(self.command, url.path, query, token, body, content_type))
        if reply is None:
            return
        content_type, content = _encoded(reply.body)
        self.send_response(reply.status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_DELETE = do_PUT = _answer


def _encoded(body: Any) -> tuple[str, bytes]:
    if isinstance(body, bytes):
        return "application/octet-stream", body
    if isinstance(body, str):
        return "text/html", body.encode()
    return "application/json; charset=utf-8", json.dumps(body).encode()
