"""Reading Bitable tables, and the many shapes of their cells."""

import logging
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu.reading import read_all
from connectors.feishu.times import from_milliseconds

log = logging.getLogger(__name__)

ID = re.compile(r"[A-Za-z0-9]{1,50}")
TABLE_ID = re.compile(r"\btbl[A-Za-z0-9]{1,47}\b")
# A formula with no date format gives a spreadsheet's count of days. These are the years 2000 to 2099.
DAY_ZERO, DAY_NUMBERS = datetime(1899, 12, 30), range(36526, 73051)  # noqa: DTZ001
WRITTEN_DATE = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?(?:[ T](\d{1,2}):(\d\d)(?::\d\d)?)?")


class Type(IntEnum):
    TEXT = 1
    NUMBER = 2
    SELECT = 3
    MULTI_SELECT = 4
    DATE = 5
    CHECKBOX = 7
    PEOPLE = 11
    PHONE = 13
    URL = 15
    LINK = 18
    LOOKUP = 19
    FORMULA = 20
    TWO_WAY_LINK = 21
    CREATED_AT = 1001
    CHANGED_AT = 1002
    CREATED_BY = 1003
    CHANGED_BY = 1004
    SERIAL = 1005


COMPUTED = {Type.LOOKUP, Type.FORMULA}
WORDS = {Type.TEXT, Type.NUMBER, Type.SELECT, Type.MULTI_SELECT, Type.PHONE, Type.URL, Type.SERIAL, *COMPUTED}
DATES = {Type.DATE, Type.CREATED_AT, Type.CHANGED_AT, *COMPUTED}
LINKS = {Type.LINK, Type.TWO_WAY_LINK}
PEOPLE = {Type.PEOPLE, Type.CREATED_BY, Type.CHANGED_BY, *COMPUTED}


@dataclass(frozen=True)
class TableLink:
    """`token` is the base's own, or that of the wiki page that holds it."""

    host: str
    is_wiki: bool
    token: str
    table_id: str

    def __str__(self) -> str:
        return f"https://{self.host}/{'wiki' if self.is_wiki else 'base'}/{self.token}?table={self.table_id}"

    def to_record(self, record_id: str) -> str:
        return f"{self}&record={record_id}"


@dataclass(frozen=True)
class Column:
    type: int
    choices: tuple[str, ...]
    names_by_id: dict[str, str] = field(default_factory=dict)
    # Those that a link points at, or that a formula or a lookup draws on.
    tables: tuple[str, ...] = ()
    # A date column that shows the hour.
    shows_time: bool = False


@dataclass(frozen=True)
class Record:
    """An empty cell is absent from `cells`. A cell of a shape that does not fit the question reads as empty."""

    id: str
    cells: dict[str, Any]
    changed_by: str | None
    changed_at: datetime | None
    created_at: datetime | None = None

    def words(self, column: str) -> list[str]:
        """One entry for each choice or number. The segments of a text make one entry."""
        values = self.values(column)
        text = "".join(str(value.get("text") or "") for value in values if isinstance(value, dict))
        plain = [str(value) for value in values if type(value) in (str, int, float)]
        return [word.strip() for word in (text, *plain) if word.strip()]

    def text(self, column: str) -> str:
        return ", ".join(self.words(column))

    def people(self, column: str) -> list[str]:
        return [str(value["id"]) for value in self.values(column) if isinstance(value, dict) and "id" in value]

    def names(self, column: str) -> list[str]:
        """Of the people, groups or files in a cell."""
        return [str(value["name"]) for value in self.values(column) if isinstance(value, dict) and "name" in value]

    def moment(self, column: str) -> datetime | None:
        """The latest, if a lookup brings several."""
        return max(filter(None, map(_moment, [*self.values(column), self.text(column)])), default=None)

    def links(self, column: str) -> list[str]:
        """The ids of the rows that it links to."""
        cells = [value.get("link_record_ids") for value in self.values(column) if isinstance(value, dict)]
        return [each for each in _flat(cells) if isinstance(each, str) and ID.fullmatch(each)]

    def is_ticked(self, column: str) -> bool:
        values = self.values(column)
        return bool(values) and all(value is True for value in values)

    def values(self, column: str) -> list[Any]:
        return _flat(self.cells.get(column))


