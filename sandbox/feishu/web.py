"""A loopback HTTP server that starts and stops in about a millisecond."""

import json
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

HOST = "127.0.0.1"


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


class WebServer(ThreadingTCPServer):
    """Answers each request with what `respond` returns; None drops the connection."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port: int, respond: Callable[[Request], Reply | None]) -> None:
        super().__init__((HOST, port), Handler)
        self.port: int = self.server_address[1]
        self.respond = respond
        self._stopping = False
        self._thread = threading.Thread(target=self._serve, name="feishu-standin", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        # serve_forever() would notice only at its next poll; a connection wakes the thread at once.
        self._stopping = True
        with suppress(OSError):
            socket.create_connection((HOST, self.port)).close()
        self._thread.join()
        self.server_close()

    def _serve(self) -> None:
        while not self._stopping:
            self.handle_request()


class Handler(BaseHTTPRequestHandler):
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

    do_GET = do_POST = do_PATCH = do_PUT = _answer

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _encoded(body: Any) -> tuple[str, bytes]:
    if isinstance(body, bytes):
        return "application/octet-stream", body
    if isinstance(body, str):
        return "text/html", body.encode()
    return "application/json; charset=utf-8", json.dumps(body).encode()
