"""Whether a listener is connected. Failing to record that, as while the database is down, must not end it."""

import logging
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

OnStatus = Callable[[bool, str], None]


class Status:
    def __init__(self, on_status: OnStatus, heartbeat: float) -> None:
        self._on_status = on_status
        self._heartbeat = heartbeat
        self.connected = False
        self.detail = ""
        self.since = self._told_at = time.monotonic()

    def report(self, connected: bool, detail: str) -> None:
        if (connected, detail) == (self.connected, self.detail):
            self.repeat()
            return
        self.connected, self.detail, self.since = connected, detail, time.monotonic()
        self._tell()

    def repeat(self) -> None:
        if time.monotonic() - self._told_at >= self._heartbeat:
            self._tell()

    def _tell(self) -> None:
        self._told_at = time.monotonic()
        try:
            self._on_status(self.connected, self.detail)
        except Exception:
            log.exception("Could not record the listener's status")
