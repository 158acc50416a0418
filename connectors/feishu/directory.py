"""Reading departments and people from Feishu's directory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from connectors.errors import ServiceError
from connectors.feishu.reading import read, read_all

SCOPE = "contact:contact.base:readonly"
ROOT = "0"
PAGE = 50
DEPARTMENT_OUT_OF_RANGE = 40004
TOO_LARGE_TO_RECURSE = 43010
USER_HIDDEN = {41012, 41050, 99992351, 99992361}

# Without its scope a field is left out, with no error. These are never blank, so their absence shows which is missing.
USER_SCOPES = {
    "name": "contact:user.base:readonly",
    "department_ids": "contact:user.department:readonly",
    "status": "contact:user.employee:readonly",
}
DEPARTMENT_SCOPES = {
    "name": "contact:department.base:readonly",
    "parent_department_id": "contact:department.organize:readonly",
}


@dataclass(frozen=True)
class Unit:
    """A department."""

    id: str
    name: str
    parent_id: str
    leader_id: str
    missing_scopes: frozenset[str]


@dataclass(frozen=True)
class Member:
    open_id: str
    name: str
    title: str
    unit_id: str
    leader_id: str
    has_joined: bool
    has_left: bool
    missing_scopes: frozenset[str]


def read_directory() -> tuple[list[Unit], list[Member]]:
    """All that lies in the app's data range."""
    try:
        units, tops, loners = list(_below(ROOT)), [ROOT], []
    except ServiceError as error:
        if error.code != DEPARTMENT_OUT_OF_RANGE:
            raise
        tops, loners = _in_range("department_ids"), _in_range("user_ids")
        units = _units(read(f"/contact/v3/departments/{quote(top, safe='')}").get("department") for top in tops)
        units += [unit for top in tops for unit in _below(top)]
    by_id = {unit.id: unit for unit in units}
    found = [
        _member(row)
        for unit_id in dict.fromkeys([*tops, *by_id])
        for row in read_all("/contact/v3/users/find_by_department", PAGE, {"department_id": unit_id})
    ]
    found += map(read_member, loners)
    return list(by_id.values()), list({member.open_id: member for member in found if member}.values())


def read_member(open_id: str) -> Member | None:
    """Leavers can be read too. None if Feishu will not say, which does not mean that they have left."""
    try:
        return _member(read(f"/contact/v3/users/{quote(open_id, safe='')}").get("user"))
    except ServiceError as error:
        if error.code in USER_HIDDEN:
            return None
        raise


def _in_range(key: str) -> list[str]:
    return [each for each in read_all("/contact/v3/scopes", 100, key=key) if isinstance(each, str)]


def _below(unit_id: str) -> Iterator[Unit]:
    path = f"/contact/v3/departments/{quote(unit_id, safe='')}/children"
    try:
        yield from _units(read_all(path, PAGE, {"fetch_child": "true"}))
    except ServiceError as error:
        if error.code != TOO_LARGE_TO_RECURSE:
            raise
        for child in _units(read_all(path, PAGE)):
            yield child
            yield from _below(child.id)


def _units(rows: Iterable[Any]) -> list[Unit]:
    return [
        Unit(
            id=row["open_department_id"],
            name=_text(row, "name"),
            parent_id=_text(row, "parent_department_id"),
            leader_id=_text(row, "leader_user_id"),
            missing_scopes=_missing(row, DEPARTMENT_SCOPES),
        )
        for row in rows
        if _text(row, "open_department_id") and not _flag(row.get("status"), "is_deleted")
    ]


def _member(row: Any) -> Member | None:
    if not _text(row, "open_id"):
        return None
    status = row.get("status")
    primary = [_text(order, "department_id") for order in _list(row, "orders") if _flag(order, "is_primary_dept")]
    return Member(
        open_id=row["open_id"],
        name=_text(row, "name"),
        title=_text(row, "job_title"),
        unit_id=str(next(iter(primary + _list(row, "department_ids")), ROOT)),
        leader_id=_text(row, "leader_user_id"),
        has_joined=not _flag(status, "is_unjoin"),
        has_left=_flag(status, "is_resigned") or _flag(status, "is_exited"),
        missing_scopes=_missing(row, USER_SCOPES),
    )


def _missing(row: dict[str, Any], scopes: dict[str, str]) -> frozenset[str]:
    return frozenset(scope for field, scope in scopes.items() if row.get(field) in (None, ""))


def _text(row: Any, key: str) -> str:
    value = row.get(key) if isinstance(row, dict) else None
    return value.strip() if isinstance(value, str) else ""


def _flag(row: Any, key: str) -> bool:
    return isinstance(row, dict) and row.get(key) is True


def _list(row: dict[str, Any], key: str) -> list[Any]:
    value = row.get(key)
    return value if isinstance(value, list) else []