def table_link(address: str) -> TableLink:
    """A ValueError says what is wrong with the link."""
    try:
        link = urlsplit(address)
    except ValueError:
        link = urlsplit("")
    place, _slash, token = link.path.strip("/").partition("/")
    if link.scheme != "https" or not link.hostname or place not in ("base", "wiki") or not ID.fullmatch(token):
        raise ValueError(_("That is not the link of a Bitable. It starts with https:// and has /base/ or /wiki/."))
    table_id = parse_qs(link.query).get("table", [""])[0]
    if not (table_id.startswith("tbl") and ID.fullmatch(table_id)):
        raise ValueError(_("The link names no table. Open the table and copy the address that has table=tbl in it."))
    return TableLink(link.netloc.rpartition("@")[2].lower(), place == "wiki", token, table_id)


def columns(base: str, table_id: str, is_polling: bool = True) -> dict[str, Column]:
    found = {}
    for row in read_all(f"/bitable/v1/apps/{base}/tables/{table_id}/fields", 100, is_polling=is_polling):
        match row:
            case {"field_name": str(name), "type": int(kind)}:
                found[name] = _column(kind, row.get("property"))
    return found


def records(base: str, table_id: str, names: Collection[str]) -> list[Record]:
    """Every row, with only the named columns."""
    body = {"field_names": sorted(names), "automatic_fields": True}
    return as_records(read_all(f"/bitable/v1/apps/{base}/tables/{table_id}/records/search", 500, body=body), table_id)


def as_records(rows: Iterable[Any], table_id: str) -> list[Record]:
    found = []
    for row in rows:
        match row:
            case {"record_id": str(record_id), "fields": dict(cells)} if ID.fullmatch(record_id):
                editor = row.get("last_modified_by")
                changed_by = str(editor.get("id")) if isinstance(editor, dict) else None
                times = (from_milliseconds(row.get(name)) for name in ("last_modified_time", "created_time"))
                found.append(Record(record_id, cells, changed_by, *times))
            case _:
                log.warning("Feishu sent a row of table %s with no usable id or cells", table_id)
    return found


def _column(kind: int, settings: Any) -> Column:
    match settings:
        case {"options": list(listed)} | {"type": {"ui_property": {"options": list(listed)}}}:
            options = [each for each in listed if isinstance(each, dict)]
        case _:
            options = []
    names = tuple(str(each.get("name", "")) for each in options)
    by_id = {str(each["id"]): name for each, name in zip(options, names, strict=True) if "id" in each}
    tables = tuple(dict.fromkeys(TABLE_ID.findall(str(settings)))) if kind in LINKS | COMPUTED else ()
    shows_time = isinstance(settings, dict) and "HH" in str(settings.get("date_formatter"))
    return Column(kind, () if kind in COMPUTED else names, by_id, tables, shows_time)


def _moment(value: Any) -> datetime | None:
    zone = timezone.get_default_timezone()
    if isinstance(value, str):
        with suppress(ValueError):
            if written := WRITTEN_DATE.fullmatch(value.strip()):
                year, month, day, hour, minute = map(int, written.groups("0"))
                return datetime(year, month, day, hour, minute, tzinfo=zone)
        return None
    if type(value) in (int, float) and DAY_NUMBERS.start <= value < DAY_NUMBERS.stop:
        return (DAY_ZERO + timedelta(minutes=round(value * 24 * 60))).replace(tzinfo=zone)
    moment = from_milliseconds(value)
    return moment if moment and moment.year >= 2000 else None


def _flat(cell: Any) -> list[Any]:
    """A formula or lookup wraps its result as {type, value}, and the result may be another one's."""
    match cell:
        case None:
            return []
        case {"type": int(), "value": result}:
            return _flat(result)
        case list():
            return [value for each in cell for value in _flat(each)]
    return [cell]
