"""Feishu task lists. A poll lists the open tasks, and spends further calls only on those near their date."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu import tasks
from connectors.feishu.tasks import Comment, Task
from facts.models import Source, WorkItem, Write
from facts.sources.health import SourceError
from facts.sources.refusals import needing
from facts.trackers.base import Change, Refused, Tracker
from facts.trackers.owners import choose_owner
from facts.trackers.storing import Activity, Report, store
from facts.trackers.task_calls import Calls

PREFIX = "task:"

State = WorkItem.State


class TaskList(Tracker[Task | None]):
    """A row of None is a subtask that is taken to be as it was, because its parent was not opened this time."""

    owns = frozenset({"title", "state", "owner", "due_at", "due_on", "url", "project", "note", "depends_on"})
    writes_to = frozenset({WorkItem.Kind.TASK})

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._earlier_subtasks: dict[str, list[str]] = source.cursor.get("subtasks", {})
        self._subtasks = dict(self._earlier_subtasks)
        self._listed: dict[str, Task | None] = {}

    @cached_property
    def _calls(self) -> Calls:
        return Calls(self.source, self.started)

    @cached_property
    def _guid(self) -> str:
        try:
            return tasks.list_guid(self.source.address)
        except ValueError as error:
            raise SourceError(str(error)) from error

    @cached_property
    def _other_lists(self) -> list[Source]:
        return [*Source.objects.filter(kind=self.source.kind, is_enabled=True).exclude(pk=self.source.pk)]

    def list(self) -> dict[str, Task | None]:
        advice = {
            tasks.FORBIDDEN: _("The app cannot read this list. Add the app to the list's members."),
            tasks.DELETED: _("This list does not exist, or was deleted."),
        }
        with needing("task:tasklist:read", advice):
            listed = tasks.open_tasks(self._guid)
        parents = [task for task in listed if task.has_subtasks]
        self._listed = self._list_subtasks(parents) | {PREFIX + task.guid: task for task in listed}
        return self._listed

    def read(self, item_id: str) -> Task | None:
        task = _details(item_id.removeprefix(PREFIX))
        return task if task and (task.is_done or self._is_here(task) or self._heir_of(task)) else None

    def take(self, item_id: str, row: Task | None, known: WorkItem | None) -> None:
        if row is None or self._is_kept_by_another_list(known):
            return
        if not (row.is_done or self._is_here(row)):
            store(self._heir_of(row) or self.source, Report(item_id, {"state": State.OPEN}, self.started), known)
            return
        task, people = row, self.roster.people(row.assignees)
        due = None if task.is_done else self._calls.near_due(task.due_at or task.due_on, people)
        is_late = due is not None and self._calls.is_late(due)
        is_wanted = not task.is_done and self._calls.is_wanted(task.guid)
        if is_wanted or (due and is_late and self._calls.is_time_to_look(task.guid, people, due, known)):
            self._look_into(task, due, known)
            return
        if due and self._calls.is_time_for_details(task.guid, due):
            task = self._in_detail(task)
        # Only a look tells who has finished their part, so nothing else may undo what the last one found.
        has_no_one_left = bool(is_late and known and known.owner_id is None and task.guid in self._calls.looked_on)
        self._store(replace(task, finished=frozenset()), known, is_unowned=has_no_one_left)

    def write(self, row: Task | None, change: Change) -> None:
        assert row
        if change.completes and row.needs_everyone and len(set(row.assignees) - row.finished) > 1:
            raise Refused(Write.Reason.SHARED)
        advice = {
            tasks.FORBIDDEN: _("The app cannot change this task. Make the app an editor of the list."),
            **dict.fromkeys((tasks.INVALID, tasks.DELETED), str(Write.Reason.REFUSED.label)),
        }
        with needing("task:comment:write", advice):
            if not (change.was_tried and tasks.has_comment(row.guid, change.line)):
                tasks.add_comment(row.guid, change.line)
        if change.completes or change.due:
            with needing("task:task:write", advice):
                tasks.change_task(row.guid, completed_at=timezone.now() if change.completes else None, due=change.due)

    def finish(self) -> None:
        guids = {item_id.removeprefix(PREFIX) for item_id in self._listed}
        self.source.cursor = self._calls.to_remember(guids) | {"subtasks": self._subtasks}

    def _list_subtasks(self, parents: Sequence[Task]) -> dict[str, Task | None]:
        self._subtasks = {task.guid: self._subtasks.get(task.guid, []) for task in parents}
        rows: dict[str, Task | None] = {}
        ids = [item_id for its in self._subtasks.values() for item_id in its]
        known = WorkItem.objects.filter(state=State.OPEN).select_related("owner").in_bulk(ids)
        for guid, earlier in self._subtasks.items():
            if self._calls.is_time_for_subtasks(guid, [known[each] for each in earlier if each in known]):
                with needing("task:task:read"):
                    found = {PREFIX + each.guid: each for each in tasks.open_subtasks(guid)}
                rows |= found
                self._subtasks[guid] = [*found]
            else:
                rows |= dict.fromkeys(earlier)
        return rows

    def _is_here(self, task: Task) -> bool:
        if task.lists is None or self._guid in task.lists:
            return True
        return task.parent in self._subtasks

    def _is_kept_by_another_list(self, item: WorkItem | None) -> bool:
        """A task in two lists stays with the one that found it, for as long as that one works."""
        if not item or item.state != State.OPEN or item.origin_id == self.source.pk:
            return False
        return any(other.pk == item.origin_id and other.is_fresh for other in self._other_lists)

    def _heir_of(self, task: Task) -> Source | None:
        for source in self._other_lists:
            with suppress(ValueError):
                if tasks.list_guid(source.address) in (task.lists or ()):
                    return source
        return None

    def _look_into(self, task: Task, due: datetime | None, known: WorkItem | None) -> None:
        if len(task.assignees) > 1 or (due and self._calls.is_time_for_details(task.guid, due)):
            task = self._in_detail(task)
        with needing("task:comment:read"):
            comments = tasks.latest_comments(task.guid)
        self._store(task, known, comments)
        self._calls.looked_on[task.guid] = self._calls.today

    def _in_detail(self, task: Task) -> Task:
        self._calls.count_details(task.guid)
        return task if task.lists is not None else _details(task.guid) or task

    def _store(
        self, task: Task, known: WorkItem | None, comments: Sequence[Comment] = (), is_unowned: bool = False
    ) -> None:
        fields: dict[str, Any] = {
            "title": task.title or _("(no title)"),
            "state": State.DONE if task.is_done else State.OPEN,
            "due_at": task.due_at,
            "due_on": task.due_on,
            "url": task.url,
            "project": self.source.name,
            "depends_on": [*self._prerequisites(task, known), *self._subtasks.get(task.guid, [])],
        }
        if task.description is not None:
            fields["note"] = task.description
        if not (task.is_done or is_unowned):
            waiting_on = self.roster.people(each for each in task.assignees if each not in task.finished)
            fields["owner"] = choose_owner(waiting_on, known)
        activity = [Activity(f"task-comment:{each.id}", self.roster.person(each.author), each.at) for each in comments]
        report = Report(PREFIX + task.guid, fields, self.started, task.created_at, task.completed_at, activity)
        store(self.source, report, known)

    def _prerequisites(self, task: Task, known: WorkItem | None) -> Sequence[str]:
        if task.after is not None:
            return [PREFIX + guid for guid in task.after]
        subtasks = self._earlier_subtasks.get(task.guid, [])
        return [each for each in known.depends_on if each not in subtasks] if known else []


def _details(guid: str) -> Task | None:
    with needing("task:task:read"):
        return tasks.get_task(guid)
