"""Task lists, their tasks and the comments on them."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from typing import Any
from uuid import NAMESPACE_URL, uuid4, uuid5

from sandbox.feishu.cards import is_user
from sandbox.feishu.record import milliseconds, now
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.web import Reply, Request


def guid_of(name: str) -> str:
    """The same for the same name, so that a demo that restarts finds its own tasks again."""
    return str(uuid5(NAMESPACE_URL, name))


@dataclass
class Task:
    """Change it by assigning to its fields. People are open_ids, and `lists` holds the names of lists."""

    guid: str
    title: str
    lists: list[str]
    assignees: list[str]
    due: datetime | date | None
    description: str = ""
    followers: list[str] = field(default_factory=list)
    completed_at: datetime | None = None
    # Assignees who have ticked off their own part.
    finished: list[str] = field(default_factory=list)
    comments: list[dict[str, Any]] = field(default_factory=list)
    parent: str = ""
    # Guids of the tasks that must be done first.
    after: list[str] = field(default_factory=list)
    needs_everyone: bool = False
    created_at: datetime = field(default_factory=now)
    subtasks: list["Task"] = field(default_factory=list)
    # Sent in place of what the fields above would give.
    garbled: dict[str, Any] = field(default_factory=dict)

    def complete(self) -> None:
        self.completed_at = now()

    def comment(self, author: str, text: str, at: datetime | None = None) -> None:
        number = uuid5(NAMESPACE_URL, f"{self.guid}/{len(self.comments)}").int >> 65
        creator = {"id": author, "type": "user" if author.startswith("ou_") else "app"}
        written = milliseconds(at or now())
        self.comments.append({"id": str(number), "content": text, "creator": creator, "created_at": written})

    def summary(self) -> dict[str, Any]:
        roles = (("follower", self.followers), ("assignee", self.assignees))
        row = {
            "guid": self.guid,
            "summary": self.title,
            "completed_at": milliseconds(self.completed_at) if self.completed_at else "0",
            "members": [{"id": each, "type": "user", "role": role} for role, people in roles for each in people],
            "subtask_count": len(self.subtasks),
        }
        if isinstance(self.due, datetime):
            row["due"] = {"timestamp": milliseconds(self.due), "is_all_day": False}
        elif self.due:
            row["due"] = {"timestamp": milliseconds(datetime.combine(self.due, time(), UTC)), "is_all_day": True}
        return row | self.garbled

    def details(self) -> dict[str, Any]:
        return self.summary() | {
            "status": "done" if self.completed_at else "todo",
            "description": self.description,
            "parent_task_guid": self.parent,
            "dependencies": [{"type": "prev", "task_guid": guid} for guid in self.after],
            "mode": 1 if self.needs_everyone else 2,
            "created_at": milliseconds(self.created_at),
            "tasklists": [{"tasklist_guid": guid_of(name)} for name in self.lists],
            "assignee_related": [
                {"id": each, "completed_at": milliseconds(now()) if each in self.finished else "0"}
                for each in self.assignees
            ],
        }


class Tasks(Service):
    paths = ("/open-apis/task/",)

    def __init__(self) -> None:
        super().__init__()
        self.lists: dict[str, str] = {}
        self.tasks: dict[str, Task] = {}
        # Names of lists that the app is no member of.
        self.unshared: set[str] = set()
        self.scopes = {"task:tasklist:read", "task:task:read", "task:task:write", "task:comment:read"}
        self.scopes.add("task:comment:write")
        # How many of the next comments and changes are made, but answered with HTTP 500.
        self.answers_to_lose = 0
        # Guids of tasks that the next listing passes over, as when the list is reordered between two pages.
        self.to_skip: set[str] = set()

    def add_list(self, name: str) -> str:
        """Returns the link that a person would copy."""
        self.lists[guid_of(name)] = name
        return f"https://applink.feishu.cn/client/todo/task_list?guid={guid_of(name)}"

    def add_task(self, list_name: str, title: str, *assignees: str, due: datetime | date | None = None) -> Task:
        task = Task(guid_of(f"{list_name}/{title}"), title, [list_name], list(assignees), due)
        self.tasks[task.guid] = task
        return task

    def add_subtask(self, parent: Task, title: str, *assignees: str, due: datetime | date | None = None) -> Task:
        task = Task(guid_of(f"{parent.guid}/{title}"), title, [], list(assignees), due, parent=parent.guid)
        parent.subtasks.append(task)
        self.tasks[task.guid] = task
        return task

    def delete(self, task: Task) -> None:
        del self.tasks[task.guid]

    def answer(self, request: Request, body: dict[str, Any]) -> dict[str, Any] | Reply:
        match request.method, *request.path.split("/")[3:]:
            case "GET", "v2", "tasklists", guid, "tasks":
                self._require("task:tasklist:read")
                return self._listing(guid, request)
            case "GET", "v2", "tasks", guid:
                self._require("task:task:read")
                return {"task": self._task(guid).details()}
            case "GET", "v2", "tasks", guid, "subtasks":
                self._require("task:task:read")
                return self.page([each.details() for each in self._task(guid).subtasks], request, 50, 100)
            case "PATCH", "v2", "tasks", guid:
                self._require("task:task:write")
                _change(self._task(guid), {name: body["task"].get(name) for name in body["update_fields"]})
                return self._written({"task": self._task(guid).details()})
            case "POST", "v2", "comments":
                self._require("task:comment:write")
                if not 0 < len(body["content"]) <= 3000:
                    raise Refusal(1470400, "content is not valid")
                self._task(body["resource_id"]).comment("cli_app", body["content"])
                return self._written({"comment": self._task(body["resource_id"]).comments[-1]})
            case "POST", "v2", "tasks":
                self._require("task:task:write")
                return {"task": self._create(body).details()}
            case "GET", "v2", "comments":
                self._require("task:comment:read")
                comments = self._task(request.query.get("resource_id", "")).comments
                is_newest_first = request.query.get("direction") == "desc"
                rows = sorted(comments, key=lambda each: int(each["created_at"]), reverse=is_newest_first)
                return self.page(rows, request, default=50, most=100)
        return Reply("404 page not found", 404)

    def _written(self, answer: dict[str, Any]) -> dict[str, Any]:
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            raise Refusal(1470500, "internal error", 500)
        return answer

    def _require(self, scope: str) -> None:
        if scope not in self.scopes:
            raise Refusal(99991672, "Access denied. A scope is required.")

    def _create(self, body: dict[str, Any]) -> Task:
        title, description, members = body.get("summary", ""), body.get("description", ""), body.get("members", [])
        token = body.get("client_token") or uuid4().hex
        if not (0 < len(title) <= 3000 and len(description) <= 3000 and 10 <= len(token) <= 100 and len(members) <= 50):
            raise Refusal(1470400, "summary, description, members or client_token is not valid")
        if not all(is_user(each["id"]) and each["role"] in ("assignee", "follower") for each in members):
            raise Refusal(1470400, "a member is not valid")
        due = datetime.fromtimestamp(int(body["due"]["timestamp"]) / 1000, UTC) if "due" in body else None
        assignees = [each["id"] for each in members if each["role"] == "assignee"]
        followers = [each["id"] for each in members if each["role"] == "follower"]
        task = Task(guid_of(token), title, [], assignees, due, description, followers)
        return self.tasks.setdefault(task.guid, task)

    def _listing(self, guid: str, request: Request) -> dict[str, Any]:
        if (name := self.lists.get(guid)) is None:
            raise Refusal(1470404, "no such tasklist", 404)
        if name in self.unshared:
            raise Refusal(1470403, "no permission to read the tasklist", 403)
        wanted = {"true": [True], "false": [False], None: [True, False]}.get(request.query.get("completed"))
        if wanted is None:
            raise Refusal(1470400, "completed must be true or false")
        found = [task for task in self.tasks.values() if name in task.lists and bool(task.completed_at) in wanted]
        page = self.page([task.summary() for task in found if task.guid not in self.to_skip], request, 50, 100)
        if not page["has_more"]:
            self.to_skip.clear()
        return page

    def _task(self, guid: str) -> Task:
        if (task := self.tasks.get(guid)) is None:
            raise Refusal(1470404, "no such task", 404)
        if task.lists and self.unshared.issuperset(task.lists):
            raise Refusal(1470403, "no permission to read the task", 403)
        return task


def _change(task: Task, fields: dict[str, Any]) -> None:
    if "completed_at" in fields:
        if task.completed_at:
            raise Refusal(1470400, "the task is completed already")
        task.complete()
    if due := fields.get("due"):
        moment = datetime.fromtimestamp(int(due["timestamp"]) / 1000, UTC)
        task.due = moment.date() if due["is_all_day"] else moment
