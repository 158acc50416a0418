"""A table's first rows as a poll would read them. Nothing is stored."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from connectors.feishu import bitable, bitable_rows
from connectors.feishu.bitable import Record
from facts.models import TrackerColumns, WorkItem
from facts.sources.health import SourceError
from facts.trackers.bitable import base_of, reading_a_table
from facts.trackers.bitable_choices import Choices
from facts.trackers.bitable_columns import check_columns, fields_of, state_of
from facts.trackers.bitable_proposal import propose
from facts.trackers.owners import Roster, choose_owner

ROWS = 5
# Tables begin with blank lines often enough.
ROWS_READ = 50


@dataclass(frozen=True)
class Row:
    item: WorkItem
    # Those in the owner's cell, if Qinghai knows none of them.
    strangers: list[str]


@dataclass
class Preview:
    columns: list[str]
    mapping: TrackerColumns
    rows: list[Row] = field(default_factory=list)
    problem: str = ""


def preview(address: str, mapping: TrackerColumns | None) -> Preview:
    """With no mapping, one is proposed. Raises ValueError for a bad link, and what a poll would for a closed table."""
    link = bitable.table_link(address)
    base = base_of(link, is_polling=False)
    with reading_a_table():
        columns = bitable.columns(base, link.table_id, is_polling=False)
        found, _total = bitable_rows.search(base, link.table_id, [], ROWS_READ)
    mapping = mapping or propose(columns)
    shown = Preview([*columns], mapping)
    try:
        if not (mapping.title and mapping.owner and mapping.due and mapping.status):
            raise SourceError(_("Say which columns hold the title, the owner, the due date and the status."))
        if not mapping.done_values.strip():
            raise SourceError(_("Say which statuses mean done."))
        check_columns(mapping, columns)
        rows = [row for row in map(Choices(base, columns, mapping).named, found) if row.text(mapping.title)]
    except SourceError as error:
        shown.problem = str(error)
    else:
        roster = Roster()
        shown.rows = [_read(row, mapping, roster) for row in rows[:ROWS]]
    return shown


def _read(row: Record, mapping: TrackerColumns, roster: Roster) -> Row:
    owner = choose_owner(roster.people(row.people(mapping.owner)), None)
    item = WorkItem(state=state_of(row, mapping), owner=owner, **fields_of(row, mapping))
    return Row(item, [] if owner else row.names(mapping.owner) or row.people(mapping.owner))
