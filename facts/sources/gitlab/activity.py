"""Pushes and comments, as activity of their person and on the items they touch."""

from hashlib import sha256

from connectors.gitlab.references import resolve
from connectors.gitlab.values import Activity
from facts.items import record_activity
from facts.log import storable_text
from facts.models import Fact, Source, WorkItem
from facts.models.gitlab import GitLabRecord
from facts.sources.gitlab.projects import item_id, path_of, watching
from facts.sources.gitlab.users import account_of
from facts.sources.sync import label


def note_activity(source: Source, activity: Activity) -> None:
    account = account_of(activity.user)
    if account is None or account.is_bot:
        return
    items: list[WorkItem | None] = list(WorkItem.objects.filter(pk__in=_touched(source, activity)))
    if not items and account.person:
        items = [None]
    for item in items:
        identity = f"{item.pk if item else item_id(source, '')} {activity.key}"
        key = f"gitlab:{sha256(identity.encode(errors='replace')).hexdigest()}"
        # A push is dated by its arrival, so hearing of it again must not make the item look fresher.
        if not Fact.objects.filter(key=key).exists():
            record_activity(account.person, item, source=label(source), at=activity.at, key=key)


def _touched(source: Source, activity: Activity) -> list[str]:
    here, ids = path_of(source), []
    for reference in activity.references:
        path, local = resolve(reference, here)
        if project := (source if path == here else watching(path)):
            ids.append(item_id(project, local))
    if activity.branch:
        requests = GitLabRecord.objects.filter(source=source, branch=storable_text(activity.branch), is_closed=False)
        ids += requests.values_list("item_id", flat=True)
    return ids
