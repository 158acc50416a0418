"""A server on loopback that starts and stops in about a millisecond."""

import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

HOST = "127.0.0.1"


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


class LoopbackServer(ThreadingTCPServer):
    """Serves from when it is made until `stop`. Port 0 takes any that is free."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port: int, handler: type[QuietHandler]) -> None:
        super().__init__((HOST, port), handler)
        self.port: int = self.server_address[1]
        self._stopping = False
        self._thread = threading.Thread(target=self._serve, name="stand-in", daemon=True)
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
