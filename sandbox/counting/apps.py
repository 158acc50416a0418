import os
import time
from collections.abc import Callable
from threading import Thread
from typing import Any, NoReturn

from django.apps import AppConfig
from django.conf import settings
from django.db.backends.signals import connection_created

PREFIX = "statements."
_statements: list[None] = []


class Counting(AppConfig):
    name = "sandbox.counting"

    def ready(self) -> None:
        connection_created.connect(_watch)
        Thread(target=_publish, daemon=True).start()


def counted() -> int:
    """By all the processes of this data folder, up to a moment ago."""
    return sum(int(file.read_text()) for file in settings.QINGHAI_HOME.glob(f"{PREFIX}*"))


def _watch(connection: Any, **signal: object) -> None:
    if _count not in connection.execute_wrappers:
        connection.execute_wrappers.append(_count)


def _count(execute: Callable[..., Any], *statement: Any) -> Any:
    _statements.append(None)
    return execute(*statement)


def _publish() -> NoReturn:
    draft = settings.QINGHAI_HOME / f"counting.{os.getpid()}"
    while True:
        draft.write_text(str(len(_statements)))
        draft.replace(draft.with_name(f"{PREFIX}{os.getpid()}"))
        time.sleep(0.1)
