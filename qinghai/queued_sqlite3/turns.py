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
COURTESY_SECONDS = 1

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
        self._waiting: dict[threading.Event, float] = {}

    def take(self, timeout: float) -> bool:
        with self._guard:
            if not self._is_taken:
                self._is_taken = True
                return True
            called = threading.Event()
            self._waiting[called] = time.monotonic() + _courtesy.get()
        called.wait(timeout)
        with self._guard:
            self._waiting.pop(called, None)
            return called.is_set()

    def give_back(self) -> None:
        with self._guard:
            self._is_taken = bool(self._waiting)
            if self._waiting:
                first = min(self._waiting, key=self._waiting.__getitem__)
                del self._waiting[first]
                first.set()
