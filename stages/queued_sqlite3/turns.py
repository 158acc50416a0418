"""Which of this process's threads writes next.

SQLite keeps no queue: a writer that finds the lock taken sleeps and tries again, so beside busy workers a button press
can miss its turn for seconds.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Background work lets others pass that come up to this much later. It is never shut out for longer.
COURTESY_SECONDS = 0.5
# Urgent work is several writes in a row, so the lock is kept free for its next one.
LINGER_SECONDS = 0.01

_courtesy: ContextVar[float] = ContextVar("courtesy", default=0)


@contextmanager
def giving_way() -> Iterator[None]:
    """For work that nobody is waiting for."""
    token = _courtesy.set(COURTESY_SECONDS)
    try:
        yield
    finally:
        _courtesy.reset(token)


class Turns:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._is_taken = False
        self._kept_until = 0.0
        self._places: dict[threading.Event, float] = {}

    def take(self, timeout: float) -> bool:
        place = time.monotonic() + _courtesy.get()
        while self._queue(place, timeout):
            if (pause := min(place, self._kept_until) - time.monotonic()) <= 0:
                return True
            self._call_next()
            time.sleep(pause)
        return False

    def give_back(self) -> None:
        if not _courtesy.get():
            self._kept_until = time.monotonic() + LINGER_SECONDS
        self._call_next()

    def _queue(self, place: float, timeout: float) -> bool:
        with self._guard:
            if not self._is_taken:
                self._is_taken = True
                return True
            called = threading.Event()
            self._places[called] = place
        called.wait(timeout)
        with self._guard:
            self._places.pop(called, None)
            return called.is_set()

    def _call_next(self) -> None:
        with self._guard:
            self._is_taken = bool(self._places)
            if self._places:
                first = min(self._places, key=self._places.__getitem__)
                del self._places[first]
                first.set()
