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
from facts.sources.refusals import needing
from facts.sources.upkeep import naming, remark
from facts.trackers.base import Tracker, Unreadable
from facts.trackers.storing import Report, store
from facts.trackers.sync import look_up

OPEN, DONE, CANCELLED = WorkItem.State.OPEN, WorkItem.State.DONE, WorkItem.State.CANCELLED
# No task comes back from these: a step that is done again gets a new one.
TASK_ENDS = {"APPROVED": DONE, "REJECTED": DONE, "DONE": DONE, "TRANSFERRED": CANCELLED}
INSTANCE_ENDS = {"APPROVED": DONE, "REJECTED": DONE, "CANCELED": CANCELLED, "DELETED": CANCELLED}


class Approvals(Tracker[feishu.PendingTask | feishu.Task]):
    """One search, then one call for each request on which it and our items disagree."""

    owns = frozenset({"kind", "title", "owner", "state"})

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._requests: dict[str, dict[str, feishu.Task]] = {}
        self._unreadable: set[str] = set()

    def list(self) -> dict[str, feishu.PendingTask]:
        advice = {feishu.NO_SUCH_FORM: _("Feishu has no approval form with this approval_code.")}
        with needing(feishu.READ_SCOPE, advice):
            return {_item_id(task.instance_code, task.id): task for task in feishu.pending_tasks(self.source.address)}

    def read(self, item_id: str) -> feishu.Task | None:
        return self.take_request(_code(item_id)).get(item_id)

    def take(self, item_id: str, row: feishu.PendingTask | feishu.Task, known: WorkItem | None) -> None:
        # An approver may have been bound to a person since.
        approver = self.roster.person(row.approver_id)
        if not known or known.state != OPEN or (approver and approver.pk != known.owner_id):
            self.take_request(_code(item_id))

    def take_request(self, code: str) -> dict[str, feishu.Task]:
        """Only this opens an item. The search lags and events come late, but the request itself is current."""
        if code in self._unreadable:
            raise Unreadable(code)
        if code not in self._requests:
            as_of, instance = timezone.now(), self._instance(code)
            tasks = (
                {_item_id(code, each.id): each for each in instance.tasks if each.is_with_someone} if instance else {}
            )
            for item_id, task in tasks.items():
                assert instance
                store(self.source, Report(item_id, self._fields(instance, task), as_of, task.started_at, task.ended_at))
            self._requests[code] = tasks
        return self._requests[code]

    def finish(self) -> None:
        _subscribe(self.source)
        unreadable = naming(_("These requests could not be read:"), [*self._unreadable])
        remark(self.source, self.source.cursor.get("no_events", ""), unreadable)

    def _instance(self, code: str) -> feishu.Instance | None:
        try:
            with needing(feishu.READ_SCOPE):
                return feishu.read_instance(code)
        except feishu.UnreadableInstance:
            self._unreadable.add(code)
            raise Unreadable(code) from None

    def _fields(self, instance: feishu.Instance, task: feishu.Task) -> dict[str, Any]:
        if (state := _state(instance, task)) != OPEN:
            return {"state": state}
        title = instance.form_name or _("Approval")
        if applicant := self.roster.person(instance.applicant_id):
            title = _("%(form)s from %(applicant)s") % {"form": title, "applicant": applicant}
        return {
            "kind": WorkItem.Kind.APPROVAL,
            "title": title,
            "owner": self.roster.person(task.approver_id),
            "state": OPEN,
            "waiting_since": task.started_at,
        }


def task_changed(source: Source, code: str, task_id: str, status: str) -> None:
    item_id = _item_id(code, task_id)
    is_open = source.items.filter(pk=item_id, state=OPEN).exists()
    is_known = status == "PENDING" if is_open else status in TASK_ENDS
    if is_known:
        return
    # DONE does not tell whether a colleague decided it or the applicant withdrew it.
    if status in TASK_ENDS and status != "DONE":
        store(source, Report(item_id, {"state": TASK_ENDS[status]}, timezone.now()))
    else:
        _refresh(source, code)


def instance_changed(source: Source, code: str, status: str) -> None:
    if status not in INSTANCE_ENDS or _open_items(source, code).exists():
        _refresh(source, code)


def _refresh(source: Source, code: str) -> None:
    tracker = Approvals(source)
    shown = tracker.take_request(code)
    look_up(tracker, _open_items(source, code).exclude(pk__in=shown).values_list("pk", flat=True))


def _state(instance: feishu.Instance, task: feishu.Task) -> WorkItem.State:
    if instance.status == "PENDING" and task.status == "PENDING":
        return OPEN
    if instance.status != "PENDING" and INSTANCE_ENDS.get(instance.status) != DONE:
        return CANCELLED
    return TASK_ENDS.get(task.status, CANCELLED)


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


def _code(item_id: str) -> str:
    return item_id.split(":")[1]
