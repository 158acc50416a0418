"""The parameter tables in a skill's body. They add descriptions; the signature alone says what the arguments are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from django.utils.translation import gettext as _

from skills.catalog.actions import Action, Parameter
from skills.catalog.kinds import kind_of

COLUMNS = {
    "name": {"参数名", "参数", "参数名称", "parameter", "parameters", "param", "argument", "arg", "name", "名称"},
    "type": {"类型", "type"},
    "required": {"必填", "是否必填", "必需", "必选", "required"},
    "default": {"默认值", "默认", "缺省值", "default"},
    "description": {"描述", "说明", "含义", "description", "meaning", "notes"},
}
# A table that starts with one of these could list anything, so it needs a second sign of being about parameters.
VAGUE = {"name", "名称"}
YES = {"yes", "y", "true", "required", "是", "必填", "✓", "✅"}
NO = {"no", "n", "false", "optional", "否", "可选", "选填"}
BLANK = {"", "-", "—", "–", "/", "无", "空", "none", "null", "n/a"}
TYPES = {
    **dict.fromkeys(["string", "str", "text", "字符串", "文本"], ("str", "ContactId", "date", "datetime")),
    **dict.fromkeys(["integer", "int", "整数"], ("int",)),
    **dict.fromkeys(["number", "float", "数字", "小数"], ("int", "float")),
    **dict.fromkeys(["boolean", "bool", "布尔", "布尔值"], ("bool",)),
    **dict.fromkeys(["array", "list", "列表", "数组"], ("list",)),
    **dict.fromkeys(["date", "日期"], ("date", "datetime")),
}
# Stands for a shortcut's name where a table's headings give none. Such a table serves all of them.
SHARED = ""

# Each parameter's cells, by column.
Rows = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Table:
    # The headings that it stands under, the nearest last.
    headings: tuple[str, ...]
    rows: Rows


def described(actions: dict[str, Action], body: str) -> dict[str, Action]:
    rows = _rows_by_action(actions, body)
    return {name: _described(action, rows.get(SHARED, {}) | rows.get(name, {})) for name, action in actions.items()}


def disagreements(actions: dict[str, Action], body: str) -> list[str]:
    faults: list[str] = []
    for name, rows in _rows_by_action(actions, body).items() if actions else ():
        if name == SHARED:
            faults += _compare([each for action in actions.values() for each in action.parameters], rows)
        else:
            parameters = list(actions[name].parameters)
            faults += [f"{name}: {fault}" for fault in (*_compare(parameters, rows), *_left_out(parameters, rows))]
    return list(dict.fromkeys(faults))


def _described(action: Action, rows: Rows) -> Action:
    descriptions = {name: row.get("description", "") for name, row in rows.items()}
    parameters = (replace(each, description=descriptions.get(each.name, "")) for each in action.parameters)
    return replace(action, parameters=tuple(parameters))


def _rows_by_action(actions: dict[str, Action], body: str) -> dict[str, Rows]:
    found: dict[str, Rows] = {}
    for table in _tables(body):
        words = [word for heading in reversed(table.headings) for word in re.findall(r"\w+", heading, re.A)]
        owners = list(actions) if len(actions) == 1 else [word for word in words if word in actions]
        found.setdefault(owners[0] if owners else SHARED, {}).update(table.rows)
    return found


def _tables(body: str) -> Iterator[Table]:
    headings: dict[int, str] = {}
    # Blank lines are dropped, because text pasted from a web page has one after every row.
    lines = [line.strip() for line in re.sub(r"^```.*?^```", "", body, flags=re.S | re.M).splitlines() if line.strip()]
    for is_table, group in groupby(lines, key=lambda line: line.startswith("|")):
        if is_table:
            if rows := _rows([_cells(line) for line in group]):
                yield Table(tuple(headings.values()), rows)
            continue
        for line in group:
            if level := len(line) - len(line.lstrip("#")):
                headings = {each: text for each, text in headings.items() if each < level} | {level: line}


def _cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.strip("|"))]


def _rows(lines: list[list[str]]) -> Rows:
    titles = [title.strip("*` ").lower() for title in lines[0]]
    columns = [next((column for column, words in COLUMNS.items() if title in words), "") for title in titles]
    if columns[0] != "name" or (titles[0] in VAGUE and not {"required", "default"} & set(columns)):
        return {}
    rows = [dict(zip(columns, cells, strict=False)) for cells in lines[1:] if cells[0].strip(":-—– ")]
    return {row["name"].strip("*` "): row for row in rows if row["name"].lower() not in BLANK}


def _compare(parameters: list[Parameter], rows: Rows) -> Iterator[str]:
    for name, row in rows.items():
        cells = {column: cell.strip("*`\"'“” ") for column, cell in row.items()}
        faults = [list(_compare_row(each, cells)) for each in parameters if each.name == name]
        unknown = _("The table lists %(name)s, which the function does not take.") % {"name": name}
        # A row that several shortcuts share has only to be true of one.
        yield from min(faults, key=len, default=[unknown])


def _left_out(parameters: list[Parameter], rows: Rows) -> list[str]:
    message = _("The function needs %(name)s, which the table leaves out.")
    return [message % {"name": each.name} for each in parameters if each.is_required and each.name not in rows]


def _compare_row(parameter: Parameter, row: dict[str, str]) -> Iterator[str]:
    base = kind_of(parameter.type).base
    differences = []
    if base not in (*TYPES.get(row.get("type", "").lower(), (base,)), "Literal", "Any"):
        differences.append((row["type"], parameter.type))
    if row.get("required", "").lower() in (NO if parameter.is_required else YES):
        required, optional = _("required"), _("optional")
        differences.append((optional, required) if parameter.is_required else (required, optional))
    if not _is_same_default(parameter, row.get("default", "")):
        differences.append((row["default"], _("required") if parameter.is_required else repr(parameter.default)))
    for table, code in differences:
        yield _("For %(name)s the table says %(table)s, but the function says %(code)s.") % {
            "name": parameter.name,
            "table": table,
            "code": code,
        }


def _is_same_default(parameter: Parameter, cell: str) -> bool:
    # Beside an empty default, the cell tells in words what happens then: "today", "the whole team".
    if cell.lower() in BLANK or (not parameter.is_required and parameter.default in (None, "", [], {})):
        return True
    try:
        return cell == str(parameter.default) or parameter.accept(cell) == parameter.default or parameter.is_list
    except ValueError:
        return False
