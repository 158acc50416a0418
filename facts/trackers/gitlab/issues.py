"""Issues, tasks and incidents."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from connectors.gitlab.values import Issue
from facts.models import Source, WorkItem
from facts.trackers.gitlab import records
from facts.trackers.gitlab.labels import priority_of, stage_of
from facts.trackers.gitlab.projects import ids_named, path_of
from facts.trackers.gitlab.users import humans


@transaction.atomic
def sync_issue(source: Source, issue: Issue, *, is_polled: bool) -> None:
    record = records.locked_record(source, f"#{issue.iid}")
    if records.is_old_news(record, issue, is_polled):
        return
    titles = _titles(issue, f"{path_of(source)}#{issue.iid}")
    if not issue.is_open:
        state = WorkItem.State.CANCELLED if issue.moved_to_id else WorkItem.State.DONE
        records.close(record, issue, titles | {"state": state}, issue.closed_at)
        return
    # Some webhooks leave the type out, which must not turn an incident into a task.
    was_incident = WorkItem.objects.filter(pk=record.item_id, kind=WorkItem.Kind.INCIDENT).exists()
    if was_incident and not issue.type:
        issue = issue.model_copy(update={"type": "incident"})
    if issue.is_incident and not was_incident:
        record.waits = {}
    fields: dict[str, Any] = {
        "kind": WorkItem.Kind.INCIDENT if issue.is_incident else WorkItem.Kind.TASK,
        "state": WorkItem.State.OPEN,
        "priority": priority_of(issue),
        "due_on": issue.due_date,
        "due_at": None,
        "url": issue.url,
        "stage": stage_of(issue),
    }
    if is_polled:
        fields["project"] = issue.milestone or source.name
        fields["note"] = issue.description
        fields["depends_on"] = ids_named(source, issue.blockers)
    turn = records.take_turns(record, issue, dict.fromkeys(humans(issue.assignees), issue.created_at))
    records.write(record, fields | titles | turn, issue.created_at, issue.updated_at)


def _titles(issue: Issue, reference: str) -> dict[str, Any]:
    if not issue.confidential:
        return {"title": issue.title or reference, "private_title": ""}
    # A stored event has no confidential title, and leaves the one we have.
    private = {"private_title": issue.title} if issue.title else {}
    return {"title": _("Confidential issue %(reference)s") % {"reference": reference}, "note": ""} | private
