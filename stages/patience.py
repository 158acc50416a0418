"""For a caller who must answer within seconds, and would rather fail than wait for a lock."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DEFAULT_DB_ALIAS, Error, connections

from stages.queued_sqlite3.base import DatabaseWrapper as QueuedSQLite


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """A write that cannot have its lock by then raises OperationalError."""
    connection = connections[DEFAULT_DB_ALIAS]
    if isinstance(connection, QueuedSQLite):
        with connection.giving_up_after(seconds):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('lock_timeout', %s, false)", [str(round(seconds * 1000))])
    try:
        yield
    finally:
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("RESET lock_timeout")
