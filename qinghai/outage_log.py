"""While Redis is down, every nudge and every tick of the scheduler fails, and each would log a long traceback."""

import logging
import time

from celery.beat import SchedulingError
from kombu.exceptions import OperationalError
from redis import RedisError

QUIET_SECONDS = 60


class BrokerOutage(logging.Filter):
    """Turns them into one line a minute."""

    quiet_until = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, SchedulingError):
            error = error.__context__
        if not isinstance(error, OperationalError | RedisError):
            return True
        if time.monotonic() < self.quiet_until:
            return False
        self.quiet_until = time.monotonic() + QUIET_SECONDS
        record.msg, record.args = "Redis does not answer, so work waits in the database: %s", (str(error),)
        record.exc_info = None
        return True
