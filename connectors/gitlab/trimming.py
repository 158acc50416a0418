"""Cutting a webhook's body down to the fields that we read. Nothing else of it is ever stored."""

from typing import Any

from connectors.gitlab.references import named_in
from connectors.gitlab.values import judges_branch
from connectors.signature import is_ours

LONGEST_TEXT = 1000
LONGEST_LIST = 200
# Stands for a value of the wrong shape, which could hold anything. Reading the event then fails at that field.
MISSHAPEN = "<misshapen>"


def _fields(names: str, **nested: Any) -> dict[str, Any]:
    return dict.fromkeys(names.split()) | nested


USER = _fields("id username name")
ISSUABLE = "iid title state url created_at updated_at action"
ISSUE = _fields(
    "",
    object_attributes=_fields(
        f"{ISSUABLE} type confidential due_date severity moved_to_id assignee_id",
        assignee_ids=[None],
        labels=[_fields("title")],
    ),
    labels=[_fields("title")],
    assignees=[USER],
    assignee=USER,
)
SHAPES = {
    "issue": ISSUE,
    "work_item": ISSUE,
    "merge_request": _fields(
        "",
        user=USER,
        object_attributes=_fields(
            f"{ISSUABLE} author_id draft work_in_progress oldrev system",
            **_fields("source_branch source_project_id target_project_id"),
            reviewer_ids=[None],
            last_commit=_fields("id"),
        ),
        reviewers=[USER | _fields("state")],
        changes=_fields("", draft=_fields("previous"), title=_fields("previous")),
    ),
    "note": _fields(
        "",
        user=USER,
        object_attributes=_fields("id noteable_type system created_at"),
        issue=_fields("iid"),
        merge_request=_fields("iid"),
    ),
    "push": _fields("ref before after total_commits_count user_id user_username user_name"),
    "pipeline": _fields("", user=USER, object_attributes=_fields("id ref tag source status finished_at url")),
}
COMMON = _fields("object_kind", project=_fields("path_with_namespace default_branch web_url"))


def trim(body: dict[str, Any]) -> dict[str, Any] | None:
    """None for an event that tells us nothing. It takes any JSON object: faults show when the result is read."""
    kind = body.get("object_kind")
    if not isinstance(kind, str) or kind not in SHAPES:
        return None
    event: dict[str, Any] = _keep(body, COMMON | SHAPES[kind])
    attributes = _part(event, "object_attributes")
    if kind == "work_item" and "project" not in event:
        return None  # An epic, which belongs to a group.
    if kind == "note" and is_ours(_part(body, "object_attributes").get("note")):
        return None
    if kind == "pipeline" and "status" in attributes:
        return event if judges_branch(attributes, _part(event, "project").get("default_branch")) else None
    if attributes.get("confidential") or body.get("event_type") == "confidential_issue":
        attributes.update(confidential=True, title="")
    if kind == "note":
        event["references"] = named_in(_part(body, "object_attributes").get("note"))
    if kind == "push" and isinstance(body.get("commits"), list):
        event["references"] = named_in(*(each.get("message") for each in body["commits"] if isinstance(each, dict)))
    return event


def project_path(event: dict[str, Any]) -> str:
    return str(_part(event, "project").get("path_with_namespace", ""))


def _part(whole: dict[str, Any], name: str) -> dict[str, Any]:
    part = whole.get(name)
    return part if isinstance(part, dict) else {}


def _keep(value: Any, shape: Any) -> Any:
    if isinstance(shape, dict) and isinstance(value, dict):
        given = {name.strip(): each for name, each in value.items() if each is not None}
        return {name: _keep(given[name], part) for name, part in shape.items() if name in given}
    if isinstance(shape, list) and isinstance(value, list):
        return [_keep(each, shape[0]) for each in value[:LONGEST_LIST]]
    if shape is None and isinstance(value, str):
        return value.strip()[:LONGEST_TEXT]
    return value if shape is None and isinstance(value, int) else MISSHAPEN
