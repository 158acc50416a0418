"""An office machine's heartbeat, and keeping its report fresh."""

import logging
import threading
from contextlib import suppress

from kombu.exceptions import OperationalError
from redis import RedisError

from skills import sealing
from skills.catalog.skill import Problem
from skills.machines import link, reports

log = logging.getLogger(__name__)

SURVEY_SECONDS = 30
SERVER_QUEUE = "celery"

# Keys: the worker, the report. Gives -1 if the name is another worker's, and otherwise whether the report is there.
BEAT = """
local holder = redis.call('get', KEYS[1])
if holder and holder ~= ARGV[1] then return -1 end
redis.call('set', KEYS[1], ARGV[1], 'ex', ARGV[2])
return redis.call('expire', KEYS[2], ARGV[2])
"""
LEAVE = "if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('del', KEYS[1], KEYS[2]) end"


class NameTaken(Exception):
    pass


class Presence:
    def __init__(self, name: str) -> None:
        self.addressee = sealing.Addressee()
        self.name, self.worker = name, self.addressee.address
        self.should_report = threading.Event()
        self._keys = [link.machine_key(name, "worker"), link.machine_key(name, "report")]
        self._reported = ""
        self._problems: list[Problem] = []

    def beat(self) -> None:
        has_report = link.redis().eval(BEAT, 2, *self._keys, self.worker, link.PRESENCE_SECONDS)
        if has_report < 0:
            raise NameTaken(f"Another worker is already serving as machine {self.name}. Stop it, or pick another name.")
        if not has_report:
            self.should_report.set()

    def leave(self) -> None:
        with suppress(RedisError):
            link.redis().eval(LEAVE, 2, *self._keys, self.worker)

    def keep_reporting(self) -> None:
        """On a thread of its own, because reading a large skill must not hold up the heartbeat."""
        while True:
            self.should_report.clear()
            try:
                self._report()
            except (RedisError, OperationalError):
                log.warning("The report could not be sent", exc_info=True)
            self.should_report.wait(SURVEY_SECONDS)

    def _report(self) -> None:
        report, problems = reports.survey(self.name)
        for problem in problems:
            if problem not in self._problems:
                log.warning("%s: %s", problem.path, problem.message)
        self._problems = problems
        written, place = report.model_dump_json(), self._keys[1]
        if written != self._reported or not link.redis().exists(place):
            link.redis(link.TRANSFER_SECONDS).set(place, written, ex=link.PRESENCE_SECONDS)
            link.redis().sadd(link.NAMES, self.name)
            link.celery().send_task(link.REPORT_TASK, queue=SERVER_QUEUE)
            self._reported = written
