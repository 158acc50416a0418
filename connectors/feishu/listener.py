"""Keeps a long connection to Feishu open, and hands its events to the calling process.

The SDK's client cannot be stopped, and its own reconnecting can hang or give up without a sign. So it runs in a
child process that never reconnects: whatever goes wrong, that process is replaced.
"""

import json
import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any, cast

from django.utils.translation import gettext_noop as _

from connectors.errors import TryLater
from connectors.feishu.app import configured_app
from connectors.status import OnStatus, Status

log = logging.getLogger(__name__)

OnEvent = Callable[[dict[str, Any]], dict[str, Any] | None]

SCRIPT = Path(__file__).with_name("connection.py")
# As that script words them. It loads no Django, so they are listed here for the catalogue.
REFUSED = _("Feishu refused the connection")
OTHER_LOSSES = (_("Could not connect to Feishu"), _("The connection was closed"))
POLL_SECONDS = 0.1
# The SDK is ten thousand modules, which a cold and busy machine loads slowly.
IMPORT_SECONDS = 120
# Events come one at a time. The spare threads keep one stuck handler from blocking those after it.
HANDLER_THREADS = 4


def listen(
    on_event: OnEvent,
    on_status: OnStatus,
    stop: threading.Event,
    *,
    answer_within: float = 2.5,
    frozen_after: float = 30,
    heartbeat: float = 20,
    first_retry: float = 1,
    longest_retry: float = 60,
) -> None:
    """Blocks until `stop` is set. Timings are in seconds, and `frozen_after` must exceed `answer_within`.

    `on_event` runs on a worker thread, and what it returns answers a card press. If it raises or overruns
    `answer_within`, Feishu is told that the event failed, and sends it again unless it was a press.
    `on_status` runs on this thread at each change, and every `heartbeat` in between.
    """
    status = Status(on_status, heartbeat)
    status.report(False, "Connecting")
    handlers = ThreadPoolExecutor(HANDLER_THREADS, "feishu-event")
    delay = first_retry
    try:
        while not stop.is_set():
            try:
                with closing(Child(on_event, handlers, answer_within)) as child:
                    reason = _watch(child, status, stop, frozen_after)
            except (TryLater, OSError) as error:
                reason = f"The listener could not start: {error}"
            if stop.is_set():
                break
            # A connection that is dropped as soon as it is made does not earn a quick retry.
            if status.connected and time.monotonic() - status.since >= longest_retry:
                delay = first_retry
            log.warning("%s; trying again in %g s", reason, delay)
            retry_at = time.monotonic() + delay
            status.report(False, reason)
            while time.monotonic() < retry_at and not stop.wait(POLL_SECONDS):
                status.repeat()
            delay = min(delay * 2, longest_retry)
    finally:
        handlers.shutdown(wait=False, cancel_futures=True)
        status.report(False, "Stopped")


class Child:
    """One run of connection.py."""

    def __init__(self, on_event: OnEvent, handlers: Executor, answer_within: float) -> None:
        settings = asdict(configured_app()) | {"answer_within": answer_within}
        self._on_event = on_event
        self._handlers = handlers
        self.started_at = time.monotonic()
        self.heard_at: float | None = None
        self.connected = False
        self.lost = ""
        # -P keeps this folder's modules from shadowing the SDK's imports.
        self._process = subprocess.Popen([sys.executable, "-P", SCRIPT], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._answers = cast(IO[bytes], self._process.stdin)
        self._reports = cast(IO[bytes], self._process.stdout)
        self._write(json.dumps(settings))
        self._reader = threading.Thread(target=self._read, name="feishu-listener", daemon=True)
        self._reader.start()

    def close(self) -> None:
        self._process.kill()
        # On Windows a virtualenv's python.exe is only a launcher; the closed pipe ends the interpreter behind it.
        with suppress(OSError):
            self._answers.close()
        self._process.wait()
        self._reader.join()
        self._reports.close()

    def _read(self) -> None:
        for line in self._reports:
            try:
                report = json.loads(line)
            except ValueError:
                # Cut short by the child's death, or printed by the interpreter as it started.
                continue
            self.heard_at = time.monotonic()
            match report:
                case {"beat": connected}:
                    self.connected = connected
                case {"event": envelope, "number": number}:
                    self._handlers.submit(self._handle, number, envelope)
                case {"lost": reason}:
                    self.lost = reason
        self.lost = self.lost or f"The listener's process ended with status {self._process.wait()}"

    def _handle(self, number: int, envelope: dict[str, Any]) -> None:
        try:
            answer = json.dumps({"number": number, "response": self._on_event(envelope)})
        except Exception:
            log.exception("Could not handle a Feishu event")
            answer = json.dumps({"number": number})
        self._write(answer)

    def _write(self, line: str) -> None:
        # If the child is gone, the reader notices, and the event goes unacknowledged.
        with suppress(OSError, ValueError):
            self._answers.write(line.encode() + b"\n")
            self._answers.flush()


def _watch(child: Child, status: Status, stop: threading.Event, frozen_after: float) -> str:
    """Waits until the child is of no more use, and says why."""
    while not stop.wait(POLL_SECONDS):
        if child.lost:
            return child.lost
        if child.heard_at is None:
            if time.monotonic() - child.started_at > IMPORT_SECONDS:
                return _("The listener's process did not start in time")
        elif time.monotonic() - child.heard_at > frozen_after:
            return _("The connection froze") if child.connected else _("Feishu did not answer the request to connect")
        if child.connected:
            status.report(True, "Connected")
        else:
            status.repeat()
    return "Stopped"
