"""Feishu's approvals, and the leave that Attendance knows of. Each change returns its events, undelivered."""

import json
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import count
from typing import Any
from uuid import uuid4

from sandbox.feishu.record import milliseconds, now
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.tenant import APP_ID
from sandbox.feishu.users import DEVICE_ZONE, TENANT_KEY
from sandbox.feishu.web import Request

APPROVED, WITHDRAWN = 2, 3
# What people write in a form. None of it may be kept.
CONTENT = "报价十八万"
REASON = "复查甲状腺"

Row = dict[str, Any]


@dataclass
class Leave:
    open_id: str
    starts_at: datetime
    ends_at: datetime
    in_days: bool
    approval_id: str
    status: int = APPROVED


class Approvals(Service):
    paths = ("/open-apis/approval/", "/open-apis/attendance/")

    def __init__(self) -> None:
        super().__init__()
        self.forms: dict[str, str] = {}
        self.instances: dict[str, Row] = {}
        self.leaves: dict[str, Leave] = {}
        self.subscribed: set[str] = set()
        self.missing_scopes: set[str] = set()
        self.hidden_from_attendance: set[str] = set()
        # While set, the search gives these rows, as it does when it lags.
        self.lagging_search: list[Row] | None = None
        self._ids = count(7_000_000_001)

    def add_form(self, approval_code: str, name: str) -> None:
        self.forms[approval_code] = name

    def submit(self, form: str, code: str, applicant: str, *approvers: str, at: datetime | None = None) -> list[Row]:
        self.instances[code] = {
            "approval_code": form,
            "approval_name": self.forms[form],
            "instance_code": code,
            "open_id": applicant,
            "form": json.dumps([{"type": "textarea", "value": CONTENT}], ensure_ascii=False),
            "task_list": [],
        }
        return [self._set_status(code, "PENDING"), *(self._add_task(code, each, at) for each in approvers)]

    def decide(self, code: str, approver: str, status: str = "APPROVED", then: str = "") -> list[Row]:
        """APPROVED, REJECTED or TRANSFERRED. `then` is who has it next."""
        events = [self._end_task(code, task, status) for task in self._pending(code) if task["open_id"] == approver]
        if then:
            return [*events, self._add_task(code, then)]
        return events + (self.end(code, status) if status == "REJECTED" or not self._pending(code) else [])

    def end(self, code: str, status: str = "CANCELED") -> list[Row]:
        """By default, the applicant withdraws it."""
        return [self._set_status(code, status), *(self._end_task(code, task, "DONE") for task in self._pending(code))]

    def grant_leave(self, code: str, open_id: str, start: datetime, end: datetime, in_days: bool = True) -> list[Row]:
        self.leaves[code] = Leave(open_id, start, end, in_days, str(next(self._ids)))
        both = {"instance_code": code, "open_id": open_id, "leave_reason": REASON}
        both |= {"leave_start_time": _local(start), "leave_end_time": _local(end)}
        detail = {"leave_range": f"[[{_local(start)},{_local(end)}]]", "origin_instance_code": ""}
        return [
            _event("leave_approval", **both, leave_type="病假", leave_unit=2 if in_days else 3),
            _event("leave_approvalV2", **both, **detail, leave_unit="HALF_DAY" if in_days else "HOUR"),
        ]

    def revert_leave(self, code: str) -> list[Row]:
        self.leaves[code].status = WITHDRAWN
        return [_event("leave_approval_revert", instance_code=code, operate_time=int(now().timestamp()))]

    def pending_rows(self, form: str) -> list[Row]:
        return [
            {
                "approval": {"code": form, "name": self.forms[form]},
                "instance": {"code": code, "user_id": instance["open_id"], "status": "pending"},
                "task": {"task_id": task["id"], "user_id": task["open_id"], "status": "pending"},
            }
            for code, instance in self.instances.items()
            if instance["approval_code"] == form
            for task in self._pending(code)
        ]

    def answer(self, request: Request, body: Row) -> Row:
        match [request.method, *request.path.split("/")[4:]]:
            case ["POST", "tasks", "search"] if body.get("task_status") == "PENDING":
                self._admit("approval:approval:readonly", form := body.get("approval_code", ""))
                if int(request.query.get("page_size", 10)) < 5:
                    raise Refusal(1390001, "param is invalid")
                return self.page(self.lagging_search or self.pending_rows(form), request, 10, 200, key="task_list")
            case ["GET", "instances", code]:
                self._admit("approval:approval:readonly")
                if code not in self.instances:
                    raise Refusal(1390003, "instance code not found")
                return self.instances[code]
            case ["POST", "approvals", form, "subscribe"]:
                self._admit("approval:definition", form)
                if form in self.subscribed:
                    raise Refusal(1390007, "subscription existed")
                self.subscribed.add(form)
                return {}
            case ["POST", "user_approvals", "query"] if request.query.get("employee_type") == "open_id":
                self._admit("attendance:task:readonly")
                return {"user_approvals": self._leave_days(body)}
        raise Refusal(1390001, "param is invalid")

    def _admit(self, scope: str, form: str | None = None) -> None:
        if scope in self.missing_scopes:
            raise Refusal(99991672, "Access denied. A scope is required.")
        if form is not None and form not in self.forms:
            raise Refusal(1390002, "approval code not found")

    def _leave_days(self, body: Row) -> list[Row]:
        first, last = (date.fromisoformat(str(body[key])) for key in ("check_date_from", "check_date_to"))
        if not 0 <= (last - first).days <= 30 or last > now().astimezone(DEVICE_ZONE).date() + timedelta(days=1):
            raise Refusal(1220001, "The dates span over 30 days, or go past tomorrow.")
        if self.hidden_from_attendance.intersection(body["user_ids"]):
            raise Refusal(1220004, "user_id is not exist or does not have permission")
        days = [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
        return [
            {"user_id": leave.open_id, "date": f"{day:%Y%m%d}", "time_zone": DEVICE_ZONE.key, "leaves": [_row(leave)]}
            for leave in self.leaves.values()
            if leave.open_id in body["user_ids"] and leave.status == body.get("status", APPROVED)
            for day in days
            if _local(leave.starts_at) <= f"{day} 23:59:59" and f"{day} 00:00:00" < _local(leave.ends_at)
        ]

    def _pending(self, code: str) -> list[Row]:
        return [task for task in self.instances[code]["task_list"] if task["status"] == "PENDING"]

    def _add_task(self, code: str, approver: str, at: datetime | None = None) -> Row:
        task = {"id": str(next(self._ids)), "open_id": approver, "status": "PENDING", "end_time": "0"}
        self.instances[code]["task_list"].append(task := task | {"start_time": milliseconds(at or now())})
        return self._news("approval_task", code, task_id=task["id"], open_id=approver, status="PENDING")

    def _end_task(self, code: str, task: Row, status: str) -> Row:
        task |= {"status": status, "end_time": milliseconds(now())}
        return self._news("approval_task", code, task_id=task["id"], open_id=task["open_id"], status=status)

    def _set_status(self, code: str, status: str) -> Row:
        self.instances[code]["status"] = status
        return self._news("approval_instance", code, status=status)

    def _news(self, kind: str, code: str, **fields: str) -> Row:
        form = self.instances[code]["approval_code"]
        return _event(kind, approval_code=form, instance_code=code, operate_time=milliseconds(now()), **fields)


def _row(leave: Leave) -> Row:
    times = {"start_time": _local(leave.starts_at), "end_time": _local(leave.ends_at)}
    return {"approval_id": leave.approval_id, "unit": 3 if leave.in_days else 2, "reason": REASON, **times}


def _local(moment: datetime) -> str:
    return f"{moment.astimezone(DEVICE_ZONE):%Y-%m-%d %H:%M:%S}"


def _event(kind: str, **fields: Any) -> Row:
    event = {"type": kind, "app_id": APP_ID, "tenant_key": TENANT_KEY, **fields}
    return {
        "uuid": uuid4().hex,
        "ts": f"{now().timestamp():.6f}",
        "token": "",
        "type": "event_callback",
        "event": event,
    }
