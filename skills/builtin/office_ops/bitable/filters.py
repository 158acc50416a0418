"""Conditions as Bitable's search takes them."""

from typing import Any

from django.utils.translation import gettext as _

from connectors.feishu import bitable
from connectors.feishu.bitable import Column, Type
from connectors.feishu.times import to_milliseconds
from people.worktime import DAY
from skills.builtin.office_ops import times
from skills.builtin.office_ops.bitable.cells import cell_of, midnight, split
from skills.kit import SkillError
from skills.models import Run

OPERATORS = {
    "!=": "isNot",
    ">=": "isGreaterEqual",
    "<=": "isLessEqual",
    "=": "is",
    ">": "isGreater",
    "<": "isLess",
    "~": "contains",
}
Test = tuple[str, list[str]]


def conditions_of(run: Run, entry: str, columns: dict[str, Column]) -> list[dict[str, Any]]:
    name, sign, text = split(entry, columns, list(OPERATORS))
    if not (tests := _tests(run, name, columns[name], sign, text)):
        raise SkillError(_("Feishu cannot search by “%(entry)s”.") % {"entry": entry})
    return [{"field_name": name, "operator": operator, "value": value} for operator, value in tests]


def _tests(run: Run, name: str, column: Column, sign: str, text: str) -> list[Test]:
    if column.type in bitable.COMPUTED:
        return []
    if not text:
        return [("isEmpty" if sign == "=" else "isNotEmpty", [])] if sign in ("=", "!=") else []
    if column.type in bitable.DATES:
        return _days(run, sign, text)
    match column.type, sign:
        case ((Type.TEXT | Type.PHONE | Type.URL | Type.SERIAL), ("=" | "!=" | "~")):
            return [(OPERATORS[sign], [text])]
        case Type.NUMBER, _ if sign != "~":
            return [(OPERATORS[sign], [str(cell_of(run, name, column, text).value)])]
        case Type.CHECKBOX, "=":
            return [("is", [str(cell_of(run, name, column, text).value).lower()])]
        case Type.SELECT, ("=" | "!=" | "~"):
            return [(OPERATORS[sign], [cell_of(run, name, column, text).value])]
        case ((Type.MULTI_SELECT | Type.PEOPLE), ("=" | "!=" | "~")):
            # 负责人=张三 is meant to find what he shares with others too.
            values = [each["id"] if isinstance(each, dict) else each for each in cell_of(run, name, column, text).value]
            return [("doesNotContain" if sign == "!=" else "contains", [value]) for value in values]
    return []


def _days(run: Run, sign: str, text: str) -> list[Test]:
    """Feishu compares whole days, and has only "before" and "after" for them."""
    period = times.near_days(run, text)
    bounds = {
        "=": [("isGreater", period.first - DAY), ("isLess", period.last + DAY)],
        ">=": [("isGreater", period.first - DAY)],
        "<=": [("isLess", period.last + DAY)],
        ">": [("isGreater", period.last)],
        "<": [("isLess", period.first)],
    }
    return [(test, ["ExactDate", str(to_milliseconds(midnight(run, day)))]) for test, day in bounds.get(sign, [])]
