"""Letting urgent work have the processor.

Python runs one thread at a time, so beside busy ones each of an emergency's many queries would wait its turn again.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.db import connection
from psycopg.pq import TransactionStatus

from qinghai.queued_sqlite3.turns import giving_way

# Urgent work that takes longer is waiting for a model or a network, and gains nothing from others standing still.
RIGHT_OF_WAY_SECONDS = 0.5
# It is several rows in a row, so the way is kept clear for the next.
LINGER_SECONDS = 0.03

_clear_until: dict[int, float] = {}


@contextmanager
def right_of_way() -> Iterator[None]:
    thread = threading.get_ident()
    _clear_until[thread] = limit = time.monotonic() + RIGHT_OF_WAY_SECONDS
    try:
        yield
    finally:
        _clear_until[thread] = min(limit, time.monotonic() + LINGER_SECONDS)


def standing_aside() -> AbstractContextManager[Any]:
    """For work that nobody is waiting for. On SQLite it is enough to give way at the write lock."""
    return giving_way() if connection.vendor == "sqlite" else connection.execute_wrapper(_after_urgent_work)


def _after_urgent_work(execute: Callable[..., Any], *query: Any) -> Any:
    # In a transaction it may hold a lock that the urgent work needs.
    if connection.connection.info.transaction_status == TransactionStatus.IDLE:
        patience = time.monotonic() + 2 * RIGHT_OF_WAY_SECONDS
        while time.monotonic() < min(patience, max(_clear_until.copy().values(), default=0)):
            time.sleep(LINGER_SECONDS)
    return execute(*query)
