"""Reading approvals and approved leave. What people wrote in a form, and why they are away, never leaves here."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Annotated, Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from pydantic import AliasPath, AwareDatetime, BaseModel, BeforeValidator, Field, ValidationError

from connectors.errors import MalformedEvent, ServiceError
from connectors.feishu.reading import read, read_all
from connectors.feishu.times import from_milliseconds

READ_SCOPE = "approval:approval:readonly"
SUBSCRIBE_SCOPE = "approval:definition"
LEAVE_SCOPE = "attendance:task:readonly"
NO_SUCH_FORM = 1390002
NO_SUCH_INSTANCE = 1390003
ALREADY_SUBSCRIBED = 1390007
ATTENDANCE_HIDDEN = {1220004, 1220005}

LOCAL_TIME = re.compile(r"20\d\d-\d\d-\d\d \d\d:\d\d:\d\d")
WORKING_DAY = timedelta(hours=8)
MIDDAY_BREAK = time(12), time(14)

Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,80}$")]


class PendingTask(BaseModel):
    """A search result, which may be out of date."""

    instance_code: Code = Field(validation_alias=AliasPath("instance", "code"))
    id: Code = Field(validation_alias=AliasPath("task", "task_id"))
    approver_id: str | None = Field(None, validation_alias=AliasPath("task", "user_id"))


class Task(BaseModel):
    id: Code
    status: str
    approver_id: str | None = Field(None, validation_alias="open_id")
    started_at: AwareDatetime = Field(validation_alias="start_time")
    ended_at: Annotated[datetime | None, BeforeValidator(from_milliseconds)] = Field(None, validation_alias="end_time")

    @property
    def is_with_someone(self) -> bool:
        """An automatic step has no approver, and Feishu writes 0 for a time that has not come."""
        return bool(self.approver_id and self.started_at.timestamp())


class Instance(BaseModel):
    form_name: str = Field(validation_alias="approval_name")
    status: str
    applicant_id: str | None = Field(None, validation_alias="open_id")
    tasks: list[Task] = Field([], validation_alias="task_list")


class UnreadableInstance(Exception):
    pass


@dataclass(frozen=True, order=True)
class Span:
    starts_at: datetime
    ends_at: datetime


@dataclass(frozen=True)
class Absence:
    open_id: str
    approval_id: str
    span: Span


def pending_tasks(approval_code: str) -> Iterator[PendingTask]:
    query, body = {"user_id_type": "open_id"}, {"approval_code": approval_code, "task_status": "PENDING"}
    for row in read_all("/approval/v4/tasks/search", 200, query, body, key="task_list"):
        with suppress(ValidationError):
            yield PendingTask.model_validate(row)


def read_instance(code: str) -> Instance | None:
    """None if it no longer exists."""
    try:
        return Instance.model_validate(read(f"/approval/v4/instances/{quote(code, safe='')}"))
    except ValidationError:
        # Its message would quote the form.
        raise UnreadableInstance(code) from None
    except ServiceError as error:
        if error.code == NO_SUCH_INSTANCE:
            return None
        raise


def subscribe(approval_code: str) -> None:
    try:
        read(f"/approval/v4/approvals/{quote(approval_code, safe='')}/subscribe", body={})
    except ServiceError as error:
        if error.code != ALREADY_SUBSCRIBED:
            raise


def read_absences(open_ids: Sequence[str], first: date, last: date, withdrawn: bool = False) -> set[Absence]:
    """Leave that touches these days: at most 30 of them, and none after tomorrow."""
    body = {
        "user_ids": list(open_ids),
        "check_date_from": int(f"{first:%Y%m%d}"),
        "check_date_to": int(f"{last:%Y%m%d}"),
        "status": 3 if withdrawn else 2,
    }
    days = read("/attendance/v1/user_approvals/query", {"employee_type": "open_id"}, body).get("user_approvals")
    return {absence for day in days or [] for absence in _absences(day)}


def leave_spans(event: Mapping[str, Any], zone: tzinfo) -> list[Span]:
    """When the person of a leave event is away. Only the second version of the event has `leave_range`."""
    unit = event.get("leave_unit")
    is_in_days = unit in (1, 2, "DAY", "HALF_DAY")
    times = LOCAL_TIME.findall(str(event.get("leave_range", "")))
    times = times or [event.get("leave_start_time"), event.get("leave_end_time")]
    try:
        spans = sorted(_span(*pair, zone, is_in_days) for pair in zip(times[::2], times[1::2], strict=True))
    except ValueError as error:
        raise MalformedEvent(f"The dates of the leave cannot be read: {error}") from None
    # The range skips days off, but whoever is away on Friday and Monday is away in between.
    return [Span(spans[0].starts_at, spans[-1].ends_at)] if is_in_days else spans


def _absences(day: Any) -> Iterator[Absence]:
    match day:
        case {"user_id": str(open_id), "leaves": list(leaves)}:
            for leave in leaves:
                with suppress(LookupError, TypeError, ValueError, OSError):
                    zone = ZoneInfo(day.get("time_zone") or "UTC")
                    span = _span(leave["start_time"], leave["end_time"], zone, leave.get("unit") in (1, 3))
                    yield Absence(open_id, str(leave.get("approval_id", "")), span)


def _span(start: Any, end: Any, zone: tzinfo, is_in_days: bool) -> Span:
    starts_at, ends_at = _moment(start, zone), _moment(end, zone)
    if ends_at <= starts_at:
        raise ValueError("it does not end after it starts")
    # Feishu gives a day off as the hours of the shift, and our working day may be longer than that.
    if is_in_days or ends_at - starts_at >= WORKING_DAY:
        if starts_at.time() < MIDDAY_BREAK[0]:
            starts_at = datetime.combine(starts_at, time(), zone)
        if ends_at.time() > MIDDAY_BREAK[1]:
            ends_at = datetime.combine(ends_at + timedelta(days=1), time(), zone)
    return Span(starts_at, ends_at)


def _moment(text: Any, zone: tzinfo) -> datetime:
    if not (isinstance(text, str) and LOCAL_TIME.fullmatch(text)):
        raise ValueError(f"{text!r} is not a time like '2026-03-02 09:00:00'")
    return datetime.fromisoformat(text).replace(tzinfo=zone)
