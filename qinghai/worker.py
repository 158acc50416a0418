"""Celery's worker, run on threads and made to outlast an outage of Redis or the database."""

import logging
import threading
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, NoReturn

from celery.signals import task_postrun, task_prerun
from celery.worker.consumer import Consumer
from django.db import close_old_connections

from concerns.tasks import scan
from connectors import llm
from operations import audit
from operations.checkup import has_feishu
from qinghai.celery import app
from stages import leases, runner
from stages.tasks import sweep

log = logging.getLogger(__name__)

RECONNECT_SECONDS = 2
AUDIT_CHECK_SECONDS = 5 * 60


class EagerConsumer(Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Celery would back off to half a minute between tries, and so be that late when Redis is back."""
        conn.ensure_connection(_log_outage, interval_start=1, interval_step=1, interval_max=RECONNECT_SECONDS)
        return super().ensure_connected(conn)


def prepare_worker() -> Callable[[], object]:
    """Returns what runs the worker, for as long as the process lives."""
    # These take seconds to import, which the first card should not have to wait for.
    if has_feishu():
        import_module("lark_oapi")
    if llm.is_configured():
        import_module("connectors.llm.transport")
    task_prerun.connect(_refresh_connections)
    task_postrun.connect(_refresh_connections)
    controller = app.WorkController(
        pool_cls="threads",
        consumer_cls=EagerConsumer,
        concurrency=runner.threads_needed(),
        ready_callback=_catch_up,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    # These need neither the broker nor the scheduler.
    for seconds, chore in [(leases.RENEW_SECONDS, leases.renew), (AUDIT_CHECK_SECONDS, audit.review_if_overdue)]:
        threading.Thread(target=_every, args=(seconds, chore), name=chore.__name__, daemon=True).start()
    return controller.start


def _every(seconds: float, chore: Callable[[], None]) -> NoReturn:
    while True:
        time.sleep(seconds)
        try:
            close_old_connections()
            chore()
        except Exception:
            log.exception("The worker's %s failed", chore.__name__)


def _log_outage(error: Exception, seconds: float) -> None:
    log.warning("Redis does not answer", exc_info=error)


def _catch_up(consumer: object) -> None:
    """The schedule counts from start-up, so a server that restarts often would otherwise never scan."""
    scan.delay()
    sweep.delay()


def _refresh_connections(**signal: object) -> None:
    close_old_connections()
