from facts.models import awareness, directory, gitlab
from facts.models.history import ItemEvent
from facts.models.items import WorkItem
from facts.models.log import Fact, InboxEntry
from facts.models.sources import Source, TrackerColumns

__all__ = [
    "Fact",
    "InboxEntry",
    "ItemEvent",
    "Source",
    "TrackerColumns",
    "WorkItem",
    "awareness",
    "directory",
    "gitlab",
]
