"""Feishu's end of the long connection: discovery, the socket, events and their acknowledgements."""

import base64
import json
import logging
import queue
import secrets
import socket
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import Server, ServerConnection, serve

from sandbox.feishu import frames
from sandbox.feishu.frames import Frame
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.tenant import APP_ID, APP_SECRET
from sandbox.loopback import HOST

ACK_SECONDS = 3
TOO_MANY_CONNECTIONS = "1000040350"
CLIENT_CONFIG = {"ReconnectCount": -1, "ReconnectInterval": 90, "ReconnectNonce": 25, "PingInterval": 90}

# Clients that vanish are routine here, and the library logs each one with a traceback.
quiet = logging.Logger(__name__, logging.CRITICAL)


@dataclass(frozen=True)
class Ack:
    code: int
    response: dict[str, Any] | None


class LongConnection:
    def __init__(self) -> None:
        self.upgrade_refusals: deque[int] = deque()
        self._ticket = secrets.token_hex(16)
        self._server: Server | None = None
        self._clients: list[ServerConnection] = []
        self._changed = threading.Condition()
        self._awaited: dict[str, queue.SimpleQueue[bytes]] = {}

    @property
    def client_count(self) -> int:
        return len(self._clients)

    def discover(self, body: dict[str, Any]) -> dict[str, Any]:
        if (body.get("AppID"), body.get("AppSecret")) != (APP_ID, APP_SECRET):
            raise Refusal(1000040345, "app_id or app_secret is invalid", status=200)
        # Started on demand, because most tests never listen.
        if self._server is None:
            self._server = serve(self._converse, HOST, 0, process_request=self._admit, logger=quiet)
            threading.Thread(target=self._server.serve_forever, name="feishu-standin-socket", daemon=True).start()
        port = self._server.socket.getsockname()[1]
        url = f"ws://{HOST}:{port}/ws/v2?device_id=1&service_id={frames.SERVICE_ID}&ticket={self._ticket}"
        return {"URL": url, "ClientConfig": CLIENT_CONFIG}

    def wait_until(self, connected: bool, timeout: float) -> None:
        with self._changed:
            if not self._changed.wait_for(lambda: bool(self._clients) == connected, timeout):
                state = "No client connected to" if connected else "A client stayed on"
                raise TimeoutError(f"{state} the Feishu stand-in for {timeout} s")

    def deliver(self, envelope: dict[str, Any]) -> Ack:
        with self._changed:
            if not self._clients:
                raise ConnectionError("No client is connected to the Feishu stand-in, so the event has nowhere to go")
            client = self._clients[-1]
        frame_id = secrets.token_hex(8)
        headers = {"type": "event", "message_id": frame_id, "trace_id": frame_id, "sum": "1", "seq": "0"}
        self._awaited[frame_id] = queue.SimpleQueue()
        try:
            client.send(frames.encode(Frame(frames.DATA, headers, json.dumps(envelope).encode())))
            ack = json.loads(self._awaited[frame_id].get(timeout=ACK_SECONDS))
        except ConnectionClosed:
            raise ConnectionError("The client left the Feishu stand-in before the event was sent") from None
        except queue.Empty:
            raise TimeoutError(f"The client did not acknowledge the event within {ACK_SECONDS} s") from None
        finally:
            del self._awaited[frame_id]
        return Ack(ack["code"], json.loads(base64.b64decode(ack["data"])) if ack.get("data") else None)

    def drop_clients(self) -> None:
        with self._changed:
            for client in self._clients:
                # A closing handshake would wait for a client that may be frozen.
                with suppress(OSError):
                    client.socket.shutdown(socket.SHUT_RDWR)
            self._changed.wait_for(lambda: not self._clients, ACK_SECONDS)

    def stop(self) -> None:
        if self._server is not None:
            self._server.shutdown()
            self._server = None
        self.drop_clients()

    def _admit(self, client: ServerConnection, request: Request) -> Response | None:
        if not request.path.endswith(f"ticket={self._ticket}"):
            status = 403
        elif self.upgrade_refusals:
            status = self.upgrade_refusals.popleft()
        else:
            return None
        response = client.respond(403, "")
        response.headers["handshake-status"] = str(status)
        response.headers["handshake-msg"] = "too many connections" if status == 514 else "forbidden"
        if status == 514:
            response.headers["handshake-autherrcode"] = TOO_MANY_CONNECTIONS
        return response

    def _converse(self, client: ServerConnection) -> None:
        with self._changed:
            self._clients.append(client)
            self._changed.notify_all()
        try:
            with suppress(ConnectionClosed):
                while True:
                    frame = frames.decode(client.recv(decode=False))
                    if frame.method == frames.CONTROL:
                        client.send(frames.encode(Frame(frames.CONTROL, {"type": "pong"})))
                    elif awaited := self._awaited.get(frame.headers["message_id"]):
                        awaited.put(frame.payload)
        finally:
            with self._changed:
                self._clients.remove(client)
                self._changed.notify_all()
