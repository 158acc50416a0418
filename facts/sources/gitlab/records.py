"""What issues, merge requests and pipelines share on their way to a work item. Call these in a transaction."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils import timezone

from connectors.gitlab.values import Issuable
from facts.models import Source, WorkItem
from facts.models.gitlab import GitLabRecord, GitLabUser
from facts.sources.gitlab.projects import item_id
from facts.sources.sync import sync_item


def locked_record(source: Source, local: str) -> GitLabRecord:
    records = GitLabRecord.objects.select_for_update()
    return records.get_or_create(item_id=item_id(source, local), defaults={"source": source})[0]


def is_old_news(record: GitLabRecord, thing: Issuable, is_polled: bool) -> bool:
    """Within one second, closed wins over open. What went missing is back if the API shows it, however old."""
    if record.missing_since and not is_polled and thing.updated_at <= record.missing_since:
        return True
    if record.updated_at is None:
        return False
    return (thing.updated_at, not thing.is_open) < (record.updated_at, record.is_closed)


def take_turns(record: GitLabRecord, thing: Issuable, awaited: Mapping[GitLabUser, datetime]) -> dict[str, Any]:
    """Note whom it waits for, and return its owner and since when. `awaited` has the times to use at first sight.

    The wait is kept for each account, so binding one does not make an old item look new, and someone who has just been
    given an old item is not late.
    """
    if record.updated_at:
        # A review can change hands without the merge request counting as updated.
        changed_at = thing.updated_at if thing.updated_at > record.updated_at else timezone.now()
        awaited = {each: _waited_since(record, each) or changed_at for each in awaited}
    record.waits = {str(account.pk): since.isoformat() for account, since in awaited.items()}
    record.updated_at, record.is_closed, record.missing_since = thing.updated_at, False, None

    # GitLab's lists have no fixed order, so whoever has it keeps it.
    current = WorkItem.objects.filter(pk=record.item_id).values_list("owner", flat=True).first()
    bound = {account: account.person for account in awaited if account.person}
    holder = min(bound, key=lambda account: (bound[account].has_left, account.person_id != current), default=None)
    if holder is None:
        return {"owner": None, "waiting_since": min(awaited.values(), default=thing.created_at)}
    return {"owner": holder.person, "waiting_since": awaited[holder]}


def close(record: GitLabRecord, thing: Issuable, fields: Mapping[str, Any]) -> None:
    record.updated_at, record.is_closed, record.missing_since, record.waits = thing.updated_at, True, None, {}
    write(record, fields)


def write(record: GitLabRecord, fields: Mapping[str, Any]) -> None:
    """Save the record, and its work item unless that would be born closed."""
    record.save()
    item = WorkItem.objects.filter(pk=record.item_id)
    if fields["state"] != WorkItem.State.OPEN and not item.exists():
        return
    # The record has put the news in order, by rules that one time on the item cannot express.
    item.update(as_of=None)
    written = sync_item(record.source, record.item_id, fields, timezone.now())
    # A new owner or a reopening sets the clock to now, and we know better.
    if written and written.waiting_since != fields.get("waiting_since", written.waiting_since):
        item.update(waiting_since=fields["waiting_since"])


def _waited_since(record: GitLabRecord, account: GitLabUser) -> datetime | None:
    since = record.waits.get(str(account.pk))
    return datetime.fromisoformat(since) if since else None
