"""What a tracker must do. docs/developing.md has the recipe."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from django.utils import timezone

from facts.models import Source, WorkItem, Write
from facts.trackers.owners import Roster
from facts.trackers.storing import mark_missing

Row = TypeVar("Row")


class Unreadable(Exception):
    """The row is there but makes no sense, so its item is left as it was."""


class Refused(Exception):
    """The change cannot be made, and trying again will not help."""

    def __init__(self, reason: Write.Reason, detail: str = "") -> None:
        super().__init__(detail or reason.label)
        self.reason = reason


@dataclass(frozen=True)
class Change:
    """`line` says on whose word it is made. It is the same on every try, so an earlier try can be looked for."""

    key: str
    line: str
    completes: bool
    due: datetime | date | None
    asked_at: datetime
    was_tried: bool


class Tracker(ABC, Generic[Row]):
    """One visit to one source. A `Row` is whatever the service gives for one piece of work.

    Nothing here is called inside a transaction. A fault that an admin can mend is raised as a SourceError.
    """

    # The fields of an item that the next poll would put back if anyone changed them here.
    owns: ClassVar[frozenset[str]]
    # The kinds of item that `write` takes.
    writes_to: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, source: Source) -> None:
        self.source = source
        self.started = timezone.now()

    @cached_property
    def roster(self) -> Roster:
        return Roster()

    def connected(self) -> AbstractContextManager[object]:
        """Every other method is called inside this."""
        return nullcontext()

    @abstractmethod
    def list(self) -> Mapping[str, Row]:
        """All open work by item id, and closed work too if that comes free."""

    @abstractmethod
    def read(self, item_id: str) -> Row | None:
        """None if the source no longer shows it."""

    @abstractmethod
    def take(self, item_id: str, row: Row, known: WorkItem | None) -> None:
        """Pass what the row says to `storing.store`. A row that has not changed must cost no query."""

    def write(self, row: Row, change: Change) -> None:
        """`row` has just been read. A second try must not repeat what the first one did."""
        raise Refused(Write.Reason.REFUSED)

    def lose(self, item_id: str) -> None:
        mark_missing(self.source, item_id, self.started)

    def finish(self) -> None:
        """The end of a poll, and the place to set `source.cursor`."""
