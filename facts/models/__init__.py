from facts.models import awareness, directory, gitlab
from facts.models.accounts import Account
from facts.models.history import ItemEvent
from facts.models.items import WorkItem
from facts.models.log import Fact, InboxEntry
from facts.models.sources import Source, TrackerColumns
from facts.models.statuses import WorkStatus
from facts.models.writes import Write

__all__ = [
    "Account",
    "Fact",
    "InboxEntry",
    "ItemEvent",
    "Source",
    "TrackerColumns",
    "WorkItem",
    "WorkStatus",
    "Write",
    "awareness",
    "directory",
    "gitlab",
]
