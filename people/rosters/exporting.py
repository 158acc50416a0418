"""Writing a roster that a spreadsheet shows as text, and that imports back unchanged."""

import csv
import io
from typing import Any

from people.rosters.columns import CHOICES, HEADERS, key, spelling, tidy
from people.rosters.matching import Cells, cells_on_record, references
from people.rosters.reading import NOT_TEXT


def as_records() -> list[dict[str, Any]]:
    people = cells_on_record()
    return [
        cells | {"manager": people[cells["manager"]]["name"] if cells["manager"] in people else None}
        for cells in _by_name(people)
    ]


def as_csv() -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([f"'{cell}" if NOT_TEXT.match(cell) else cell for cell in row] for row in _table())
    # Without the mark, Excel reads the file in the system's own code page.
    return text.getvalue().encode("utf-8-sig")


def as_xlsx() -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    def text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.number_format = "s", "@"
        return cell

    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for row in _table():
        sheet.append([text_cell(text) if text else None for text in row])
    book.save(file)
    return file.getvalue()


def _by_name(people: dict[str, Cells]) -> list[Cells]:
    """Sorted here, because databases do not agree on an order."""
    return sorted(people.values(), key=lambda cells: (cells["name"], cells["staff_number"], cells["person_id"]))


def _table() -> list[list[str]]:
    people = cells_on_record()
    known = references(people.values())

    def reference(manager: Cells) -> str:
        choices = (manager[column] for column in ("name", "staff_number", "email"))
        unique = (text for text in choices if len(known.get(key(text), [])) == 1 and text not in people)
        return next(unique, manager["person_id"])

    table = [[spelling(spellings) for spellings in HEADERS.values()]]
    for cells in _by_name(people):
        shown = cells | {column: spelling(values[cells[column]]) for column, values in CHOICES.items()}
        shown["manager"] = reference(people[cells["manager"]]) if cells["manager"] in people else ""
        table.append([tidy(shown[column]) for column in HEADERS])
    return table
