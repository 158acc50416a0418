"""An office machine's half of a job: take the offer, run it, and reply. It uses no database."""

import logging
import queue
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.utils import translation
from django.utils.translation import gettext as _
from pydantic import ValidationError
from redis import RedisError

from skills.catalog.skill import BrokenSkill
from skills.kit import SkillError
from skills.machines import link, packing
from skills.machines.presence import NameTaken, Presence
from skills.machines.wire import Order, Reply
from skills.running import process
from skills.running.job import Outcome
from skills.sealing import WrongKey

log = logging.getLogger(__name__)

THREADS = 4
REPLY_TRIES = 10
LEAVING_SECONDS = 8


class Worker:
    def __init__(self, name: str) -> None:
        self.presence = Presence(name)
        self._is_leaving = threading.Event()
        self._slots = threading.Semaphore(THREADS)
        # A Redis that restarts from its files may bring back an offer that was taken.
        self._taken: deque[str] = deque(maxlen=1000)

    def serve(self, announce: Callable[[], None]) -> None:
        """Until interrupted. Raises NameTaken, or a RedisError if Redis does not answer at the start."""
        self._join()
        try:
            ended: queue.SimpleQueue[None] = queue.SimpleQueue()
            for part in (lambda: self._consume(announce), self.presence.keep_reporting):
                threading.Thread(target=_run, args=(part, ended), daemon=True).start()
            while ended.empty():
                time.sleep(link.HEARTBEAT_SECONDS)
                try:
                    self.presence.beat()
                except RedisError:
                    log.warning("The heartbeat could not be sent", exc_info=True)
        finally:
            self._leave()

    def take(self, key: str) -> None:
        with self._slots:
            if self._is_leaving.is_set() or key in self._taken:
                return
            place = link.offer_key(key, self.presence.worker)
            written, _deleted = link.redis(link.TRANSFER_SECONDS).pipeline().get(place).delete(place).execute()
            if written:
                self._taken.append(key)
                self._reply(key, self._outcome_of(key, written))
                # The skill may have changed, or have written into its own folder.
                self.presence.should_report.set()

    def _join(self) -> None:
        # After a crash, the name stays with the dead worker until its presence expires.
        deadline = time.monotonic() + link.PRESENCE_SECONDS + 1
        while time.monotonic() < deadline:
            with suppress(NameTaken):
                return self.presence.beat()
            time.sleep(0.2)
        return self.presence.beat()

    def _consume(self, announce: Callable[[], None]) -> None:
        app = link.celery()
        # The pool's threads look their task up in the default app.
        app.set_default()

        @app.task(name=link.RUN_TASK, shared=False)
        def run(key: str) -> None:
            self.take(key)

        app.WorkController(
            queues=[link.queue(self.presence.name)],
            pool_cls="threads",
            concurrency=THREADS,
            ready_callback=lambda consumer: announce(),
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()

    def _leave(self) -> None:
        self._is_leaving.set()
        deadline = time.monotonic() + LEAVING_SECONDS
        for _slot in range(THREADS):
            self._slots.acquire(timeout=max(0, deadline - time.monotonic()))
        self.presence.leave()

    def _outcome_of(self, key: str, written: bytes) -> Outcome:
        try:
            order = Order.model_validate_json(self.presence.addressee.open(written))
        except (ValidationError, WrongKey):
            return Outcome("failed", _("That machine cannot read the job. Update it to the server's version."))
        with (
            translation.override(order.person["language"]),
            tempfile.TemporaryDirectory(prefix="qinghai-skill-", ignore_cleanup_errors=True) as scratch,
        ):
            try:
                job = packing.unpack(order, Path(scratch))
            except (SkillError, BrokenSkill) as error:
                return Outcome("failed", str(error))
            except (OSError, ValueError) as error:
                return process.could_not_start(error)
            log.info("Running %s for %s", job.function, job.person["person_id"])
            outcome = process.execute(job, lambda: self._should_stop(key))
            if outcome.status == "stopped" and self._is_leaving.is_set():
                return Outcome(
                    "unknown", _("That machine's worker was shut down. The job may have done part of its work.")
                )
            return outcome

    def _should_stop(self, key: str) -> bool:
        with suppress(RedisError):
            if link.redis().exists(link.job_key(key, "stop")):
                return True
        return self._is_leaving.is_set()

    def _reply(self, key: str, outcome: Outcome) -> None:
        reply = Reply(outcome=outcome).model_dump_json()
        for _try in range(REPLY_TRIES):
            with suppress(RedisError):
                link.redis(link.TRANSFER_SECONDS).set(link.job_key(key, "reply"), reply, ex=link.TRANSFER_SECONDS)
                return
            time.sleep(1)
        log.error("Job %s ended as %s, but the server could not be told.", key, outcome.status)


def _run(part: Callable[[], None], ended: queue.SimpleQueue[None]) -> None:
    try:
        part()
    except Exception:
        log.exception("The worker failed")
    finally:
        ended.put(None)
