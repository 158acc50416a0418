"""Celery tasks are nudges. They carry no data, so one that is lost or repeated changes nothing."""

import logging
import threading
import time
from contextlib import AbstractContextManager
from typing import Any

from django.utils import timezone

from concerns.scan import scan as scan_items
from console.health import beat
from qinghai.celery import app
from qinghai.pipeline import STAGES, Stage, due_stages
from qinghai.priority import right_of_way, standing_aside

log = logging.getLogger(__name__)

# A long run hands on what it has done this often, so that the next stage works beside it.
HAND_ON_SECONDS = 1
SLOTS = {name: threading.BoundedSemaphore(stage.threads) for name, stage in STAGES.items()}
# Set when a stage is called on. A call that finds every slot taken is answered by the thread that leaves one.
CALLED = {name: threading.Event() for name in STAGES}
STOPPING = threading.Event()
WORKER_THREADS = sum(stage.threads for stage in STAGES.values()) + 3


@app.task(name="qinghai.scan")
def scan() -> None:
    with standing_aside():
        scan_items()
    beat("scan")


@app.task(name="qinghai.sweep")
def sweep(scheduled: bool = False) -> None:
    if scheduled:
        beat("scheduler")
    with right_of_way():
        name = _hand_out()
    work(name)


@app.task(name="qinghai.work")
def work(name: str | None) -> None:
    while name and _run(name) and not STOPPING.is_set():
        with _priority_of(STAGES[name]):
            name = _hand_out()


def finish_work() -> None:
    """Take no more rows, and wait for those in hand."""
    STOPPING.set()
    for name, stage in STAGES.items():
        for _ in range(stage.threads):
            SLOTS[name].acquire()


def _hand_out() -> str | None:
    """Call a thread to each stage that is due. An urgent one is returned instead, to save it a trip by the broker."""
    due = due_stages()
    kept = next((name for name in due if STAGES[name].is_urgent), None)
    for name in due:
        if name != kept:
            work.delay(name)
    return kept


def _run(name: str) -> bool:
    """Work on a stage for a while. True if something may be due because of it, or in spite of it."""
    CALLED[name].set()
    if not SLOTS[name].acquire(blocking=False):
        return False
    try:
        CALLED[name].clear()
        stop_at = time.monotonic() + HAND_ON_SECONDS
        did_work = False
        while time.monotonic() < stop_at and not STOPPING.is_set() and _step(name):
            did_work = True
    finally:
        SLOTS[name].release()
    return did_work or CALLED[name].is_set()


def _step(name: str) -> bool:
    """Whether to go on. A row that fails has been put off, and must not hold up those behind it."""
    stage, row = STAGES[name], None
    try:
        with _priority_of(stage):
            if row := stage.claim():
                stage.attend_to(row)
        if not row:
            return _wait_for_room(stage)
    except Exception:
        log.exception("A row of the %s stage failed", name)
    return row is not None


def _priority_of(stage: Stage) -> AbstractContextManager[Any]:
    return right_of_way() if stage.is_urgent else standing_aside()


def _wait_for_room(stage: Stage) -> bool:
    """Leaving this to the next sweep would waste seconds of every minute's allowance."""
    if not (stage.allowance and stage.has_work()):
        return False
    if opens := stage.allowance.opens_at():
        STOPPING.wait(min((opens - timezone.now()).total_seconds(), HAND_ON_SECONDS))
    return True
