"""Bitable tables used as trackers: each row is a task, and the admin says which column is which."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime

from django.utils.translation import gettext as _

from connectors.errors import BadContent, TryLater
from connectors.feishu import bitable, bitable_rows
from connectors.feishu.bitable import Record, TableLink
from connectors.feishu.client import bot_open_id
from connectors.feishu.documents import resolve_wiki
from facts.models import Source, TrackerColumns, WorkItem, Write
from facts.sources.health import SourceError
from facts.sources.refusals import needing
from facts.sources.upkeep import naming, remark
from facts.trackers.base import Change, Refused, Tracker
from facts.trackers.bitable_cells import cells_for, own_words
from facts.trackers.bitable_choices import Choices
from facts.trackers.bitable_columns import check_columns, fields_of, mapped, state_of
from facts.trackers.owners import choose_owner
from facts.trackers.storing import Activity, Report, store

State = WorkItem.State

# Too many requests, and another write to the same table.
BUSY = (1254290, 1254291)


class Bitable(Tracker[Record]):
    owns = frozenset(
        {"title", "state", "owner", "due_at", "due_on", "url", "priority", "project", "note", "depends_on", "stage"}
    )
    writes_to = frozenset({WorkItem.Kind.TASK})

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._has_listed = False
        self._notes: dict[str, str] = {}
        self._undated: list[str] = []

    @contextmanager
    def connected(self) -> Iterator[None]:
        try:
            self._link = bitable.table_link(self.source.address)
        except ValueError as error:
            raise SourceError(str(error)) from error
        if not (mapping := TrackerColumns.objects.filter(source=self.source).first()):
            raise SourceError(_("Say which columns hold the title, the owner, the due date and the status."))
        self._mapping, self._base = mapping, self.source.cursor.get("base") or base_of(self._link)
        self._check_watched_once()
        with reading_a_table():
            self._columns = bitable.columns(self._base, self._link.table_id)
            check_columns(mapping, self._columns)
            self._choices = Choices(self._base, self._columns, mapping)
            yield

    def list(self) -> dict[str, Record]:
        rows, self._has_listed = self._listing(), True
        # A row can slip between two pages while the table is edited, and a second listing is cheaper than asking.
        if set(self.source.items.filter(state=State.OPEN).values_list("pk", flat=True)).difference(rows):
            rows |= self._listing()
        return rows

    def read(self, item_id: str) -> Record | None:
        if self._has_listed:
            return None
        row = bitable_rows.find(self._base, self._link.table_id, item_id.rpartition(":")[2])
        return self._choices.named(row) if row and row.text(self._mapping.title) else None

    def take(self, item_id: str, row: Record, known: WorkItem | None) -> None:
        mapping, state = self._mapping, state_of(row, self._mapping)
        if state != State.OPEN and (known is None or (known.state == state and not known.missing_since)):
            return
        fields = fields_of(row, mapping) | {"state": state, "url": self._link.to_record(row.id)}
        fields["owner"] = choose_owner(self.roster.people(row.people(mapping.owner)), known)
        fields["project"] = fields["project"] or self.source.name
        fields["depends_on"] = [self._item_id(each, self._linked_table()) for each in row.links(mapping.depends_on)]
        if row.text(mapping.due) and not (fields["due_at"] or fields["due_on"]):
            self._undated.append(row.id)
        editor, changed_at = self.roster.person(row.changed_by), self._changed_at(row)
        activity = [Activity(key, editor, changed_at) for key in self._new_note(item_id, row)]
        store(self.source, Report(item_id, fields, self.started, row.created_at, changed_at, activity), known)

    def write(self, row: Record, change: Change) -> None:
        # We keep no copy of a status that is still open, so any edit by another may have been to that.
        is_newer = row.changed_at is not None and row.changed_at > change.asked_at
        if (change.completes or change.due) and is_newer and row.changed_by != bot_open_id():
            raise Refused(Write.Reason.EDITED)
        if not (cells := cells_for(change, row, self._mapping, self._columns)):
            return
        try:
            with needing("bitable:app"):
                bitable_rows.change(self._base, self._link.table_id, row.id, change.key, cells)
        except BadContent as error:
            if error.code in BUSY:
                raise TryLater(str(error), error.code) from error
            raise

    def finish(self) -> None:
        remark(self.source, naming(_("These rows have a due date that is no date:"), self._undated))
        place = {"base": self._base, "table": self._link.table_id}
        self.source.cursor |= place | {"notes_in": self._mapping.progress, "notes": self._notes}

    def _listing(self) -> dict[str, Record]:
        """A row with no title is a blank line of the table."""
        table = self._link.table_id
        if not (found := bitable.records(self._base, table, set(mapped(self._mapping).values()))):
            no_rows = _("The table shows no rows, which is also how lost access looks.")
            raise SourceError(f"{no_rows} {_no_access()}")
        rows = map(self._choices.named, found)
        return {self._item_id(row.id, table): row for row in rows if row.text(self._mapping.title)}

    def _item_id(self, record_id: str, table_id: str) -> str:
        return f"bitable:{self._base}:{table_id}:{record_id}"

    def _linked_table(self) -> str:
        return next(iter(self._columns[self._mapping.depends_on].tables), self._link.table_id)

    def _new_note(self, item_id: str, row: Record) -> Iterator[str]:
        """The key of the activity, if a person has changed the progress note since the last poll."""
        cursor = self.source.cursor
        self._notes[row.id] = note = _digest(own_words(row.text(self._mapping.progress)))
        # Notes from another column would all look new.
        old_notes = cursor.get("notes", {}) if cursor.get("notes_in") == self._mapping.progress else {}
        if note and note != old_notes.get(row.id, note):
            yield f"bitable-note:{_digest(f'{item_id} {note} {self.source.last_success_at}')}"

    def _changed_at(self, row: Record) -> datetime:
        """What is new came since the last poll, though a lookup changes without the row's own time moving."""
        at = row.changed_at or self.started
        return max(at, self.source.last_success_at or at)

    def _check_watched_once(self) -> None:
        """A table has a wiki link as well as its own, and two mappings of it would fight over its items."""
        earlier = Source.objects.filter(kind=self.source.kind, is_enabled=True, pk__lt=self.source.pk)
        if twin := earlier.filter(cursor__base=self._base, cursor__table=self._link.table_id).first():
            raise SourceError(_("This table is watched already, as “%(name)s”.") % {"name": twin.name})


def reading_a_table() -> AbstractContextManager[None]:
    advice = {
        **dict.fromkeys((91402, 1254003, 1254040), _("This Bitable does not exist, or was deleted.")),
        **dict.fromkeys((1254004, 1254041), _("The Bitable no longer has this table.")),
        91403: _("The app cannot open this Bitable. Use “Add document app” in its menu."),
        1254302: _no_access(),
    }
    return needing("bitable:app:readonly", advice)


def base_of(link: TableLink, is_polling: bool = True) -> str:
    if not link.is_wiki:
        return link.token
    unshared = _("The app cannot open this wiki page. Check the link, and add the app to the page.")
    with needing("wiki:node:read", dict.fromkeys((131005, 131006), unshared)):
        kind, token = resolve_wiki(link.token, is_polling)
    if kind != "bitable":
        raise SourceError(_("This wiki page holds a %(kind)s, not a Bitable.") % {"kind": kind})
    return token


def _no_access() -> str:
    return _("With advanced permissions on, the app needs the right to manage the Bitable.")


def _digest(text: str) -> str:
    return text and hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
