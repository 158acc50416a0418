"""Merge requests, and who holds each one up."""

from datetime import UTC, datetime
from typing import Any

from django.db import transaction

from connectors.gitlab.values import Activity, MergeRequest, push_key
from facts.log import storable_text
from facts.models import Account, Source, WorkItem
from facts.models.gitlab import GitLabRecord
from facts.trackers.gitlab import records
from facts.trackers.gitlab.activity import note_activity
from facts.trackers.gitlab.projects import path_of
from facts.trackers.gitlab.users import account_of, humans

HAS_ANSWERED = ("reviewed", "approved", "requested_changes")
NEVER = datetime.min.replace(tzinfo=UTC)


@transaction.atomic
def sync_merge_request(source: Source, request: MergeRequest, *, is_polled: bool) -> None:
    record = records.locked_record(source, f"!{request.iid}")
    if records.is_old_news(record, request, is_polled):
        return
    if not request.is_open:
        state = WorkItem.State.DONE if request.state == "merged" else WorkItem.State.CANCELLED
        records.close(record, request, {"state": state})
        return
    # A push to a fork is no event of this project, so only the new head shows it.
    has_moved = request.is_from_fork and record.sha not in ("", request.sha)
    pusher = request.pushed_by or (request.author if has_moved else None)
    record.sha = storable_text(request.sha)
    record.branch = "" if request.is_from_fork else storable_text(request.source_branch)
    fields = {
        "kind": WorkItem.Kind.MERGE_REQUEST,
        "state": WorkItem.State.OPEN,
        "title": request.title or f"{path_of(source)}!{request.iid}",
        "url": request.url,
        "project": source.name,
        # A draft is its author's open work, but nothing of low priority is chased.
        "priority": WorkItem.Priority.LOW if request.is_draft else WorkItem.Priority.NORMAL,
    }
    records.write(record, fields | _turn(record, request), request.created_at, request.updated_at)
    if pusher and request.sha:
        key, on = push_key(request.source_branch, request.sha), [f"!{request.iid}"]
        note_activity(source, Activity(key=key, user=pusher, at=request.updated_at, references=on, on=on))


def _turn(record: GitLabRecord, request: MergeRequest) -> dict[str, Any]:
    ready_at = request.ready_at or request.created_at
    authors = dict.fromkeys(humans([request.author]), ready_at)
    asked_at = _update_reviews(record, request)
    if request.is_draft:
        turn = records.take_turns(record, request, authors)
        # Every wait begins when it is marked ready.
        record.waits = {}
        return turn | {"waiting_since": request.created_at}
    accounts = Account.objects.filter(is_bot=False).in_bulk([pk for pk, _ in record.reviews])
    states = {accounts[pk]: state for pk, state in record.reviews if pk in accounts}
    reviewers = {
        account: max(ready_at, asked_at.get(account.pk) or ready_at)
        for account, state in states.items()
        if state not in HAS_ANSWERED and account not in authors
    }
    # GitLab leaves a reviewer who only comments as unreviewed. It is theirs again once the author has responded.
    responded_at = max((_spoke_at(record, each) for each in authors), default=NEVER)
    reviewers = {each: since for each, since in reviewers.items() if _spoke_at(record, each) < max(since, responded_at)}
    is_with_author = not reviewers or record.is_approved or "requested_changes" in states.values()
    return records.take_turns(record, request, authors if is_with_author else reviewers)


def _spoke_at(record: GitLabRecord, account: Account) -> datetime:
    at = record.spoke_at.get(str(account.pk))
    return datetime.fromisoformat(at) if at else NEVER


def _update_reviews(record: GitLabRecord, request: MergeRequest) -> dict[int, datetime | None]:
    """What the news leaves out stays as we knew it. Returns when each reviewer was asked, if it says."""
    known = states = dict(record.reviews)
    listed = {account.pk: each for each in request.reviewers or [] if (account := account_of(each.user))}
    if request.reviewers is not None:
        states = {pk: each.state or known.get(pk, "") for pk, each in listed.items()}
    if request.verdict and (actor := account_of(request.verdict.user)) and actor.pk in states:
        states[actor.pk] = request.verdict.state
    record.reviews = list(states.items())
    if request.is_approved is not None:
        record.is_approved = request.is_approved
    return {pk: each.asked_at for pk, each in listed.items()}
