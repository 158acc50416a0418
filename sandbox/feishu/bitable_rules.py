"""What Bitable accepts in a cell and in a filter."""

import operator
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sandbox.feishu.refusal import Refusal

Columns = Mapping[str, str | list[str]]
Row = dict[str, Any]

UUID4 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}")
# The types that a cell of each kind is written as, and the refusal of any other.
WRITTEN_AS: dict[str, tuple[tuple[type, ...], int]] = {
    "text": ((str,), 1254060),
    "number": ((int, float), 1254061),
    "select": ((str,), 1254062),
    "date": ((int,), 1254064),
    "checkbox": ((bool,), 1254065),
    "people": ((list,), 1254066),
}
TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "is": operator.eq,
    "isNot": operator.ne,
    "contains": operator.contains,
    "doesNotContain": lambda cell, value: value not in cell,
    "isGreater": operator.gt,
    "isGreaterEqual": operator.ge,
    "isLess": operator.lt,
    "isLessEqual": operator.le,
}
EMPTINESS = {"isEmpty", "isNotEmpty"}
WORDS = {"is", "isNot", "contains", "doesNotContain", *EMPTINESS}
OPERATORS = {
    **dict.fromkeys(["text", "select", "people"], WORDS),
    "number": {"is", "isNot", "isGreater", "isGreaterEqual", "isLess", "isLessEqual", *EMPTINESS},
    "date": {"is", "isGreater", "isLess", *EMPTINESS},
    "checkbox": {"is"},
    "attachment": EMPTINESS,
}


def check_client_token(token: str) -> None:
    if token and not UUID4.fullmatch(token):
        raise Refusal(1254037, "Invalid client token, make sure that it complies with the specification.")


def check_cells(columns: Columns, cells: Row) -> None:
    for name, value in cells.items():
        types, code = WRITTEN_AS.get(_kind(columns, name), ((), 1254015))
        if value is not None and type(value) not in types:
            raise Refusal(code, "FieldConvFail", 200)


def matching(columns: Columns, rows: dict[str, Row], given: Row | None) -> dict[str, Row]:
    for condition in given["conditions"] if given else []:
        name, test, value = condition["field_name"], condition["operator"], condition.get("value")
        kind = _kind(columns, name)
        is_shaped = isinstance(value, list) and all(isinstance(each, str) for each in value)
        if test not in OPERATORS.get(kind, ()) or not is_shaped or bool(value) == (test in EMPTINESS):
            raise Refusal(1254018, "InvalidFilter", 200)
        rows = {key: row for key, row in rows.items() if _meets(kind, row["fields"].get(name), test, value)}
    return rows


def _kind(columns: Columns, name: str) -> str:
    if name not in columns:
        raise Refusal(1254045, "FieldNameNotFound", 200)
    kind = columns[name]
    return kind if isinstance(kind, str) else "select"


def _meets(kind: str, cell: Any, test: str, value: list[str]) -> bool:
    if kind == "checkbox":
        return bool(cell) == (value == ["true"])
    if test in EMPTINESS:
        return (cell is None) == (test == "isEmpty")
    if cell is None:
        return test in ("isNot", "doesNotContain")
    match kind:
        case "text":
            return TESTS[test]("".join(part["text"] for part in cell), value[0])
        case "number":
            return TESTS[test](cell, float(value[0]))
        case "date":
            zone = ZoneInfo("Asia/Shanghai")
            return TESTS[test](*(datetime.fromtimestamp(int(each) / 1000, zone).date() for each in (cell, value[1])))
    held = [person["id"] for person in cell] if kind == "people" else [cell]
    return TESTS[test](held, value if test in ("is", "isNot") else value[0])
