"""What issues, merge requests and pipelines share on their way to a work item. Call these in a transaction."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from connectors.gitlab.values import Issuable
from facts.models import Account, Source, WorkItem
from facts.models.gitlab import GitLabRecord
from facts.trackers.gitlab.projects import item_id
from facts.trackers.storing import Report, mark_missing, store


def local_id(source: Source, full_id: str) -> str:
    return full_id.removeprefix(item_id(source, ""))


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


def take_turns(record: GitLabRecord, thing: Issuable, awaited: Mapping[Account, datetime]) -> dict[str, Any]:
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


def close(record: GitLabRecord, thing: Issuable, fields: Mapping[str, Any], at: datetime | None = None) -> None:
    record.updated_at, record.is_closed, record.missing_since, record.waits = thing.updated_at, True, None, {}
    write(record, fields, changed_at=at or thing.updated_at)


@transaction.atomic
def lose(source: Source, full_id: str) -> None:
    """Its waits are kept, in case it comes back."""
    record = locked_record(source, local_id(source, full_id))
    record.missing_since, record.digest = timezone.now(), ""
    record.save()
    mark_missing(source, full_id, as_of=None)


def write(
    record: GitLabRecord,
    fields: Mapping[str, Any],
    opened_at: datetime | None = None,
    changed_at: datetime | None = None,
) -> None:
    """The record has put the news in order, by rules that one time on the item cannot express."""
    record.digest = ""
    record.save()
    store(record.source, Report(record.item_id, fields, None, opened_at, changed_at))


def _waited_since(record: GitLabRecord, account: Account) -> datetime | None:
    since = record.waits.get(str(account.pk))
    return datetime.fromisoformat(since) if since else None
