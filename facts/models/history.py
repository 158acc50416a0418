from django.db import models

from facts.models.items import WorkItem
from people.models import Person


class ItemEvent(models.Model):
    """A step in an item's life, at the time its source gives. It holds nobody's words. See `facts.history`."""

    class Type(models.TextChoices):
        OPENED = "opened"
        ASSIGNED = "assigned"
        ACTIVITY = "activity"
        WAITING = "waiting"
        RESUMED = "resumed"
        CHANGED = "changed"
        DONE = "done"
        CANCELLED = "cancelled"

    item = models.ForeignKey(WorkItem, models.CASCADE, related_name="events")
    type = models.CharField(max_length=10, choices=Type)
    at = models.DateTimeField(db_index=True)
    # The owner from then on or, of activity, whoever did it.
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")

    # What the item was from then on. Only `opened` and `changed` give these.
    kind = models.CharField(max_length=20, blank=True)
    due_at = models.DateTimeField(null=True)
    due_on = models.DateField(null=True)
    priority = models.CharField(max_length=10, blank=True)
    project = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["at", "pk"]

    def __str__(self) -> str:
        return f"{self.item_id} {self.type}"
