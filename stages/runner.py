"""Working off the stages on a worker's threads."""

import logging
import threading
import time
from contextlib import nullcontext
from functools import cache

from django.utils import timezone

from stages import registry
from stages.queued_sqlite3.turns import giving_way
from stages.stage import Stage

log = logging.getLogger(__name__)

# A long run hands on what it has done this often, so that the next stage works beside it.
HAND_ON_SECONDS = 1
STOPPING = threading.Event()


class Desk:
    """A stage's places in this process."""

    def __init__(self, stage: Stage) -> None:
        self.slots = threading.BoundedSemaphore(stage.threads)
        # A call that finds every slot taken is answered by the thread that leaves one.
        self.called = threading.Event()


@cache
def desks() -> dict[str, Desk]:
    return {name: Desk(stage) for name, stage in registry.stages().items()}


def threads_needed() -> int:
    """With some to spare for the sweep, the scan and the audit."""
    return sum(registry.stages()[name].threads for name in desks()) + 3


def work(name: str | None) -> None:
    while name and _run(name) and not STOPPING.is_set():
        name = hand_out()


def finish_work() -> None:
    """Take no more rows, and wait for those in hand."""
    STOPPING.set()
    for name, stage in registry.stages().items():
        for _ in range(stage.threads):
            desks()[name].slots.acquire()


def hand_out() -> str | None:
    """Call a thread to each stage that is due. An urgent one is returned instead, to save it a trip by the broker."""
    due = registry.due_stages()
    kept = next((name for name in due if registry.stages()[name].is_urgent), None)
    for name in due:
        if name != kept:
            registry.call(name)
    return kept


def _run(name: str) -> bool:
    """Work on a stage for a while. True if something may be due because of it, or in spite of it."""
    desk = desks()[name]
    desk.called.set()
    if not desk.slots.acquire(blocking=False):
        return False
    try:
        desk.called.clear()
        stop_at = time.monotonic() + HAND_ON_SECONDS
        did_work = False
        while time.monotonic() < stop_at and not STOPPING.is_set() and _step(name):
            did_work = True
    finally:
        desk.slots.release()
    return did_work or desk.called.is_set()


def _step(name: str) -> bool:
    """Whether to go on. A row that fails has been put off, and must not hold up those behind it."""
    stage, rows = registry.stages()[name], []
    try:
        with nullcontext() if stage.is_urgent else giving_way():
            if rows := stage.claim():
                stage.attend_to(rows)
        if not rows:
            return _wait_for_room(stage)
    except Exception:
        log.exception("A row of the %s stage failed", name)
    return bool(rows)


def _wait_for_room(stage: Stage) -> bool:
    """Leaving this to the next sweep would waste seconds of every minute's allowance."""
    if not (stage.allowance and stage.has_work()):
        return False
    if opens := stage.allowance.opens_at():
        STOPPING.wait(min((opens - timezone.now()).total_seconds(), HAND_ON_SECONDS))
    return True
