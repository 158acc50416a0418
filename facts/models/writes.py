from datetime import date, datetime

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from facts.models.items import WorkItem
from people.models import Person


class Write(models.Model):
    """A change to make in an item's source, on someone's word. See `facts.trackers.writing`."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        MADE = "made"
        CANCELLED = "cancelled"
        FAILED = "failed"

    class Reason(models.TextChoices):
        GONE = "gone", _("The item is no longer in its source.")
        EDITED = "edited", _("Someone has edited the item since.")
        SHARED = "shared", _("Others have yet to finish their part of it.")
        REFUSED = "refused", _("The source refused the change.")
        UNREACHABLE = "unreachable", _("The source could not be reached.")
        SWITCHED_OFF = "switched_off", _("Writing to the source has been switched off.")

    key = models.CharField(max_length=200, unique=True)
    item = models.ForeignKey(WorkItem, models.CASCADE, related_name="writes")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    # The item as the person knew it.
    revision = models.PositiveIntegerField()

    completes = models.BooleanField(default=False)
    new_due_at = models.DateTimeField(null=True)
    new_due_on = models.DateField(null=True)
    has_status = models.BooleanField(default=False)
    # Kept only while it waits.
    line = models.TextField(blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    due_at = models.DateTimeField(null=True, db_index=True)
    # The source may have it, whatever it answered.
    was_tried = models.BooleanField(default=False)
    failures = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.key

    @property
    def new_due(self) -> datetime | date | None:
        return self.new_due_at or self.new_due_on

    def moved_to(self, due: datetime | date | None) -> bool:
        """Whether that is the date it asks for. A source that keeps no time of day has only the day."""
        return due is not None and self.new_due is not None and due in (self.new_due, day_of(self.new_due))


def day_of(due: datetime | date) -> date:
    return due.astimezone(timezone.get_default_timezone()).date() if isinstance(due, datetime) else due
