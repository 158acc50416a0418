"""Approvals: a work item for each approver whom a request is waiting for."""

from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from connectors.feishu import approvals as feishu
from facts.models import Source, WorkItem
from facts.sources.health import SourceError
from facts.sources.org_chart import bound_people
from facts.sources.refusals import needing
from facts.sources.sync import sync_item
from facts.sources.upkeep import naming, remark
from people.directory import resolve_person_by_channel
from people.models.layers import Channel

OPEN, DONE, CANCELLED = WorkItem.State.OPEN, WorkItem.State.DONE, WorkItem.State.CANCELLED
# No task comes back from these: a step that is done again gets a new one.
TASK_ENDS = {"APPROVED": DONE, "REJECTED": DONE, "DONE": DONE, "TRANSFERRED": CANCELLED}
INSTANCE_ENDS = {"APPROVED": DONE, "REJECTED": DONE, "CANCELED": CANCELLED, "DELETED": CANCELLED}


def poll(source: Source) -> None:
    """One search, then one call for each request on which it and our items disagree."""
    unreadable = []
    with needing(feishu.READ_SCOPE):
        for code in sorted(_changed_instances(source)):
            try:
                refresh(source, code)
            except feishu.UnreadableInstance:
                unreadable.append(code)
    _subscribe(source)
    remark(source, source.cursor.get("no_events", ""), naming(_("These requests could not be read:"), unreadable))


def task_changed(source: Source, code: str, task_id: str, status: str) -> None:
    item_id = _item_id(code, task_id)
    is_open = source.items.filter(pk=item_id, state=OPEN).exists()
    is_known = status == "PENDING" if is_open else status in TASK_ENDS
    if is_known:
        return
    # DONE does not tell whether a colleague decided it or the applicant withdrew it.
    if status in TASK_ENDS and status != "DONE":
        sync_item(source, item_id, {"state": TASK_ENDS[status]}, timezone.now())
    else:
        refresh(source, code)


def instance_changed(source: Source, code: str, status: str) -> None:
    if status not in INSTANCE_ENDS or _open_items(source, code).exists():
        refresh(source, code)


def refresh(source: Source, code: str) -> None:
    """Only this opens an item. The search lags and events come late, but the request itself is current."""
    as_of = timezone.now()
    instance = feishu.read_instance(code)
    tasks = {_item_id(code, task.id): task for task in instance.tasks if task.is_with_someone} if instance else {}
    known = set(_open_items(source, code).values_list("pk", flat=True))
    for item_id in known - tasks.keys():
        sync_item(source, item_id, {"state": CANCELLED}, as_of)
    for item_id, task in tasks.items():
        assert instance
        if (state := _state(instance, task)) == OPEN:
            sync_item(source, item_id, _fields(instance, task), as_of)
        elif item_id in known:
            sync_item(source, item_id, {"state": state}, as_of)


def _changed_instances(source: Source) -> set[str]:
    try:
        pending = {_item_id(task.instance_code, task.id): task for task in feishu.pending_tasks(source.address)}
    except ServiceError as error:
        if error.code == feishu.NO_SUCH_FORM:
            raise SourceError(_("Feishu has no approval form with this approval_code.")) from error
        raise
    owners, people = dict(source.items.filter(state=OPEN).values_list("pk", "owner")), bound_people()
    changed = pending.keys() ^ owners.keys()
    for item_id in pending.keys() & owners.keys():
        # An approver may have been bound to a person since.
        if people.get(pending[item_id].approver_id or "", owners[item_id]) != owners[item_id]:
            changed.add(item_id)
    return {item_id.split(":")[1] for item_id in changed}


def _state(instance: feishu.Instance, task: feishu.Task) -> WorkItem.State:
    if instance.status == "PENDING" and task.status == "PENDING":
        return OPEN
    if instance.status != "PENDING" and INSTANCE_ENDS.get(instance.status) != DONE:
        return CANCELLED
    return TASK_ENDS.get(task.status, CANCELLED)


def _fields(instance: feishu.Instance, task: feishu.Task) -> dict[str, Any]:
    title = instance.form_name or _("Approval")
    if applicant := resolve_person_by_channel(Channel.FEISHU, instance.applicant_id or ""):
        title = _("%(form)s from %(applicant)s") % {"form": title, "applicant": applicant}
    return {
        "kind": WorkItem.Kind.APPROVAL,
        "title": title,
        "owner": resolve_person_by_channel(Channel.FEISHU, task.approver_id or ""),
        "state": OPEN,
        "waiting_since": task.started_at,
    }


def _subscribe(source: Source) -> None:
    """Polling works without events, so a refusal is only remarked on, and tried again the next day."""
    cursor, today = source.cursor, timezone.localdate().isoformat()
    if settings.FEISHU_EVENTS == "off" or cursor.get("is_subscribed") or cursor.get("refused_on") == today:
        return
    try:
        with needing(feishu.SUBSCRIBE_SCOPE):
            feishu.subscribe(source.address)
    except (SourceError, ServiceError) as error:
        cursor["no_events"] = _("This form is polled, but sends no events: %(cause)s") % {"cause": error}
        cursor["refused_on"] = today if isinstance(error, SourceError) else ""
    else:
        cursor |= {"is_subscribed": True, "no_events": ""}


def _open_items(source: Source, code: str) -> QuerySet[WorkItem]:
    return source.items.filter(state=OPEN, pk__startswith=_item_id(code, ""))


def _item_id(code: str, task_id: str) -> str:
    return f"approval:{code}:{task_id}"
