"""While Redis or PostgreSQL is down, every thread and every tick fails, and each would log a long traceback."""

import logging
import time

from celery.beat import SchedulingError
from django.db import OperationalError as DatabaseError
from kombu.exceptions import OperationalError as BrokerError
from redis import RedisError

QUIET_SECONDS = 60
# PostgreSQL's codes for a lost connection and for a server that is stopping or starting.
CONNECTION_STATES = ("08", "57P")


class Outage(logging.Filter):
    """Turns them into one line a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, SchedulingError):
            error = error.__context__
        if not (line := _line_for(error)):
            return True
        if time.monotonic() < self._quiet_until.get(line, 0):
            return False
        self._quiet_until[line] = time.monotonic() + QUIET_SECONDS
        record.msg, record.args, record.exc_info = line, (str(error),), None
        return True


def _line_for(error: BaseException | None) -> str | None:
    if isinstance(error, BrokerError | RedisError):
        return "Redis does not answer, so work waits in the database: %s"
    if isinstance(error, DatabaseError):
        # With no code, the server was never reached. SQLite's errors have no such attribute.
        state = getattr(error.__cause__, "sqlstate", "")
        if state is None or state.startswith(CONNECTION_STATES):
            return "PostgreSQL does not answer, so work waits until it does: %s"
    return None
