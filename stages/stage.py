"""A stage is a table with a due time on each row, and a function for a batch of its rows.

A worker claims rows by moving their due time ahead. If the worker dies, they simply fall due again; see stages.leases.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Protocol

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from stages import leases

RETRY = timedelta(minutes=1)
# Each is told of a row whose work has raised an error.
ON_FAILURE: list[Callable[[Model], None]] = []


class Allowance(Protocol):
    def take(self, wanted: int) -> int:
        """Count up to that many rows, and say for how many there was room."""

    def opens_at(self) -> datetime | None:
        """When there will be room again; None if there is now."""


@dataclass(frozen=True)
class Stage:
    rows: Callable[[], QuerySet[Any]]
    handle: Callable[[list[Any]], None]
    due: str = "due_at"
    # The most rows in one call. On SQLite a batch holds up every other writer, so it should take about 50 ms.
    batch: int = 1
    # The most threads it may hold in one worker, so that a slow model or a slow Feishu cannot take them all.
    threads: int = 1
    # Someone is waiting for it. It has a Celery queue of its own, and is passed from stage to stage on one thread.
    is_urgent: bool = False
    allowance: Allowance | None = None

    @cached_property
    def column(self) -> tuple[str, str]:
        return self.rows().model._meta.db_table, self.due

    def free_rows(self, now: datetime) -> QuerySet[Any]:
        """Those that are due, and in no worker's hands."""
        due = self.rows().filter(**{f"{self.due}__lte": now})
        return due.exclude(pk__in=leases.held_rows(".".join(self.column), now))

    def has_work(self) -> bool:
        return self.free_rows(timezone.now()).exists()

    def step(self) -> bool:
        """Handle the rows that have been due the longest. False if none is due."""
        if rows := self.claim():
            self.attend_to(rows)
        return bool(rows)

    @transaction.atomic
    def claim(self) -> list[Any]:
        free = self.free_rows(timezone.now()).select_for_update(skip_locked=True, no_key=True, of=["self"])
        rows = list(free.order_by(self.due, "pk")[: self.batch])
        if rows and self.allowance:
            rows = rows[: self.allowance.take(len(rows))]
        if rows:
            until = timezone.now() + leases.TERM
            # Not `save`: saving a source counts as an edit, and has every open concern looked at again.
            type(rows[0]).objects.filter(pk__in=[row.pk for row in rows]).update(**{self.due: until})
            for row in rows:
                setattr(row, self.due, until)
        return rows

    def attend_to(self, rows: list[Any]) -> None:
        """If a batch fails, each row is tried alone, so that only the one to blame is put off."""
        claimed_until = getattr(rows[0], self.due)
        with leases.holding(".".join(self.column), [row.pk for row in rows]):
            try:
                self.handle(rows)
            except (InterfaceError, OperationalError):
                # It was the database that failed, so the rows are back as soon as their claim ends.
                raise
            except Exception:
                if len(rows) > 1:
                    self._one_by_one(rows)
                    return
                as_claimed = type(rows[0]).objects.filter(pk=rows[0].pk, **{self.due: claimed_until})
                as_claimed.update(**{self.due: timezone.now() + RETRY})
                for tell in ON_FAILURE:
                    tell(rows[0])
                raise

    def _one_by_one(self, rows: list[Any]) -> None:
        errors = []
        for row in rows:
            try:
                self.attend_to([row])
            except Exception as error:
                errors.append(error)
        if errors:
            raise errors[0]
