"""The cells that make a change in a Bitable row."""

from datetime import date, datetime, time
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu.bitable import Column, Record, Type
from connectors.feishu.times import to_milliseconds
from connectors.signature import is_ours
from facts.models import TrackerColumns, Write
from facts.models.writes import day_of
from facts.trackers.base import Change, Refused
from facts.trackers.bitable_columns import done_choice

# A row has no comments for an app, so our lines go above what people wrote in the progress note.
MOST_LINES = 3


def own_words(note: str) -> str:
    """The progress note without our lines."""
    return "\n".join(line for line in note.split("\n") if not is_ours(line)).strip()


def cells_for(change: Change, row: Record, mapping: TrackerColumns, columns: dict[str, Column]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    _check_type(mapping.progress, columns, Type.TEXT)
    note = row.text(mapping.progress)
    ours = [line for line in note.split("\n") if is_ours(line)]
    if change.line not in ours:
        cells[mapping.progress] = "\n".join([change.line, *ours[: MOST_LINES - 1], own_words(note)]).strip()
    if change.completes:
        _check_type(mapping.status, columns, Type.CHECKBOX, Type.SELECT, Type.TEXT)
        column = columns[mapping.status]
        cells[mapping.status] = True if column.type == Type.CHECKBOX else done_choice(mapping, column)
    if change.due:
        _check_type(mapping.due, columns, Type.DATE)
        cells[mapping.due] = to_milliseconds(_moment(change.due if mapping.due_has_time else day_of(change.due)))
    return cells


def _check_type(name: str, columns: dict[str, Column], *types: Type) -> None:
    if name not in columns or columns[name].type not in types:
        raise Refused(
            Write.Reason.REFUSED, _("The column “%(name)s” is of a type that is not written.") % {"name": name}
        )


def _moment(due: datetime | date) -> datetime:
    return due if isinstance(due, datetime) else datetime.combine(due, time(), timezone.get_default_timezone())
