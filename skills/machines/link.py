"""What the server and an office machine keep in Redis. Every expiry is Redis's own, so their clocks need not agree.

A Celery message carries only a job's key. The job itself is an *offer*, and whoever deletes the offer decides its fate:
the machine by taking it, or the server by withdrawing it. A message that comes late, or twice, finds nothing.
"""

import socket
from functools import cache
from typing import Any

from celery import Celery
from django.conf import settings
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from skills.machines.naming import key

HEARTBEAT_SECONDS = 2
PRESENCE_SECONDS = 10
PICKUP_SECONDS = 10
QUICK_SECONDS = 2
# For a job's files, either way.
TRANSFER_SECONDS = 120
REMEMBER_SECONDS = 24 * 3600
# An office router drops a connection without a word, and the system would take two hours to notice.
KEEPALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}

RUN_TASK = "machine.run"
REPORT_TASK = "skills.take_reports"
NAMES = "qinghai:machines"


def queue(machine: str) -> str:
    return f"machine.{key(machine)}"


def machine_key(machine: str, what: str) -> str:
    return f"qinghai:machine:{key(machine)}:{what}"


def job_key(job: str, what: str) -> str:
    return f"qinghai:job:{job}:{what}"


def offer_key(job: str, worker: str) -> str:
    """An offer is made to one process, so a worker that has been restarted takes none of its forerunner's."""
    return job_key(job, f"offer:{worker}")


def worker_on(machine: str) -> str:
    """The id of the process that serves the machine, or "" if it is offline."""
    worker = redis().get(machine_key(machine, "worker")) if settings.REDIS_URL else None
    return str(worker.decode()) if worker else ""


def redis(patience: float = QUICK_SECONDS) -> Any:
    return _client(settings.REDIS_URL, patience)


def celery() -> Celery:
    return _app(settings.REDIS_URL)


@cache
def _client(url: str, patience: float) -> Redis:
    # The one retry is for a connection that went stale while idle.
    return Redis.from_url(
        url, socket_connect_timeout=QUICK_SECONDS, socket_timeout=patience, retry=Retry(NoBackoff(), 1)
    )


@cache
def _app(url: str) -> Celery:
    """Apart from the server's app, so that an office machine loads none of the tasks that need the database."""
    keepalive = {getattr(socket, name): value for name, value in KEEPALIVE.items() if hasattr(socket, name)}
    app = Celery("machine", broker=url, set_as_current=False, fixups=[])
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry_policy={"max_retries": 1},
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={
            "max_retries": 0,
            "socket_connect_timeout": QUICK_SECONDS,
            "socket_timeout": QUICK_SECONDS,
            "socket_keepalive": True,
            "socket_keepalive_options": keepalive,
        },
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=0,
    )
    return app
