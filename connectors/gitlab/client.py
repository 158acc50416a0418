"""Reading one project through the REST API."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count, islice, takewhile
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import ValidationError

from connectors.gitlab.errors import GitLabError, NotFound
from connectors.gitlab.references import named_in, note_target
from connectors.gitlab.transport import PAGE_SIZE, Transport
from connectors.gitlab.values import (
    Activity,
    Issue,
    MergeRequest,
    Pipeline,
    Project,
    judges_branch,
    parse_time,
    push_key,
)
from connectors.signature import is_ours

log = logging.getLogger(__name__)
T = TypeVar("T")

OPEN = {"state": "opened", "order_by": "created_at", "sort": "asc"}
READY_NOTES = ("marked this merge request as **ready**", "unmarked as a **Work In Progress**")
# An event holds only the title of a push's last commit. The messages cost a call, so only the newest get one.
PUSHES_READ_IN_FULL = 50
COMMITS_READ = 20


class ProjectReader:
    """A record that cannot be read is logged and left out."""

    def __init__(self, transport: Transport, path: str) -> None:
        self._api = transport
        try:
            self.project = Project.model_validate(transport.get(f"/projects/{quote(path, safe='')}"))
        except ValidationError as error:
            raise GitLabError("the answer is not a project") from error
        self._root = f"/projects/{self.project.id}"

    def open_issues(self) -> list[Issue]:
        return list(_read(Issue.model_validate, self._api.rows(f"{self._root}/issues", **OPEN)))

    def issue(self, iid: int) -> Issue | None:
        return next(_read(Issue.model_validate, [self._api.get(f"{self._root}/issues/{iid}")]), None)

    def blockers(self, iid: int) -> list[str]:
        with suppress(NotFound):
            links = self._api.rows(f"{self._root}/issues/{iid}/links")
            blocking = (link for link in links if link.get("link_type") == "is_blocked_by")
            return list(_read(lambda link: str(link["references"]["full"]), blocking))
        return []

    def open_merge_requests(self) -> Iterator[MergeRequest]:
        return _read(self._merge_request, list(self._api.rows(f"{self._root}/merge_requests", **OPEN)))

    def merge_request(self, iid: int) -> MergeRequest | None:
        return next(_read(self._merge_request, [self._api.get(f"{self._root}/merge_requests/{iid}")]), None)

    def ready_at(self, iid: int) -> datetime | None:
        """Only a system note records when a draft was marked ready."""
        notes = self._api.rows(f"{self._root}/merge_requests/{iid}/notes", order_by="created_at", sort="desc")
        marks = (
            note
            for note in islice(notes, PAGE_SIZE)
            if note.get("system") and str(note.get("body")).startswith(READY_NOTES)
        )
        return next(_read(lambda note: parse_time(note["created_at"]), marks), None)

    def latest_pipelines(self) -> list[Pipeline]:
        """The default branch's last green pipeline, and both ends of the run of red ones after it."""
        branch = self.project.default_branch
        rows = islice(self._api.rows(f"{self._root}/pipelines", ref=branch, order_by="id", sort="desc"), PAGE_SIZE)
        run = []
        for row in rows:
            if judges_branch(row, branch):
                run.append(row)
                if row["status"] != "failed":
                    break
        return list(_read(self._pipeline, run[:1] + run[1:][-3:]))

    def activity(self, since: datetime) -> Iterator[Activity]:
        """Pushes and comments, newest first."""
        # `after` leaves out the day it names, and that day is in the server's time zone.
        after = (since.astimezone(UTC) - timedelta(days=2)).date().isoformat()
        rows, pushes = self._api.rows(f"{self._root}/events", after=after, sort="desc"), count()
        events = _read(lambda row: (_summary(row), row), rows)
        for activity, row in takewhile(lambda event: not event[0] or event[0].at >= since, events):
            if activity and activity.branch and next(pushes) < PUSHES_READ_IN_FULL:
                named = named_in(*activity.references, *self._messages(row["push_data"]))
                yield activity.model_copy(update={"references": named})
            elif activity:
                yield activity

    def _merge_request(self, row: dict[str, Any]) -> MergeRequest:
        request = MergeRequest.model_validate(row | {"reviewers": []})
        if not request.is_open or request.is_draft or not row.get("reviewers"):
            return request
        # The `state` of a reviewer in the row is that of their account.
        path = f"{self._root}/merge_requests/{request.iid}"
        reviewers = [{"user": user} for user in row["reviewers"]]
        with suppress(NotFound):
            reviewers = list(self._api.rows(f"{path}/reviewers"))
        is_approved = None
        # Old servers leave someone who has approved as unreviewed.
        with suppress(NotFound):
            approvals = self._api.get(f"{path}/approvals")
            approvers = {each["user"]["id"] for each in approvals.get("approved_by") or []}
            # None are left where none are required, too, and the free edition does not count them.
            if "approvals_left" in approvals or not approvers:
                is_approved = bool(approvers) and approvals["approvals_left"] == 0
            reviewers = [
                each | {"state": "approved"} if each["user"]["id"] in approvers else each for each in reviewers
            ]
        return MergeRequest.model_validate(row | {"reviewers": reviewers, "is_approved": is_approved})

    def _pipeline(self, listed: dict[str, Any]) -> Pipeline | None:
        row = self._api.get(f"{self._root}/pipelines/{listed['id']}")
        # It may have been retried since it was listed.
        if not judges_branch(row, self.project.default_branch):
            return None
        return Pipeline.model_validate(row | {"finished_at": row.get("finished_at") or row["updated_at"]})

    def _messages(self, push: dict[str, Any]) -> list[Any]:
        span = f"{push.get('commit_from') or self.project.default_branch}..{push['commit_to']}"
        # After a forced push the old commits can be gone.
        with suppress(NotFound):
            commits = self._api.rows(f"{self._root}/repository/commits", ref_name=span, per_page=COMMITS_READ)
            return [commit.get("message") for commit in islice(commits, COMMITS_READ)]
        return []


def _summary(event: dict[str, Any]) -> Activity | None:
    common = {"user": event.get("author") or {"id": event["author_id"]}, "at": event["created_at"]}
    if (note := event.get("note")) and not (note.get("system") or is_ours(note.get("body"))):
        on = note_target(note["noteable_type"], note.get("noteable_iid"))
        return Activity(key=f"note:{note['id']}", on=on, references=on + named_in(note.get("body")), **common)
    push = event.get("push_data")
    if not push or push["ref_type"] != "branch" or push["action"] == "removed":
        return None
    if push.get("ref_count"):
        # One push to many branches, of which GitLab keeps only the number.
        return Activity(key=f"event:{event['id']}", **common)
    if not push["commit_count"]:
        return None
    key = push_key(push["ref"], push["commit_to"])
    return Activity(key=key, branch=push["ref"], references=named_in(push.get("commit_title")), **common)


def _read(parse: Callable[[dict[str, Any]], T | None], rows: Iterable[dict[str, Any]]) -> Iterator[T]:
    for row in rows:
        try:
            if value := parse(row):
                yield value
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            log.warning("Skipped GitLab record %s: %s: %s", row.get("id"), type(error).__name__, error)
