"""The rows as an Excel file."""

import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from skills.builtin.office_ops.sql_report.query import Rows

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Excel keeps 15 digits, and would round a longer order number.
LARGEST_NUMBER = 10**15
TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
NUMBERS = (int, float, Decimal)
ROWS_MEASURED = 1000
# Widths are in Calibri's digits, and a device without that font uses a wider one.
WIDER_FONT = 1.25


def write_workbook(path: Path, title: str, found: Rows, value_column: str) -> None:
    rows = [[_storable(value) for value in row] for row in found.rows]
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title[:31].strip("'") or None)
    formats = []
    for number, (name, values) in enumerate(zip(found.columns, zip(*rows, strict=True), strict=True), 1):
        formats.append(_number_format(values, is_amount=name == value_column))
        sheet.column_dimensions[get_column_letter(number)].width = _width(name, values)
    sheet.freeze_panes, sheet.row_dimensions[1].height = "A2", 22
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(found.columns))}{len(rows) + 1}"
    sheet.append([_heading(sheet, name) for name in found.columns])
    for row in rows:
        sheet.append([_cell(sheet, value, numbers) for value, numbers in zip(row, formats, strict=True)])
    book.save(path)


def _storable(value: Any) -> Any:
    match value:
        case None | bool():
            return value
        case int() | float() | Decimal() if math.isfinite(value) and abs(float(value)) < LARGEST_NUMBER:
            return value
        case datetime() | time():
            return value.replace(tzinfo=None)
        case date() | timedelta():
            return value
        case bytes():
            return value.hex()
    return NOT_IN_XML.sub("", str(value))


def _cell(sheet: Any, value: Any, numbers: str) -> Cell:
    cell = WriteOnlyCell(sheet, value)
    if isinstance(value, str):
        # openpyxl takes a leading = for a formula. The format keeps it text when someone edits the cell.
        cell.data_type, cell.number_format = "s", "@"
    elif value is not None:
        cell.number_format = numbers if type(value) in NUMBERS else TIME_FORMATS.get(type(value), "General")
    return cell


def _heading(sheet: Any, name: str) -> Cell:
    cell = _cell(sheet, _storable(name), "")
    cell.font, cell.fill = Font("Calibri", 11, bold=True, color="FFFFFF"), PatternFill("solid", fgColor="0F766E")
    cell.alignment = Alignment(horizontal="center", vertical="center")
    return cell


def _number_format(values: Sequence[Any], is_amount: bool) -> str:
    fractions = {value for value in values if type(value) in (float, Decimal)}
    if not fractions:
        # It may be a year or an id, which take no separators.
        return "#,##0" if is_amount else "0"
    places = max(len(f"{value:.6f}".rstrip("0").partition(".")[2]) for value in fractions)
    return "#,##0." + "0" * max(places, 2)


def _width(name: str, values: Sequence[Any]) -> int:
    """A number that does not fit is shown as ####, so the largest is measured wherever it is."""
    numbers = [value for value in values if type(value) in NUMBERS]
    decimals = _number_format(numbers, is_amount=True).partition(".")[2]
    texts = [f"{value:,.{len(decimals)}f}" for value in (min(numbers), max(numbers))] if numbers else []
    texts += [str(value) for value in values[:ROWS_MEASURED] if value is not None and type(value) not in NUMBERS]
    # The heading shares its cell with the filter's button.
    widest = max(_span(name) + 2, *(_span(text[:60]) for text in texts), 6)
    return min(math.ceil(widest * WIDER_FONT) + 2, 60)


def _span(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
