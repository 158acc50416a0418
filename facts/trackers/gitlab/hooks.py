"""Webhooks: stored as they come, and understood later by a worker."""

import json
from contextlib import suppress
from hashlib import sha256

from connectors.errors import MalformedEvent
from connectors.gitlab.client import ProjectReader
from connectors.gitlab.errors import GitLabError
from connectors.gitlab.events import parse_event
from connectors.gitlab.transport import connect
from connectors.gitlab.trimming import project_path, trim
from connectors.gitlab.values import Activity, Issue, MergeRequest, Pipeline
from connectors.nesting import shallow
from facts.models import Fact, Source
from facts.sources.events import keep_malformed, store_event
from facts.trackers.gitlab.activity import note_activity
from facts.trackers.gitlab.issues import sync_issue
from facts.trackers.gitlab.merge_requests import sync_merge_request
from facts.trackers.gitlab.pipelines import sync_pipelines
from facts.trackers.gitlab.projects import is_watched, path_of, watching


def accept(body: bytes, delivery_id: str) -> None:
    """For a request that has been authenticated."""
    try:
        payload = shallow(json.loads(body))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        # There is no telling which parts of it are secret, so none is kept.
        trace = {"bytes": len(body), "sha256": sha256(body).hexdigest()}
        keep_malformed("gitlab", trace, MalformedEvent("GitLab event: the body is not a JSON object"))
    elif (event := trim(payload)) and (not project_path(event) or is_watched(project_path(event))):
        store_event("gitlab", event, delivery_id)


def interpret(fact: Fact) -> None:
    if not (path := project_path(fact.content)):
        raise MalformedEvent("GitLab event: it names no project")
    if not (source := watching(path)):
        return
    match parse_event(fact.content, fact.recorded_at):
        case Issue() as issue:
            _issue(source, issue)
        case MergeRequest() as request:
            sync_merge_request(source, request, is_polled=False)
        case Pipeline() as pipeline:
            sync_pipelines(source, [pipeline])
        case Activity() as activity:
            note_activity(source, activity)


def _issue(source: Source, issue: Issue) -> None:
    """A confidential title was not stored, so GitLab is asked for it. Failing that, the next poll brings it."""
    if issue.confidential and issue.is_open and source.is_fresh:
        with suppress(GitLabError), connect() as transport:
            if current := ProjectReader(transport, path_of(source)).issue(issue.iid):
                issue = issue.model_copy(update={"title": current.title})
    sync_issue(source, issue, is_polled=False)
