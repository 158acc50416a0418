"""The server's half of a job on an office machine: offer it, then wait. See `link` for who may run it."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from django.utils.translation import gettext as _
from kombu.exceptions import OperationalError
from pydantic import ValidationError
from redis import RedisError

from skills import sealing
from skills.catalog.skill import BrokenSkill
from skills.kit import SkillError
from skills.machines import link, packing
from skills.machines.wire import Reply
from skills.running.job import Job, Outcome
from skills.running.process import could_not_start, stopped_unstarted

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.1
# A machine whose presence has gone gets this long to be back, as it will be after a restart of Redis.
GRACE_SECONDS = 3 * link.HEARTBEAT_SECONDS


@dataclass(frozen=True)
class Offer:
    machine: str
    worker: str
    key: str

    def withdraw(self) -> bool:
        """True means that the job has not started, and never will."""
        return bool(link.redis().delete(link.offer_key(self.key, self.worker)))

    def ask_to_stop(self) -> None:
        link.redis().set(link.job_key(self.key, "stop"), 1, ex=link.REMEMBER_SECONDS)


def reach(machine: str) -> str:
    """The id of the machine's worker. A SkillError says why there is none."""
    try:
        if worker := link.worker_on(machine):
            return worker
    except RedisError as error:
        raise _no_redis(machine) from error
    raise SkillError(_("Machine %(name)s is offline. Nothing was run, and nothing will be later.") % {"name": machine})


def execute(machine: str, job: Job, key: str, should_stop: Callable[[], bool]) -> Outcome:
    if should_stop():
        return stopped_unstarted()
    try:
        order = packing.pack(job).model_dump_json().encode()
        offer = Offer(machine, reach(machine), key)
        # It may hold a password.
        is_first = _make(offer, sealing.seal_for(offer.worker, order))
    except sealing.WrongKey:
        return Outcome("failed", _("That machine cannot read the job. Update it to the server's version."))
    except (SkillError, BrokenSkill) as error:
        return Outcome("failed", str(error))
    except (OSError, ValueError) as error:
        return could_not_start(error)
    if not is_first:
        return Outcome("unknown", _("This job was sent once before and may have run, so it was not sent again."))
    try:
        return _wait(offer, job.seconds, should_stop)
    finally:
        # However we came to give up, the job is not to go on with nobody waiting.
        with suppress(RedisError):
            offer.withdraw()
            offer.ask_to_stop()
            link.redis().delete(link.job_key(key, "reply"))


def _make(offer: Offer, order: bytes) -> bool:
    try:
        if not link.redis().set(link.job_key(offer.key, "offered"), 1, nx=True, ex=link.REMEMBER_SECONDS):
            return False
        # It expires by itself in case we die before we can withdraw it.
        place, lifetime = link.offer_key(offer.key, offer.worker), 2 * link.PICKUP_SECONDS
        link.redis(link.TRANSFER_SECONDS).set(place, order, ex=lifetime)
    except RedisError as error:
        raise _no_redis(offer.machine) from error
    # A message that seems to have failed may yet have arrived. Only withdrawing the offer settles that.
    with suppress(OperationalError, RedisError):
        link.celery().send_task(link.RUN_TASK, [offer.key], queue=link.queue(offer.machine))
    return True


def _wait(offer: Offer, seconds: float, should_stop: Callable[[], bool]) -> Outcome:
    start = heard_at = time.monotonic()
    deadline = start + link.PICKUP_SECONDS + seconds + link.TRANSFER_SECONDS
    while (now := time.monotonic()) < deadline:
        is_stopping = should_stop()
        with suppress(RedisError):
            is_there = link.worker_on(offer.machine) == offer.worker
            heard_at = now if is_there else heard_at
            if outcome := _reply_to(offer):
                return outcome
            if (is_stopping or not is_there or now > start + link.PICKUP_SECONDS) and offer.withdraw():
                return stopped_unstarted() if is_stopping else _not_taken(offer)
            if is_stopping:
                offer.ask_to_stop()
        if now > heard_at + GRACE_SECONDS:
            break
        time.sleep(LOOK_SECONDS)
    text = _("I lost touch with machine %(name)s. The job may have run, and I will not repeat it.")
    return Outcome("unknown", text % {"name": offer.machine})


def _reply_to(offer: Offer) -> Outcome | None:
    place = link.job_key(offer.key, "reply")
    if not link.redis().exists(place):
        return None
    try:
        return Reply.model_validate_json(link.redis(link.TRANSFER_SECONDS).get(place)).outcome
    except ValidationError as error:
        log.warning("Machine %s's reply cannot be read: %s", offer.machine, error.errors(include_input=False))
        text = _("I cannot read what machine %(name)s answered. Check that it runs the server's version of Qinghai.")
        return Outcome("unknown", text % {"name": offer.machine})


def _not_taken(offer: Offer) -> Outcome:
    text = _(
        "Machine %(name)s did not take the job in time: it is busy or offline. It did not run, and will not later."
    )
    return Outcome("failed", text % {"name": offer.machine})


def _no_redis(machine: str) -> SkillError:
    text = _("Machine %(name)s cannot be reached, because Redis does not answer. Nothing was run.")
    return SkillError(text % {"name": machine})
