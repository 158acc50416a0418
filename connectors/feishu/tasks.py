"""Reading Feishu task lists, and adding or changing a task."""

import logging
import re
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from connectors.errors import MaybeTaken, ServiceError
from connectors.feishu.reading import read, read_all
from connectors.feishu.times import from_milliseconds, to_milliseconds
from connectors.feishu.transport import call
from connectors.feishu.writing import write

log = logging.getLogger(__name__)

INVALID, FORBIDDEN, DELETED = 1470400, 1470403, 1470404
# The `mode` of a task that is complete only when every assignee has finished.
EVERYONE = 1
GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
ID = re.compile(r"[\w-]{1,100}", re.ASCII)
# Feishu allows ten of these calls a second.
SECONDS_BETWEEN_DETAILS = 0.1


@dataclass(frozen=True)
class Task:
    guid: str
    title: str
    is_done: bool
    completed_at: datetime | None
    due_at: datetime | None
    due_on: date | None
    assignees: tuple[str, ...]
    has_subtasks: bool
    # A list's own listing does not tell the rest.
    finished: frozenset[str] = frozenset()
    lists: frozenset[str] | None = None
    parent: str = ""
    description: str | None = None
    # The tasks that must be done first.
    after: tuple[str, ...] | None = None
    needs_everyone: bool = False
    created_at: datetime | None = None

    @property
    def url(self) -> str:
        brand = "larksuite.com" if "larksuite" in settings.FEISHU_BASE_URL else "feishu.cn"
        return f"https://applink.{brand}/client/todo/detail?guid={self.guid}"


@dataclass(frozen=True)
class Comment:
    id: str
    author: str
    at: datetime


def list_guid(address: str) -> str:
    """The guid in a list's link, or the guid itself. A ValueError says what is wrong with it."""
    try:
        link = urlsplit(address)
    except ValueError:
        link = urlsplit("")
    if link.path.endswith("/todo/detail"):
        raise ValueError(_("That is the link of one task. Copy the link of its list."))
    guid = parse_qs(link.query).get("guid", [address])[0]
    if not GUID.fullmatch(guid):
        raise ValueError(_("No list's guid is in that. Copy the list's link, which has guid= in it."))
    return guid.lower()


def open_tasks(guid: str) -> list[Task]:
    rows = read_all(f"/task/v2/tasklists/{guid}/tasks", 100, {"completed": "false"})
    return [task for row in rows if (task := _task(row))]


def open_subtasks(guid: str) -> list[Task]:
    time.sleep(SECONDS_BETWEEN_DETAILS)
    try:
        rows = list(read_all(f"/task/v2/tasks/{guid}/subtasks", 100))
    except ServiceError as error:
        if error.code in (FORBIDDEN, DELETED):
            return []
        raise
    return [replace(task, parent=guid) for row in rows if (task := _detailed(row)) and not task.is_done]


def get_task(guid: str) -> Task | None:
    """None if it was deleted, or is in no list that the app can read."""
    time.sleep(SECONDS_BETWEEN_DETAILS)
    if (data := _read_if_there(f"/task/v2/tasks/{guid}")) is None:
        return None
    if task := _detailed(data.get("task")):
        return task
    raise MaybeTaken(f"Feishu's answer about task {guid} held no task")


def latest_comments(guid: str) -> list[Comment]:
    """The newest comment of each person who wrote lately. Their words go no further than this function."""
    latest: dict[str, Comment] = {}
    for row in _comments(guid):
        match row:
            case {"id": str(comment_id), "creator": {"type": "user", "id": str(author)}, "created_at": written}:
                if ID.fullmatch(comment_id) and (at := from_milliseconds(written)):
                    latest.setdefault(author, Comment(comment_id, author, at))
    return list(latest.values())


def add_task(
    key: str, title: str, description: str, due: datetime | None, assignees: Collection[str], creator: str
) -> None:
    """The task is the app's own, so `creator` follows it in order to see it."""
    roles = {creator: "follower"} | dict.fromkeys(assignees, "assignee")
    members = [{"id": open_id, "type": "user", "role": role} for open_id, role in roles.items()]
    body: dict[str, Any] = {"summary": title, "description": description, "members": members, "client_token": key}
    if due:
        body["due"] = {"timestamp": str(to_milliseconds(due)), "is_all_day": False}
    write("POST", "/task/v2/tasks", body)


def has_comment(guid: str, text: str) -> bool:
    return any(row.get("content") == text for row in _comments(guid))


def add_comment(guid: str, text: str) -> None:
    """It has no idempotency key, so it is never repeated blindly."""
    call("POST", "/task/v2/comments", body={"resource_type": "task", "resource_id": guid, "content": text})


def change_task(guid: str, *, completed_at: datetime | None, due: datetime | date | None) -> None:
    """Feishu refuses to complete a task twice, so this is not repeated blindly either."""
    fields: dict[str, Any] = {}
    if completed_at:
        fields["completed_at"] = str(to_milliseconds(completed_at))
    if due:
        moment = due if isinstance(due, datetime) else datetime(due.year, due.month, due.day, tzinfo=UTC)
        fields["due"] = {"timestamp": str(to_milliseconds(moment)), "is_all_day": not isinstance(due, datetime)}
    call("PATCH", f"/task/v2/tasks/{guid}", body={"task": fields, "update_fields": list(fields)})


def _comments(guid: str) -> list[dict[str, Any]]:
    query = {"resource_type": "task", "resource_id": guid, "direction": "desc", "page_size": "100"}
    return _rows(_read_if_there("/task/v2/comments", query) or {}, "items")


def _read_if_there(path: str, query: dict[str, str] | None = None) -> dict[str, Any] | None:
    try:
        return read(path, query)
    except ServiceError as error:
        if error.code in (FORBIDDEN, DELETED):
            return None
        raise


def _task(row: Any) -> Task | None:
    if not (isinstance(row, dict) and isinstance(row.get("guid"), str) and ID.fullmatch(row["guid"])):
        log.warning("Feishu sent a task with no usable guid")
        return None
    due = row["due"] if isinstance(row.get("due"), dict) else {}
    moment, is_all_day = from_milliseconds(due.get("timestamp")), due.get("is_all_day")
    people = [member for member in _rows(row, "members") if member.get("type", "user") == "user"]
    return Task(
        guid=row["guid"],
        title=str(row.get("summary") or "").strip(),
        is_done=_is_completed(row),
        completed_at=from_milliseconds(row.get("completed_at")),
        due_at=None if is_all_day else moment,
        # A whole day is sent as its midnight in UTC, whatever the zone of the people concerned.
        due_on=moment.date() if moment and is_all_day else None,
        assignees=tuple(str(member.get("id")) for member in people if member.get("role") == "assignee"),
        has_subtasks=bool(row.get("subtask_count")),
    )


def _detailed(row: Any) -> Task | None:
    if not (task := _task(row)):
        return None
    return replace(
        task,
        parent=str(row.get("parent_task_guid") or ""),
        description=str(row.get("description") or ""),
        after=tuple(str(each.get("task_guid")) for each in _rows(row, "dependencies") if each.get("type") == "prev"),
        needs_everyone=row.get("mode") == EVERYONE,
        created_at=from_milliseconds(row.get("created_at")),
        finished=frozenset(str(part.get("id")) for part in _rows(row, "assignee_related") if _is_completed(part)),
        lists=frozenset(str(place.get("tasklist_guid")) for place in _rows(row, "tasklists")),
    )


def _is_completed(row: dict[str, Any]) -> bool:
    return row.get("completed_at") not in ("0", 0, "", None)


def _rows(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    rows = parent.get(key)
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []
