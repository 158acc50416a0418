"""Feishu task lists. A poll lists the open tasks, and spends further calls only on the late and the vanished."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu import tasks
from connectors.feishu.tasks import Comment, Task
from facts.items import record_activity
from facts.models import Source, WorkItem
from facts.sources.health import SourceError
from facts.sources.refusals import needing
from facts.sources.sync import label, sync_item
from facts.sources.trackers import Roster, choose_owner
from people.calendar import company_calendar
from people.models import Policy
from people.worktime import working_time

PREFIX = "task:"
# A ladder has run its course by then, and lists collect such tasks by the dozen.
DORMANT_AFTER = timedelta(days=7)

State = WorkItem.State


def poll(source: Source) -> None:
    try:
        guid = tasks.list_guid(source.address)
    except ValueError as error:
        raise SourceError(str(error)) from error
    advice = {
        tasks.FORBIDDEN: _("The app cannot read this list. Add the app to the list's members."),
        tasks.DELETED: _("This list does not exist, or was deleted."),
    }
    reader = ListReader(source, guid)
    with needing("task:tasklist:read", advice):
        listed = {PREFIX + task.guid: task for task in tasks.open_tasks(guid)}
    known = WorkItem.objects.select_related("origin").in_bulk(listed)
    for item_id, task in listed.items():
        if not _is_kept_by_another_list(known.get(item_id), source):
            reader.read(task, known.get(item_id))
    for item in source.items.filter(state=State.OPEN):
        if item.pk not in listed:
            reader.find_vanished(item)
    source.cursor = {"looked_on": {task.guid: day for task in listed.values() if (day := reader.looked_on(task))}}


def _is_kept_by_another_list(item: WorkItem | None, source: Source) -> bool:
    """A task in two lists stays with the one that found it, for as long as that one works."""
    return bool(item and item.state == State.OPEN and item.origin and item.origin != source and item.origin.is_fresh)


def _watcher_of(task: Task) -> Source | None:
    for source in Source.objects.filter(kind=Source.Kind.TASK_LIST, is_enabled=True):
        with suppress(ValueError):
            if tasks.list_guid(source.address) in task.lists:
                return source
    return None


class ListReader:
    """One poll of one list."""

    def __init__(self, source: Source, guid: str) -> None:
        self.source, self.guid = source, guid
        self.started = timezone.now()
        self.next_poll = self.started + timedelta(minutes=source.poll_minutes)
        self.today = timezone.localdate().isoformat()
        self.roster = Roster()
        self.policy = Policy.current()
        self.calendar = company_calendar(self.policy)
        self._looked_on: dict[str, str] = dict(source.cursor.get("looked_on", {}))

    def looked_on(self, task: Task) -> str | None:
        return self._looked_on.get(task.guid)

    def read(self, task: Task, known: WorkItem | None) -> None:
        due = self._due(task)
        if task.is_done or due is None or due > self.next_poll:
            self._store(task, known)
        elif self._is_time_to_look(task, due, known):
            self._look_into(task, known)
        else:
            # The listing does not say who has finished their part, so it must not undo what the last look found.
            has_no_one_left = bool(known and known.owner_id is None and self.looked_on(task))
            self._store(task, known, is_unowned=has_no_one_left)

    def find_vanished(self, item: WorkItem) -> None:
        """It was completed, deleted or moved, or else it slipped between two pages as the list changed."""
        task = self._details(item.pk.removeprefix(PREFIX))
        if task and (task.is_done or self.guid in task.lists):
            self.read(task, item)
        elif task and (heir := _watcher_of(task)):
            sync_item(heir, item.pk, {"state": State.OPEN}, self.started)
        else:
            sync_item(self.source, item.pk, {"state": State.CANCELLED}, self.started)

    def _due(self, task: Task) -> datetime | None:
        if task.due_on is None:
            return task.due_at
        people = self.roster.people(task.assignees)
        ends = (working_time(person, self.policy, self.calendar).end_of_work(task.due_on) for person in people)
        return min(ends, default=None)

    def _is_time_to_look(self, task: Task, due: datetime, known: WorkItem | None) -> bool:
        """Only while somebody could be asked about it before the next poll."""
        people = self.roster.people(task.assignees)
        if not known or known.state != State.OPEN:
            return bool(people)
        stirred = max(due, known.waiting_since, known.last_activity_at or due)
        if self.started - stirred > DORMANT_AFTER and self.looked_on(task) == self.today:
            return False
        hours = (working_time(person, self.policy, self.calendar) for person in people)
        return any(each.next_working(self.started) <= self.next_poll for each in hours)

    def _look_into(self, task: Task, known: WorkItem | None) -> None:
        if len(task.assignees) > 1:
            task = self._details(task.guid) or task
        with needing("task:comment:read"):
            comments = tasks.latest_comments(task.guid)
        self._store(task, known, comments)
        self._looked_on[task.guid] = self.today

    def _details(self, guid: str) -> Task | None:
        with needing("task:task:read"):
            return tasks.get_task(guid)

    # One transaction, so that nobody sees a late task without the comment that excuses it.
    @transaction.atomic
    def _store(
        self, task: Task, known: WorkItem | None, comments: Sequence[Comment] = (), is_unowned: bool = False
    ) -> None:
        if task.is_done and not known:
            return
        fields: dict[str, Any] = {
            "title": task.title or _("(no title)"),
            "state": State.DONE if task.is_done else State.OPEN,
            "due_at": task.due_at,
            "due_on": task.due_on,
            "url": task.url,
        }
        if not (task.is_done or is_unowned):
            waiting_on = self.roster.people(each for each in task.assignees if each not in task.finished)
            fields["owner"] = choose_owner(waiting_on, known)
        item = sync_item(self.source, PREFIX + task.guid, fields, self.started) or known
        for comment in comments:
            author, key = self.roster.person(comment.author), f"task-comment:{comment.id}"
            record_activity(author, item, source=label(self.source), at=comment.at, key=key)
