from typing import Any

from facts.models import Source
from facts.trackers.approvals import Approvals
from facts.trackers.base import Tracker
from facts.trackers.bitable import Bitable
from facts.trackers.gitlab.tracker import GitLab
from facts.trackers.tasks import TaskList

TRACKERS: dict[str, type[Tracker[Any]]] = {
    Source.Kind.GITLAB: GitLab,
    Source.Kind.TASK_LIST: TaskList,
    Source.Kind.BITABLE: Bitable,
    Source.Kind.APPROVAL: Approvals,
}
