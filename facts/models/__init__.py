from facts.models import awareness, directory, gitlab
from facts.models.items import WorkItem
from facts.models.log import Fact, InboxEntry
from facts.models.sources import Source, TrackerColumns

__all__ = ["Fact", "InboxEntry", "Source", "TrackerColumns", "WorkItem", "awareness", "directory", "gitlab"]
