import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base, features

from stages.queued_sqlite3.turns import Turns

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")

_turns: dict[str, Turns] = {}


class DatabaseFeatures(features.DatabaseFeatures):
    # SQLite's limit since 3.32. Django assumes the older 999, and would split a batch's insert into many.
    max_query_params = 32_766 if sqlite3.sqlite_version_info >= (3, 32) else 999


class DatabaseWrapper(base.DatabaseWrapper):
    """A turn lasts as long as SQLite's own lock: one transaction, or one write outside any."""

    features_class = DatabaseFeatures

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn: Turns | None = None
        self._deadline: float | None = None
        self.execute_wrappers.append(self._in_turn)

    @contextmanager
    def giving_up_after(self, seconds: float) -> Iterator[None]:
        self._deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = None
            self._tell_sqlite_to_wait()

    def _patience(self) -> float:
        usual: float = self.settings_dict["OPTIONS"]["timeout"]
        return usual if self._deadline is None else max(0, self._deadline - time.monotonic())

    def _tell_sqlite_to_wait(self) -> None:
        """That wait is for other processes."""
        if self.connection:
            self.connection.execute(f"PRAGMA busy_timeout = {round(self._patience() * 1000)}")

    def _in_turn(self, execute: Callable[..., Any], sql: str, *args: Any) -> Any:
        if self._turn or not sql.startswith(WRITES):
            return execute(sql, *args)
        turns = _turns.setdefault(str(self.settings_dict["NAME"]), Turns())
        if not turns.take(self._patience()):
            raise OperationalError("database is locked")
        self._turn = turns
        try:
            if self._deadline is not None:
                self._tell_sqlite_to_wait()
            return execute(sql, *args)
        finally:
            if not self.connection.in_transaction:
                self._end_turn()

    def _end_turn(self) -> None:
        if self._turn:
            self._turn.give_back()
            self._turn = None

    def commit(self) -> None:
        super().commit()
        self._end_turn()

    def rollback(self) -> None:
        super().rollback()
        self._end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()
