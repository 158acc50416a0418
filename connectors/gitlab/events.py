"""Reading a trimmed webhook body."""

import re
from datetime import datetime
from typing import Any

from connectors.errors import MalformedEvent
from connectors.gitlab.references import note_target
from connectors.gitlab.values import Activity, Issue, MergeRequest, Pipeline, push_key

Event = Issue | MergeRequest | Pipeline | Activity

DRAFT_TITLE = re.compile(r"\s*(draft:|\[draft\]|\(draft\)|wip:|\[wip\])", re.IGNORECASE)
VERDICTS = {"approval": "approved", "approved": "approved", "unapproval": "unapproved", "unapproved": "unapproved"}


def parse_event(event: dict[str, Any], received_at: datetime) -> Event | None:
    """None for a system note, or a push with no commits."""
    try:
        match event["object_kind"]:
            case "issue" | "work_item":
                return _issue(event)
            case "merge_request":
                return _merge_request(event)
            case "pipeline":
                return _pipeline(event, received_at)
            case "note":
                return _note(event)
            case _:
                return _push(event, received_at)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise MalformedEvent(f"GitLab event: {type(error).__name__}: {error}") from error


def _users(ids: list[Any] | None, described: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """GitLab lists people twice, by id and in full. Either list may be absent, and the full one may lack ids."""
    if ids is None:
        return described
    if len(ids) == len(described) == 1:
        return [{"id": ids[0]} | described[0]]
    by_id = {each.get("id"): each for each in described}
    return [by_id.get(each, {"id": each}) for each in ids]


def _issue(event: dict[str, Any]) -> Issue:
    issue = event["object_attributes"]
    described = event.get("assignees", [event["assignee"]] if "assignee" in event else [])
    first = [issue["assignee_id"]] if "assignee_id" in issue and "assignees" not in event else None
    return Issue.model_validate(
        issue
        | {
            "assignees": _users(issue.get("assignee_ids", first), described),
            "labels": [label["title"] for label in event.get("labels") or issue.get("labels", [])],
        }
    )


def _merge_request(event: dict[str, Any]) -> MergeRequest:
    request, actor, changes = event["object_attributes"], event.get("user", {}), event.get("changes", {})
    is_author = actor.get("id") == request["author_id"]
    read: dict[str, Any] = {
        "author": actor if is_author else {"id": request["author_id"]},
        "sha": request.get("last_commit", {}).get("id"),
    }
    if "reviewer_ids" in request or "reviewers" in event:
        users = _users(request.get("reviewer_ids"), event.get("reviewers", []))
        read["reviewers"] = [{"user": user, "state": user.get("state")} for user in users]
    # When GitLab itself resets approvals, the user is whoever pushed.
    if request.get("action") in VERDICTS and not request.get("system"):
        read["verdict"] = {"user": actor, "state": VERDICTS[request["action"]]}
    # These two tell of the merge request as a whole, where "approval" and "unapproval" tell of one person.
    if request.get("action") in ("approved", "unapproved"):
        read["is_approved"] = request["action"] == "approved"
    if request.get("oldrev"):
        read["pushed_by"] = actor
    if _previous(changes, "draft") is True or DRAFT_TITLE.match(str(_previous(changes, "title"))):
        read["ready_at"] = request["updated_at"]
    return MergeRequest.model_validate(request | read)


def _previous(changes: Any, name: str) -> Any:
    change = changes.get(name) if isinstance(changes, dict) else None
    return change.get("previous") if isinstance(change, dict) else None


def _pipeline(event: dict[str, Any], received_at: datetime) -> Pipeline:
    pipeline = event["object_attributes"]
    home = event["project"].get("web_url")
    fallbacks = {"finished_at": received_at, "url": home and f"{home}/-/pipelines/{pipeline['id']}"}
    return Pipeline.model_validate(fallbacks | pipeline | {"user": event.get("user")})


def _note(event: dict[str, Any]) -> Activity | None:
    note = event["object_attributes"]
    if note.get("system"):
        return None
    target = event.get("issue") or event.get("merge_request") or {}
    on = note_target(note["noteable_type"], target.get("iid"))
    # An edit keeps the id and the time of writing, so it is no new activity.
    return Activity(
        key=f"note:{note['id']}",
        user=event["user"],
        at=note["created_at"],
        on=on,
        references=on + event["references"],
    )


def _push(event: dict[str, Any], received_at: datetime) -> Activity | None:
    if not event["after"].strip("0") or event.get("total_commits_count") == 0:
        return None
    branch = event["ref"].removeprefix("refs/heads/")
    return Activity.model_validate(
        {
            "key": push_key(branch, event["after"]),
            "user": {name: event.get(f"user_{name}") for name in ("id", "username", "name")},
            # A push has no time of its own, and those of its commits are whatever git was told.
            "at": received_at,
            "references": event.get("references", []),
            "branch": branch,
        }
    )
