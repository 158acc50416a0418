"""The parts of the server. Each runs on a thread of its own; see qinghai.server."""

import logging
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError, close_old_connections, connection
from django.urls import reverse
from django.utils import timezone
from django_celery_beat.schedulers import DatabaseScheduler
from waitress.server import create_server

from connectors import telegram as telegram_api
from connectors.feishu.listener import listen
from console.views.gitlab import MAX_BODY_BYTES as LARGEST_WEBHOOK
from operations.clock import SETBACK, recover_from_setback
from qinghai import late_presses
from qinghai.celery import app
from qinghai.telegram_intake import receive_telegram_update
from qinghai.worker import prepare_worker
from stages import runner
from stages.heartbeats import beat

log = logging.getLogger(__name__)

WEB_THREADS = 8
LATE_PRESS_SECONDS = 0.5
# Above every view's own limit, so that a body a little too large gets an answer that names the cause.
MAX_BODY_BYTES = LARGEST_WEBHOOK + 2**20


@dataclass(frozen=True)
class Part:
    run: Callable[[], object]
    # Takes no more work, and returns once the work in hand is done.
    finish: Callable[[], object]


def web(listening: socket.socket) -> Part:
    server: Any = create_server(
        get_wsgi_application(),
        sockets=[listening],
        threads=WEB_THREADS,
        max_request_body_size=MAX_BODY_BYTES,
        **settings.WAITRESS_PROXY,
    )
    # Loads every view now, and not in the first request.
    reverse("login")
    return Part(server.run, server.task_dispatcher.shutdown)


def worker() -> Part:
    return Part(prepare_worker(), runner.finish_work)


def scheduler() -> Part:
    return _until_stopped(_keep_time)


def listener() -> Part:
    return _until_stopped(lambda stop: listen(_on_event, partial(_on_status, "listener"), stop))


def presses() -> Part:
    """Goes with the web server and the listener, whose machine may not be a worker's."""
    return _until_stopped(_store_late_presses)


def telegram() -> Part:
    # Nothing waits for a long poll to end: Telegram delivers again whatever we have not confirmed.
    stop = threading.Event()
    return Part(lambda: telegram_api.listen(_on_update, partial(_on_status, "telegram"), stop), stop.set)


def _until_stopped(loop: Callable[[threading.Event], None]) -> Part:
    stop, ended = threading.Event(), threading.Event()

    def run() -> None:
        try:
            loop(stop)
        finally:
            ended.set()

    def finish() -> None:
        stop.set()
        ended.wait()

    return Part(run, finish)


def _keep_time(stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            recover_from_setback()
            schedule, latest = DatabaseScheduler(app=app), timezone.now()
            while not stop.wait(schedule.tick()) and timezone.now() > latest - SETBACK:
                latest = max(latest, timezone.now())
            schedule.close()
        except DatabaseError:
            # It bears an outage by itself, except while it reloads the schedule.
            log.exception("The schedule could not be read")
            connection.close()
            stop.wait(1)


def _store_late_presses(stop: threading.Event) -> None:
    while not stop.wait(LATE_PRESS_SECONDS):
        if late_presses.waiting():
            try:
                close_old_connections()
                late_presses.store_waiting()
            except Exception:
                log.exception("Presses still wait to be stored")


def _on_event(envelope: dict[str, Any]) -> dict[str, Any] | None:
    close_old_connections()
    return late_presses.receive_in_time(envelope)


def _on_update(update: dict[str, Any]) -> None:
    close_old_connections()
    receive_telegram_update(update)


def _on_status(name: str, is_connected: bool, detail: str) -> None:
    close_old_connections()
    beat(name, is_connected, detail)
