"""Feishu's directory. Each change returns its event, without delivering it."""

from typing import Any
from uuid import uuid4

from sandbox.feishu.record import milliseconds, now
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.web import Request

ROOT = "0"
CALL_SCOPE = "contact:contact.base:readonly"
USER_FIELDS = {
    "contact:user.base:readonly": {"name"},
    "contact:user.department:readonly": {"department_ids", "leader_user_id", "orders"},
    "contact:user.employee:readonly": {"status", "job_title"},
}
DEPARTMENT_FIELDS = {
    "contact:department.base:readonly": {"name"},
    "contact:department.organize:readonly": {"parent_department_id", "leader_user_id"},
}

Row = dict[str, Any]


class Directory(Service):
    paths = ("/open-apis/contact/",)

    def __init__(self) -> None:
        super().__init__()
        self.departments: dict[str, Row] = {}
        self.users: dict[str, Row] = {}
        self.missing_scopes: set[str] = set()
        # The ids of the departments and people that the app may read. None means all members.
        self.data_range: set[str] | None = None
        self.too_large_to_recurse: set[str] = set()

    def put_department(self, department_id: str, name: str, parent: str = ROOT, leader: str = "") -> Row:
        change = "updated" if department_id in self.departments else "created"
        row = {"open_department_id": department_id, "name": name, "parent_department_id": parent}
        self.departments[department_id] = row | _leader(leader) | {"status": {"is_deleted": False}}
        return _event(f"contact.department.{change}_v3", self.departments[department_id])

    def put_user(self, open_id: str, name: str, *departments: str, leader: str = "", title: str = "") -> Row:
        """Adds or replaces them. The first department is their main one."""
        change, ids = "updated" if open_id in self.users else "created", departments or (ROOT,)
        self.users[open_id] = _leader(leader) | {
            "open_id": open_id,
            "name": name,
            "job_title": title,
            "mobile": "+8613000000000",
            "department_ids": sorted(ids),
            "orders": [{"department_id": each, "is_primary_dept": each == ids[0]} for each in sorted(ids)],
            "status": {"is_activated": True, "is_resigned": False, "is_exited": False, "is_unjoin": False},
        }
        return _event(f"contact.user.{change}_v3", self.users[open_id] | {"department_ids": []})

    def resign(self, open_id: str) -> Row:
        self.users[open_id]["status"]["is_resigned"] = True
        return _event("contact.user.deleted_v3", self.users[open_id] | {"department_ids": []})

    def answer(self, request: Request, body: Row) -> Row:
        if CALL_SCOPE in self.missing_scopes:
            raise Refusal(99991672, "Access denied. A scope is required.")
        match request.path.split("/")[4:]:
            case ["scopes"]:
                page = self.page(sorted(self.data_range or ()), request, 50, 100)
                ids = page.pop("items")
                departments = [each for each in ids if each in self.departments]
                return page | {"department_ids": departments, "user_ids": [each for each in ids if each in self.users]}
            case ["departments", department_id]:
                self._admit(department_id)
                return {"department": self._shown(self.departments[department_id], DEPARTMENT_FIELDS)}
            case ["departments", department_id, "children"]:
                rows = self._children(department_id, request.query.get("fetch_child", "").lower() == "true")
                return self.page([self._shown(row, DEPARTMENT_FIELDS) for row in rows], request, 10, 50)
            case ["users", "find_by_department"]:
                rows = self._members(request.query.get("department_id", ""))
                return self.page([self._shown(row, USER_FIELDS) for row in rows], request, 10, 50)
            case ["users", open_id]:
                return {"user": self._shown(self._user(open_id), USER_FIELDS)}
        raise Refusal(99992402, "The stand-in does not have this call.", 404)

    def _children(self, department_id: str, recurse: bool) -> list[Row]:
        self._admit(department_id)
        if recurse and department_id in self.too_large_to_recurse:
            raise Refusal(43010, "big dept forbid recursion error")
        return [
            row
            for each, row in self.departments.items()
            if department_id in self._lineage(each)[1 : None if recurse else 2]
        ]

    def _members(self, department_id: str) -> list[Row]:
        self._admit(department_id)
        present = [row for row in self.users.values() if not row["status"]["is_resigned"]]
        return [row for row in present if department_id in row["department_ids"]]

    def _user(self, open_id: str) -> Row:
        if not (row := self.users.get(open_id)):
            raise Refusal(99992351, f"{open_id!r} is not a valid open_id")
        if not any(map(self._is_in_range, [open_id, *row["department_ids"]])):
            raise Refusal(41050, "no user authority error", 403)
        return row

    def _admit(self, department_id: str) -> None:
        if not (department_id in {ROOT, *self.departments} and self._is_in_range(department_id)):
            raise Refusal(40004, "no dept authority error", 403)

    def _is_in_range(self, some_id: str) -> bool:
        return self.data_range is None or not self.data_range.isdisjoint(self._lineage(some_id))

    def _lineage(self, some_id: str) -> list[str]:
        row = self.departments.get(some_id)
        return [some_id, *(self._lineage(row["parent_department_id"]) if row else [])]

    def _shown(self, row: Row, fields: dict[str, set[str]]) -> Row:
        withheld = {name for scope in self.missing_scopes for name in fields.get(scope, ())}
        return {name: value for name, value in row.items() if name not in withheld}


def _leader(open_id: str) -> Row:
    return {"leader_user_id": open_id} if open_id else {}


def _event(event_type: str, row: Row) -> Row:
    header = {"event_id": uuid4().hex, "event_type": event_type, "create_time": milliseconds(now()), "token": ""}
    return {"schema": "2.0", "header": header, "event": {"object": row}}
