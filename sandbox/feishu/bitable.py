"""Bitable tables. Most of their refusals come with HTTP 200."""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from hashlib import sha256
from typing import Any
from zoneinfo import ZoneInfo

from sandbox.feishu.bitable_rules import check_cells, check_client_token, matching
from sandbox.feishu.record import milliseconds, now
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.tenant import BOT_ID
from sandbox.feishu.web import Reply, Request

SITE = "https://standin.feishu.cn"
ZONE = ZoneInfo("Asia/Shanghai")
TYPES = {"text": 1, "number": 2, "select": 3, "date": 5, "checkbox": 7, "people": 11, "attachment": 17, "formula": 20}
TYPES |= {"link": 18, "lookup": 19}


@dataclass
class Table:
    """A column is a name in TYPES, or the list of a select's choices.

    Cells are given as a text, a date or a list of open_ids; None empties one, and anything else is sent as it is.
    """

    base: str
    table_id: str
    columns: dict[str, str | list[str]]
    rows: dict[str, dict[str, Any]] = field(default_factory=dict)
    # The other table that its links and lookups point at, if not itself.
    draws_on: str = ""
    is_shared: bool = True
    is_advanced: bool = False
    # With advanced permissions on and no right to manage, a search succeeds and finds nothing.
    hides_rows: bool = False
    # Ids of rows that the next search passes over, as when the table is edited between two pages.
    to_skip: set[str] = field(default_factory=set)
    _added: int = 0

    @property
    def link(self) -> str:
        return f"{SITE}/base/{self.base}?table={self.table_id}&view=vewGrid"

    def add(self, cells: dict[str, Any], by: str = "ou_admin") -> str:
        """Returns the record's id."""
        self._added += 1
        record_id = f"rec{self._added}"
        self.rows[record_id] = {"record_id": record_id, "fields": {}, "created_time": int(milliseconds(now()))}
        self.change(record_id, cells, by)
        return record_id

    def change(self, record_id: str, cells: dict[str, Any], by: str = "ou_admin") -> None:
        row = self.rows[record_id]
        merged = row["fields"] | {name: _cell(self.columns[name], value) for name, value in cells.items()}
        row["fields"] = {name: value for name, value in merged.items() if value is not None}
        row |= {"last_modified_by": {"id": by}, "last_modified_time": int(milliseconds(now()))}


class Bitable(Service):
    paths = ("/open-apis/bitable/",)

    def __init__(self) -> None:
        super().__init__()
        self.tables: dict[tuple[str, str], Table] = {}
        self.has_scope = True
        # Given in place of the next answers, each with HTTP 200.
        self.codes_to_give: list[int] = []
        # How many of the next writes are made, but answered with HTTP 500.
        self.answers_to_lose = 0
        self._added_with: dict[str, str] = {}

    def add_table(self, columns: dict[str, str | list[str]], base: str = "basTracker", table_id: str = "tbl1") -> Table:
        self.tables[base, table_id] = Table(base, table_id, dict(columns))
        return self.tables[base, table_id]

    def answer(self, request: Request, body: dict[str, Any]) -> dict[str, Any] | Reply:
        if not self.has_scope:
            raise Refusal(99991672, "Access denied. A scope is required.")
        if self.codes_to_give:
            raise Refusal(self.codes_to_give.pop(0), "the stand-in was told to refuse", 200)
        match request.method, *request.path.split("/")[3:]:
            case "GET", "v1", "apps", base, "tables", table_id, "fields":
                table = self._table(base, table_id)
                columns = [_column(table, *each) for each in table.columns.items()]
                return self.page(columns, request, default=20, most=100) | {"total": len(columns)}
            case "POST", "v1", "apps", base, "tables", table_id, "records", "search":
                return self._search(self._table(base, table_id), request, body)
            case "GET", "v1", "apps", base:
                table_id = next((table_id for its_base, table_id in self.tables if its_base == base), "")
                return {"app": {"app_token": base, "is_advanced": self._table(base, table_id).is_advanced}}
            case "POST", "v1", "apps", base, "tables", table_id, "records", "batch_get":
                rows, asked = self._table(base, table_id).rows, body["record_ids"]
                absent = [each for each in asked if each not in rows]
                return {"records": [rows[each] for each in asked if each in rows], "absent_record_ids": absent}
            case "POST", "v1", "apps", base, "tables", table_id, "records":
                return self._write(self._table(base, table_id), "", request, body["fields"])
            case "PUT", "v1", "apps", base, "tables", table_id, "records", record_id:
                return self._write(self._table(base, table_id), record_id, request, body["fields"])
        return Reply("404 page not found", 404)

    def _table(self, base: str, table_id: str) -> Table:
        if all(table.base != base for table in self.tables.values()):
            raise Refusal(1254040, "BaseTokenNotFound", 200)
        if (table := self.tables.get((base, table_id))) is None:
            raise Refusal(1254041, "TableIdNotFound", 200)
        if not table.is_shared:
            raise Refusal(91403, "Forbidden", 403)
        return table

    def _write(self, table: Table, record_id: str, request: Request, cells: dict[str, Any]) -> dict[str, Any]:
        if table.hides_rows:
            raise Refusal(1254302, "Permission denied.", 403)
        check_client_token(token := request.query.get("client_token", ""))
        check_cells(table.columns, cells)
        plain = {
            name: [each["id"] for each in value] if value and table.columns[name] == "people" else value
            for name, value in cells.items()
        }
        if not record_id:
            record_id = self._added_with.get(token) or table.add(plain, BOT_ID)
            self._added_with |= {token: record_id} if token else {}
        elif record_id in table.rows:
            table.change(record_id, plain, BOT_ID)
        else:
            raise Refusal(1254043, "RecordIdNotFound", 200)
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            raise Refusal(1255001, "InternalError", 500)
        return {"record": {"record_id": record_id, "fields": cells}}

    def _search(self, table: Table, request: Request, body: dict[str, Any]) -> dict[str, Any]:
        names = body.get("field_names") or list(table.columns)
        if not table.columns.keys() >= set(names):
            raise Refusal(1254045, "FieldNameNotFound", 200)
        rows = [
            (row if body.get("automatic_fields") else {"record_id": record_id})
            | {"fields": {name: value for name, value in row["fields"].items() if name in names}}
            for record_id, row in matching(table.columns, table.rows, body.get("filter")).items()
            if not (table.hides_rows or record_id in table.to_skip)
        ]
        page = self.page(rows, request, default=20, most=500)
        if not page["has_more"]:
            table.to_skip.clear()
        return page | {"total": len(rows)}


def choice_id(name: str) -> str:
    return f"optX{sha256(name.encode()).hexdigest()[:6]}"


def _column(table: Table, name: str, kind: str | list[str]) -> dict[str, Any]:
    if isinstance(kind, list):
        options = [{"id": choice_id(each), "name": each} for each in kind]
        return {"field_name": name, "type": TYPES["select"], "property": {"options": options}}
    other = table.draws_on or table.table_id
    settings = {"link": {"table_id": other}, "lookup": {"filter_info": {"target_table": other}}}
    return {"field_name": name, "type": TYPES[kind], "property": settings.get(kind)}


def _cell(kind: str | list[str], value: Any) -> Any:
    match kind, value:
        case "text", str():
            return [{"type": "text", "text": value}]
        case "people", list():
            return [{"id": open_id} for open_id in value]
        case "link", list():
            return {"link_record_ids": value}
        case "date", datetime():
            return int(milliseconds(value))
        case "date", date():
            return int(milliseconds(datetime.combine(value, time(), ZONE)))
    return value
