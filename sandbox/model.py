"""An OpenAI-compatible server on loopback that says whatever its script says, faults included."""

import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self
from uuid import uuid4

from connectors.llm.completion import text_of
from sandbox.loopback import HOST, LoopbackServer, QuietHandler


@dataclass(frozen=True)
class Request:
    body: dict[str, Any]
    headers: Mapping[str, str]
    hung_up: threading.Event = field(default_factory=threading.Event)
    """Set when a hanging or dripping request's connection is closed."""

    @property
    def system(self) -> str:
        return self._said_by("system")

    @property
    def user(self) -> str:
        return self._said_by("user")

    def _said_by(self, role: str) -> str:
        return "\n".join(text_of(message["content"]) for message in self.body["messages"] if message["role"] == role)


@dataclass(frozen=True)
class Response:
    status: int
    body: dict[str, Any] | str
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Stall:
    dripping: bool


Content = dict[str, Any] | str
Reply = Content | Response | Stall
Script = Callable[[Request], Reply]


def completion(content: Content, *, finish_reason: str = "stop", usage: tuple[int, int] | None = None) -> Response:
    choice = {"index": 0, "message": {"role": "assistant", "content": _text(content)}, "finish_reason": finish_reason}
    counted = {"usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1]}} if usage else {}
    return Response(200, {"object": "chat.completion", "choices": [choice], **counted})


def calls(*wanted: tuple[str, Content], **extra: Any) -> Response:
    """A turn that calls tools, each given as its name and its arguments."""
    tool_calls = [
        {"id": f"call_{uuid4().hex}", "type": "function", "function": {"name": name, "arguments": _text(arguments)}}
        for name, arguments in wanted
    ]
    message = {"role": "assistant", "content": None, "tool_calls": tool_calls, **extra}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
    return Response(200, {"object": "chat.completion", "choices": [choice]})


def hang() -> Stall:
    return Stall(dripping=False)


def drip() -> Stall:
    return Stall(dripping=True)


def rate_limited(retry_after: float | str = 30) -> Response:
    return Response(429, {"error": {"message": "Rate limit reached"}}, {"Retry-After": str(retry_after)})


def server_error(status: int = 500) -> Response:
    return Response(status, {"error": {"message": "The server had an error"}})


def rejected(words: str) -> Response:
    return Response(400, {"error": {"message": words, "type": "invalid_request_error"}})


def moderated() -> Response:
    return Response(400, {"error": {"message": "Content Exists Risk", "type": "invalid_request_error"}})


def cut_off(content: Content = '{"text": "') -> Response:
    return completion(content, finish_reason="length")


def empty() -> Response:
    return completion("  ")


def error_with_200() -> Response:
    return server_error(200)


def with_reasoning(content: Content, reasoning: str = "Let me think.") -> Response:
    return completion(f"<think>{reasoning}</think>\n{_text(content)}")


def in_turn(*replies: Reply) -> Script:
    """A script that gives these replies in order, and then keeps giving the last."""
    waiting = iter(replies)
    return lambda _request: next(waiting, replies[-1])


def _text(content: Content) -> str:
    return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)


def _as_events(choice: dict[str, Any]) -> str:
    """The words and each call's arguments come a few characters at a time."""
    message = dict(choice["message"])
    words, tool_calls = message.pop("content") or "", message.pop("tool_calls", [])
    deltas = [message, *({"content": piece} for piece in _pieces(words))]
    for index, call in enumerate(tool_calls):
        start = call | {"function": {"name": call["function"]["name"]}}
        rest = ({"function": {"arguments": piece}} for piece in _pieces(call["function"]["arguments"]))
        deltas += [{"tool_calls": [{"index": index, **part}]} for part in (start, *rest)]
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": choice["finish_reason"]}]
    return "".join(f"data: {json.dumps({'choices': [each]})}\n\n" for each in choices) + "data: [DONE]\n\n"


def _pieces(text: str) -> list[str]:
    return [text[start : start + 8] for start in range(0, len(text), 8)]


class ScriptedModel:
    """Until it is given a script it answers 500, as it does when the script raises."""

    def __init__(self, script: Script = lambda _request: server_error()) -> None:
        self.script = script
        self.requests: list[Request] = []
        self.stopping = threading.Event()

    def __enter__(self) -> Self:
        self.stopping.clear()
        self._server = _Server(self)
        self.base_url = f"http://{HOST}:{self._server.port}/v1"
        return self

    def __exit__(self, *_exception: object) -> None:
        self.stopping.set()
        self._server.stop()


class _Server(LoopbackServer):
    def __init__(self, model: ScriptedModel) -> None:
        self.model = model
        super().__init__(0, _Handler)


class _Handler(QuietHandler):
    server: _Server
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path != "/v1/chat/completions":
            self._send(server_error(404))
            return
        request = Request(json.loads(body), {name.lower(): value for name, value in self.headers.items()})
        self.server.model.requests.append(request)
        try:
            reply = self.server.model.script(request)
        except Exception:
            self._send(server_error())
            raise
        if isinstance(reply, Stall):
            self._stall(reply)
            request.hung_up.set()
            return
        response = reply if isinstance(reply, Response) else completion(reply)
        if request.body.get("stream") and isinstance(response.body, dict) and "choices" in response.body:
            response = Response(200, _as_events(response.body["choices"][0]), {"Content-Type": "text/event-stream"})
        self._send(response)

    def _send(self, response: Response) -> None:
        body = _text(response.body).encode()
        with suppress(ConnectionError):
            self._begin(response.status, {"Content-Length": str(len(body)), **response.headers})
            self.wfile.write(body)

    def _begin(self, status: int, headers: Mapping[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _stall(self, stall: Stall) -> None:
        self.connection.settimeout(0.02)
        with suppress(OSError):
            if stall.dripping:
                self._begin(200, {})
            while not self.server.model.stopping.is_set():
                if stall.dripping:
                    self.wfile.write(b"\n")
                with suppress(TimeoutError):
                    if not self.connection.recv(1):
                        return
