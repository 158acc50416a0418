"""Pushes and comments, as activity of their person and on the items they touch."""

from datetime import datetime
from hashlib import sha256

from django.db import transaction

from connectors.gitlab.values import Activity
from facts.items import record_activity
from facts.log import storable_text
from facts.models import Account, Source, WorkItem
from facts.models.gitlab import GitLabRecord
from facts.trackers.gitlab.projects import ids_named, item_id
from facts.trackers.gitlab.users import account_of


def note_activity(source: Source, activity: Activity) -> list[str]:
    """Returns the merge requests that were commented on or pushed to, where it may be someone else's turn now."""
    account = account_of(activity.user)
    if account is None or account.is_bot:
        return []
    requests = _merge_requests(source, activity)
    touched = ids_named(source, activity.references) + requests
    items: list[WorkItem | None] = list(WorkItem.objects.filter(pk__in=touched))
    if not items and account.person:
        items = [None]
    for item in items:
        identity = f"{item.pk if item else item_id(source, '')} {activity.key}"
        key = f"gitlab:{sha256(identity.encode(errors='replace')).hexdigest()}"
        record_activity(account.person, item, source=source.label, at=activity.at, key=key)
    for each in requests:
        _note_word(each, account, activity.at)
    return requests


def _merge_requests(source: Source, activity: Activity) -> list[str]:
    requests = GitLabRecord.objects.filter(source=source, is_closed=False).values_list("item_id", flat=True)
    if activity.branch:
        return list(requests.filter(branch=storable_text(activity.branch)))
    return list(requests.filter(item_id__in=[item_id(source, each) for each in activity.on if each.startswith("!")]))


@transaction.atomic
def _note_word(request_id: str, account: Account, at: datetime) -> None:
    """The next poll acts on it. Until then the activity itself keeps everyone from being asked."""
    record = GitLabRecord.objects.select_for_update().get(item_id=request_id)
    last = record.spoke_at.get(str(account.pk))
    if not last or datetime.fromisoformat(last) < at:
        record.spoke_at[str(account.pk)], record.digest = at.isoformat(), ""
        record.save()
