"""From the bytes of a history, in CSV or xlsx, to its events."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from concerns.backtest.moments import Moments
from connectors.decoding import as_text
from facts.history import Event, Type
from facts.models import WorkItem

NEEDED, OPTIONAL = ("at", "item", "event"), ("person", "kind", "due", "priority", "project")
SEPARATORS, HEADER_WITHIN = ",;\t|", 50
NOTHING = ("", "-", "n/a", "na", "#n/a", "none", "null", "nan")

Line = tuple[int, list[str]]


class HistoryError(Exception):
    """The message names the row and the cause."""


def read_history(data: bytes, zone: ZoneInfo) -> list[Event]:
    """In time order. A time with no offset is in `zone`."""
    rows = list(_rows(_sheet_lines(data) if data.startswith(b"PK\x03\x04") else _csv_lines(data)))
    if not rows:
        raise HistoryError(_("There are no events below the header."))
    moments = Moments((row.get(name, "") for _number, row in rows for name in ("at", "due")), zone)
    events = [(_event(row, moments, number), number) for number, row in rows]
    if events[0][0].at > events[-1][0].at:
        events.reverse()
    opened: dict[str, datetime] = {}
    for event, _number in events:
        if event.event == Type.OPENED:
            opened[event.item] = min(event.at, opened.get(event.item, event.at))
    for event, number in events:
        if event.item not in opened or event.at < opened[event.item]:
            raise _on_row(number, _("Item %(item)s has no “opened” event before this.") % {"item": event.item})
    # The sort is stable, so that events at one moment keep the file's order.
    ordered = sorted(
        events, key=lambda each: (each[0].at, each[0].event != Type.OPENED or each[0].at > opened[each[0].item])
    )
    return [event for event, _number in ordered]


def _event(row: dict[str, str], moments: Moments, number: int) -> Event:
    def choice(column: str, allowed: Sequence[str], usual: str = "") -> str:
        if (value := "_".join(row.get(column, usual).lower().split())) not in allowed:
            raise refusal(column, _("It must be one of: %(values)s.") % {"values": ", ".join(allowed)})
        return value

    def refusal(column: str, why: object) -> HistoryError:
        return _on_row(number, f"{column} “{row.get(column, '')[:50]}”: {why}")

    if empty := [name for name in NEEDED if name not in row]:
        raise _on_row(number, _("These are empty: %(columns)s.") % {"columns": ", ".join(empty)})
    times = {}
    for column in [name for name in ("at", "due") if name in row]:
        try:
            times[column] = moments.read(row[column])
        except ValueError as error:
            raise refusal(column, error) from None
    at = times["at"] if isinstance(times["at"], datetime) else datetime.combine(times["at"], time(), moments.zone)
    kind = choice("kind", WorkItem.Kind.values, WorkItem.Kind.TASK)
    priority = choice("priority", WorkItem.Priority.values, WorkItem.Priority.NORMAL)
    what = choice("event", Type.values)
    return Event(at, row["item"], what, row.get("person"), kind, times.get("due"), priority, row.get("project", ""))


def _rows(lines: Iterator[Line]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each with its number, and without its empty cells."""
    if (found := _header(lines)) is None:
        raise HistoryError(_("No header was found. One of the first rows must name the columns at, item and event."))
    number, header = found
    if twice := [name for name in (*NEEDED, *OPTIONAL) if header.count(name) > 1]:
        raise _on_row(number, _("There are two columns called %(name)s.") % {"name": twice[0]})
    for number, cells in lines:
        if any(cells[len(header) :]):
            raise _on_row(number, _("It has more cells than the header. Is a separator not in quotes?"))
        row = {name: cell for name, cell in zip(header, cells, strict=False) if cell.lower() not in NOTHING}
        if row and [cell.lower() for cell in cells] != header:
            yield number, row


def _header(lines: Iterable[Line]) -> Line | None:
    named = ((number, [cell.lower() for cell in cells]) for number, cells in islice(lines, HEADER_WITHIN))
    return next((line for line in named if set(NEEDED) <= set(line[1])), None)


def _csv_lines(data: bytes) -> Iterator[Line]:
    try:
        text = as_text(data)
    except UnicodeDecodeError:
        raise HistoryError(_("This is neither xlsx nor text in UTF-8, GBK or UTF-16.")) from None
    separator = next((each for each in SEPARATORS if _header(_split(text[:20_000], each, strict=False))), ",")
    return _split(text, separator, strict=True)


def _split(text: str, separator: str, strict: bool) -> Iterator[Line]:
    number = 0
    try:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=strict, skipinitialspace=True)
        for number, cells in enumerate(rows, start=1):
            yield number, [cell.strip() for cell in cells]
    except csv.Error:
        raise _on_row(number + 1, _("A quotation mark is misplaced or never closed.")) from None


def _sheet_lines(data: bytes) -> Iterator[Line]:
    """Those of the first sheet that has the header."""
    import openpyxl

    try:
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            # Some programs state a wrong size, and rows beyond it would be missed.
            sheet.reset_dimensions()
            lines = list(enumerate(([_cell(each) for each in row] for row in sheet.rows), start=1))
            if _header(lines):
                return iter(lines)
    except Exception as error:
        # openpyxl has no error of its own: a damaged file raises whatever its zip or XML reader does.
        raise HistoryError(_("This is not a readable xlsx file. Save it again as xlsx or CSV.")) from error
    return iter(())


def _cell(cell: Any) -> str:
    """A sheet holds a day as its midnight, and only the format tells them apart."""
    if isinstance(cell.value, datetime) and cell.value.time() == time() and "h" not in cell.number_format.lower():
        return cell.value.date().isoformat()
    return "" if cell.value is None else str(cell.value).strip()


def _on_row(number: int, why: str) -> HistoryError:
    return HistoryError(_("Row %(number)d: %(why)s") % {"number": number, "why": why})
