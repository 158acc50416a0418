"""Celery tasks are nudges. They carry no data, so one that is lost or repeated changes nothing."""

import logging
import threading
import time

from concerns.scan import scan as scan_items
from console.health import beat
from qinghai.celery import app
from qinghai.pipeline import STAGES, due_stages

log = logging.getLogger(__name__)

# A long run hands on what it has done this often, so that the next stage works beside it.
HAND_ON_SECONDS = 1
SLOTS = {name: threading.BoundedSemaphore(stage.threads) for name, stage in STAGES.items()}
STOPPING = threading.Event()
WORKER_THREADS = sum(stage.threads for stage in STAGES.values()) + 3


@app.task(name="qinghai.scan")
def scan() -> None:
    scan_items()
    beat("scan")


@app.task(name="qinghai.sweep")
def sweep(scheduled: bool = False) -> None:
    if scheduled:
        beat("scheduler")
    for name in due_stages():
        work.delay(name)


@app.task(name="qinghai.work")
def work(name: str) -> None:
    if not SLOTS[name].acquire(blocking=False):
        return
    try:
        stop_at = time.monotonic() + HAND_ON_SECONDS
        did_work = False
        while time.monotonic() < stop_at and not STOPPING.is_set() and _step(name):
            did_work = True
    finally:
        SLOTS[name].release()
    if did_work:
        sweep()


def finish_work() -> None:
    """Take no more rows, and wait for those in hand."""
    STOPPING.set()
    for name, stage in STAGES.items():
        for _ in range(stage.threads):
            SLOTS[name].acquire()


def _step(name: str) -> bool:
    try:
        return STAGES[name].step()
    except Exception:
        # The row falls due again when its lease ends, and the next sweep goes on with the rows behind it.
        log.exception("A row of the %s stage failed", name)
        return False
