"""Running the parts in one process, which lives only as long as all of them do."""

import gc
import logging
import os
import queue
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from django.core.management import CommandError
from django.db import connections

from qinghai import parts
from qinghai.parts import Part

log = logging.getLogger(__name__)

PARTS = ("web", "worker", "scheduler", "listener", "telegram")
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# Whatever is cut short after this falls due again when its lease ends.
GRACE_SECONDS = 3


def listen_on(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0].rstrip(".")
        raise CommandError(f"Cannot listen on {host} port {port}: {cause}. Choose another with --port.") from None


def address_of(listening: socket.socket) -> str:
    host, port = listening.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


@contextmanager
def until_told_to_stop() -> Iterator[None]:
    """SIGINT or SIGTERM ends the block quietly, during start-up as well as later."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def serve(names: Collection[str], listening: socket.socket | None, announce: Callable[[], None]) -> int:
    """Run the named parts until a stop signal, or until one of them ends. Returns the exit status."""
    builders = {
        "worker": parts.worker,
        "scheduler": parts.scheduler,
        "listener": parts.listener,
        "telegram": parts.telegram,
    }
    # Collecting while the SDKs' thousands of classes are made would double the time that they take to load.
    gc.collect()
    gc.disable()
    running = {name: build() for name, build in builders.items() if name in names}
    if listening:
        running["web"] = parts.web(listening)
    if running.keys() & {"web", "listener"}:
        running["presses"] = parts.presses()
    # A full collection would walk them all again, and stop every thread for a third of a second.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    ended: queue.SimpleQueue[str] = queue.SimpleQueue()
    try:
        for name, part in running.items():
            threading.Thread(target=_run, args=(name, part, ended), name=name, daemon=True).start()
        announce()
        connections.close_all()
        log.critical("The %s part has ended, so Qinghai stops.", _first_of(ended))
        return 1
    except KeyboardInterrupt:
        return 0
    finally:
        _finish(running.values())


def leave(status: int) -> NoReturn:
    """An ordinary exit would wait for the worker's threads, and one of them may be waiting for the model."""
    sys.stdout.flush()
    logging.shutdown()
    os._exit(status)


def _run(name: str, part: Part, ended: queue.SimpleQueue[str]) -> None:
    try:
        part.run()
    except Exception:
        log.exception("The %s part failed", name)
    finally:
        ended.put(name)


def _first_of(ended: queue.SimpleQueue[str]) -> str:
    while True:
        # On Windows, Ctrl-C does not interrupt a wait that has no end.
        with suppress(queue.Empty):
            return ended.get(timeout=0.5)


def _finish(running: Collection[Part]) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    finishing = [threading.Thread(target=part.finish, daemon=True) for part in running]
    for thread in finishing:
        thread.start()
    deadline = time.monotonic() + GRACE_SECONDS
    for thread in finishing:
        thread.join(max(0, deadline - time.monotonic()))
