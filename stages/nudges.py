"""Asking the workers to look now. If the broker loses a nudge, the periodic sweep finds the same rows."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from celery import current_app
from django.db import transaction

log = logging.getLogger(__name__)

ORDINARY_QUEUE, URGENT_QUEUE = "celery", "urgent"
BETWEEN_NUDGES_SECONDS = 0.1

_messenger = ThreadPoolExecutor(1, "nudge")
_nudge_is_waiting = threading.Lock()


def nudge() -> None:
    transaction.on_commit(_queue_nudge, robust=True)


def _queue_nudge() -> None:
    """No request waits for the broker, and one nudge that has yet to leave does for any number of rows."""
    if _nudge_is_waiting.acquire(blocking=False):
        _messenger.submit(_send_nudge)


def _send_nudge() -> None:
    _nudge_is_waiting.release()
    try:
        # Nobody knows yet whether the new row is an emergency.
        current_app.send_task("qinghai.sweep", queue=URGENT_QUEUE)
    except Exception:
        log.exception("The workers could not be nudged")
    time.sleep(BETWEEN_NUDGES_SECONDS)
