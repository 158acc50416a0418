"""From the bytes of a CSV or xlsx file to rows of text."""

import csv
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from django.utils.translation import gettext as _

from connectors.decoding import as_text
from people.rosters.columns import RosterError, column_named, key, on_row, tidy

MOST_MEGABYTES, MOST_ROWS = 5, 20_000
MOST_BYTES, MOST_UNPACKED_BYTES = MOST_MEGABYTES * 2**20, 50 * 2**20
MOST_COLUMNS, HEADER_WITHIN = 200, 50
# Blank ones count here, since passing over them takes time too.
MOST_LINES, MOST_CELLS = 3 * MOST_ROWS, MOST_ROWS * MOST_COLUMNS
SEPARATORS = ",;\t|，； "
NOTHING = ("无", "-", "--", "—", "/", "n/a", "none", "null")
TOTALS = ("合计", "总计", "total")
# What a spreadsheet would take for a formula, a number or a date. In a CSV file, an apostrophe keeps it text.
NOT_TEXT = re.compile(r"'*([=+\-@]|\d[\d\s.,:/%eE+-]*\Z)")
MERGED_DOWN = re.compile(r'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')

Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Roster:
    rows: list[Row]
    ignored_columns: list[str]


def read_bytes(file: IO[bytes]) -> bytes:
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise _too_large()
    return data


def read_roster(data: bytes) -> Roster:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RosterError(_("This is an old or password-protected Excel file. Save it as plain xlsx or CSV."))
    lines = _sheet_lines(data) if data.startswith(b"PK\x03\x04") else _csv_lines(data)
    known, start = _best_header(lines)
    if not known:
        raise RosterError(_("No header was found. One of the first rows must have a column called 姓名 or Name."))
    (number, header), body = lines[start], lines[start + 1 :]
    columns = [column_named(cell) for cell in header]
    if twice := [cell for cell, column in zip(header, columns, strict=True) if column and columns.count(column) > 1]:
        raise RosterError(on_row(number, _("These columns mean the same: %(names)s.") % {"names": ", ".join(twice)}))
    rows = [
        _row(line, columns) for line in body if line[1] != header and key(next(filter(None, line[1]))) not in TOTALS
    ]
    if len(rows) > MOST_ROWS:
        raise _too_large()
    if not rows:
        raise RosterError(_("There is nobody below the header."))
    return Roster(rows, [cell for cell, column in zip(header, columns, strict=True) if cell and not column])


def _row(line: Line, columns: list[str | None]) -> Row:
    number, cells = line
    if any(cells[len(columns) :]):
        raise RosterError(on_row(number, _("It has more cells than the header. Is a separator not in quotes?")))
    padded = ["" if cell.casefold() in NOTHING else cell for cell in cells] + [""] * len(columns)
    return Row(number, {column: cell for column, cell in zip(columns, padded, strict=False) if column})


def _too_large() -> RosterError:
    message = _("A roster may have at most %(megabytes)d MB and %(rows)d rows. Split it into several files.")
    return RosterError(message % {"megabytes": MOST_MEGABYTES, "rows": MOST_ROWS})


def _best_header(lines: list[Line]) -> tuple[int, int]:
    """How many known columns the likeliest header has, and where it is."""
    known = [{column_named(cell) for cell in cells[:MOST_COLUMNS]} - {None} for _number, cells in lines[:HEADER_WITHIN]]
    found = [(len(columns), index) for index, columns in enumerate(known) if "name" in columns]
    return max(found, key=lambda each: each[0], default=(0, 0))


def _bounded(rows: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    """One stray cell makes a sheet a million rows long, or sixteen thousand columns wide."""
    cells = 0
    for number, row in enumerate(rows, start=1):
        cells += len(row)
        if number > MOST_LINES or cells > MOST_CELLS or any(row[MOST_COLUMNS:]):
            message = _("The file goes on far below or beside the people. Copy just their rows into a new file.")
            raise RosterError(message)
        yield row[:MOST_COLUMNS] if any(row) else ()


def _filled(rows: Iterable[Iterable[str]], most: int) -> list[Line]:
    lines = enumerate(([cell and tidy(cell) for cell in row] for row in rows), start=1)
    return list(islice(((number, cells) for number, cells in lines if any(cells)), most))


def _whole(rows: Iterable[Iterable[str]]) -> list[Line]:
    lines = _filled(rows, MOST_ROWS + HEADER_WITHIN + 1)
    if len(lines) > MOST_ROWS + HEADER_WITHIN:
        raise _too_large()
    return lines


def _csv_lines(data: bytes) -> list[Line]:
    try:
        text = as_text(data)
    except UnicodeDecodeError:
        raise RosterError(_("This is neither xlsx nor text in UTF-8, GBK or UTF-16.")) from None
    top = text[:50_000]
    separator = max(
        SEPARATORS, key=lambda each: _best_header(_filled(filter(any, _split(top, each)), HEADER_WITHIN))[0]
    )
    rows = _bounded(_split(text.rstrip(f"\r\n {separator}"), separator, strict=True))
    return _whole([cell and _unguarded(cell) for cell in row] for row in rows)


def _split(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    number = 0
    try:
        for row in csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, strict=strict, skipinitialspace=separator != " "
        ):
            number += 1
            yield row
    except csv.Error:
        raise RosterError(on_row(number + 1, _("A quotation mark is misplaced or never closed."))) from None


def _unguarded(cell: str) -> str:
    if as_formula := re.fullmatch(r'="([^"]*)"', cell):
        return as_formula[1]
    return cell[1:] if cell.startswith("'") and NOT_TEXT.match(cell) else cell


def _sheet_lines(data: bytes) -> list[Line]:
    try:
        sheets = _read_sheets(data)
    except RosterError:
        raise
    except Exception as error:
        # openpyxl has no error of its own: a damaged file raises whatever its zip or XML reader does.
        raise RosterError(_("This is not a readable xlsx file. Save it again as xlsx or CSV.")) from error
    rosters = {title: lines for title, lines in sheets.items() if _best_header(lines)[0]}
    if len(rosters) > 1:
        raise RosterError(_("Several sheets hold people: %(names)s. Keep one.") % {"names": ", ".join(rosters)})
    return next(iter(rosters.values()), [])


def _read_sheets(data: bytes) -> dict[str, list[Line]]:
    import openpyxl

    if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_UNPACKED_BYTES:
        raise _too_large()
    sheets = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            # Some programs state a wrong size, and rows beyond it would be missed.
            sheet.reset_dimensions()
            sheets[sheet.title] = _whole(_unmerged(sheet))
    return sheets


def _unmerged(sheet: Any) -> Iterator[list[str]]:
    """A department or a manager merged down several rows belongs to each of them."""
    from openpyxl.utils import column_index_from_string

    # In read-only mode, which a large file needs, openpyxl does not report merged ranges.
    with sheet._get_source() as xml:
        ranges = MERGED_DOWN.findall(xml.read().decode())
    starts = defaultdict(list)
    for letters, first, last in ranges:
        starts[int(first)].append((column_index_from_string(letters) - 1, int(last)))
    carried: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(_bounded(sheet.values), start=1):
        cells = ["" if value is None else str(value) for value in row]
        is_blank = not any(cells)
        for column, (value, last) in carried.items():
            if number <= last and not is_blank:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = value
        carried |= {column: (cells[column], last) for column, last in starts.get(number, ()) if column < len(cells)}
        yield cells
