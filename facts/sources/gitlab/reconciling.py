"""The poll. GitLab never sends a lost webhook again, so the API has the last word."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.gitlab import errors
from connectors.gitlab.client import ProjectReader
from connectors.gitlab.transport import connect
from connectors.gitlab.values import Issue, MergeRequest
from facts.models import Source, WorkItem
from facts.models.gitlab import GitLabRecord
from facts.sources.gitlab import pipelines, records
from facts.sources.gitlab.activity import note_activity
from facts.sources.gitlab.issues import sync_issue
from facts.sources.gitlab.merge_requests import sync_merge_request
from facts.sources.gitlab.projects import item_id, path_of
from facts.sources.health import SourceError

# Enough for the ten working days by which silence is judged, with a week's holiday among them.
LOOK_BACK = timedelta(days=21)
# GitLab writes an event a little after it happens, and its clock is not ours.
OVERLAP = timedelta(minutes=15)


def poll(source: Source) -> None:
    started = timezone.now()
    since = started - LOOK_BACK
    if last := source.cursor.get("read_until"):
        since = max(since, datetime.fromisoformat(last) - OVERLAP)
    try:
        with connect() as transport:
            reader = ProjectReader(transport, path_of(source))
            _issues(source, reader)
            _merge_requests(source, reader)
            _pipelines(source, reader)
            for activity in reader.activity(since):
                note_activity(source, activity)
    except errors.GitLabError as error:
        raise SourceError(_advice(error), getattr(error, "retry_after", None)) from error
    source.cursor = {"read_until": started.isoformat(), "path": reader.project.path}


def _issues(source: Source, reader: ProjectReader) -> None:
    unseen = _open_numbers(source, "#")
    if not reader.project.has("issues"):
        _cancel(source, *(f"#{iid}" for iid in unseen))
        return
    for issue in reader.open_issues():
        unseen.discard(issue.iid)
        sync_issue(source, issue, is_polled=True)
    for iid in sorted(unseen):
        if isinstance(found := _look_up(source, "#", iid, reader.issue), Issue):
            sync_issue(source, found, is_polled=True)


def _merge_requests(source: Source, reader: ProjectReader) -> None:
    unseen = _open_numbers(source, "!")
    if not reader.project.has("merge_requests"):
        _cancel(source, *(f"!{iid}" for iid in unseen))
        return
    for request in reader.open_merge_requests():
        unseen.discard(request.iid)
        is_new = not GitLabRecord.objects.filter(item_id=item_id(source, f"!{request.iid}")).exists()
        ready_at = reader.ready_at(request.iid) if is_new and not request.is_draft else None
        sync_merge_request(source, request.model_copy(update={"ready_at": ready_at}), is_polled=True)
    for iid in sorted(unseen):
        if isinstance(found := _look_up(source, "!", iid, reader.merge_request), MergeRequest):
            sync_merge_request(source, found, is_polled=True)


def _pipelines(source: Source, reader: ProjectReader) -> None:
    if not (reader.project.has("builds") and reader.project.default_branch):
        _cancel(source, pipelines.LOCAL_ID)
    elif latest := reader.latest_pipelines():
        pipelines.sync_pipelines(source, latest)


def _open_numbers(source: Source, sign: str) -> set[int]:
    prefix = item_id(source, sign)
    ids = source.items.filter(state=WorkItem.State.OPEN, pk__startswith=prefix).values_list("pk", flat=True)
    return {int(each.removeprefix(prefix)) for each in ids}


def _look_up(source: Source, sign: str, iid: int, fetch: Callable[[int], object]) -> object:
    """Absence from a list proves nothing: it may be done, or have slipped between two pages as another closed."""
    try:
        return fetch(iid)
    except errors.NotFound:
        _cancel(source, f"{sign}{iid}")
        return None


def _cancel(source: Source, *local_ids: str) -> None:
    for local in local_ids:
        with transaction.atomic():
            record = records.locked_record(source, local)
            if WorkItem.objects.filter(pk=record.item_id, state=WorkItem.State.OPEN).exists():
                record.missing_since = timezone.now()
                records.write(record, {"state": WorkItem.State.CANCELLED})


def _advice(error: errors.GitLabError) -> str:
    advice = {
        errors.NotConfigured: _(
            "Set GITLAB_BASE_URL and GITLAB_TOKEN (scope read_api). "
            "GitLab does not resend lost webhooks, so they alone cannot show that work is late."
        ),
        errors.TokenRefused: _("GitLab refused GITLAB_TOKEN. It may have expired or been revoked: make a new one."),
        errors.Forbidden: _("GITLAB_TOKEN needs the scope read_api and at least the Reporter role in this project."),
        errors.NotFound: _("GitLab shows no such project to GITLAB_TOKEN. Check the path, and the token's access."),
        errors.RateLimited: _("GitLab is limiting our requests. Qinghai will try again when it allows."),
    }
    other = _("GitLab could not be read (%(cause)s). Check GITLAB_BASE_URL and that the server is up.")
    return advice.get(type(error), other % {"cause": error})
