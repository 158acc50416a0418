from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from facts.models.items import WorkItem
from people.models import Person


class Fact(models.Model):
    """Something that happened. Facts are written once and never changed."""

    class Type(models.TextChoices):
        ITEM = "item", _("Work item reported")
        ACTIVITY = "activity", _("Activity")
        SCHEDULE_TRIGGER = "schedule_trigger", _("Found by the scan")
        ABSENCE_DETECTION = "absence_detection", _("Silence found by the scan")
        EVENT = "event", _("Event from a source")
        MESSAGE = "message", _("Message received")
        PRESS = "press", _("Button pressed")
        OUTREACH_RESULT = "outreach_result", _("Result of outreach")
        SELF_REVIEW = "self_review", _("Result of an audit")
        SCHEDULE_DUE = "schedule_due", _("A scheduled request fell due")
        WRITE_FAILED = "write_failed", _("A source could not be written to")

    fact_type = models.CharField(_("type"), max_length=30, choices=Type)
    source = models.CharField(_("source"), max_length=200)
    # The source's own id for the event, so that a second delivery is recognised.
    key = models.CharField(max_length=200, unique=True, null=True, blank=True, editable=False)
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="facts", verbose_name=_("person"))
    item = models.ForeignKey(WorkItem, models.PROTECT, null=True, related_name="facts", verbose_name=_("work item"))
    content = models.JSONField(_("content"), default=dict)
    occurred_at = models.DateTimeField(_("happened"))
    recorded_at = models.DateTimeField(_("recorded"), default=timezone.now)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["person", "fact_type", "occurred_at"])]
        verbose_name = _("fact")
        verbose_name_plural = _("facts")

    def __str__(self) -> str:
        return f"{self.get_fact_type_display()} #{self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise ValueError("A fact cannot be changed; record a new one.")
        super().save(*args, **kwargs)


class InboxEntry(models.Model):
    """A fact that has not been acted on yet. It is deleted in the transaction that acts on it."""

    fact = models.OneToOneField(Fact, models.CASCADE, primary_key=True, verbose_name=_("fact"))
    # Empty once we have given up on it, until an admin asks for another try.
    due_at = models.DateTimeField(_("next try"), null=True, db_index=True)
    failures = models.PositiveSmallIntegerField(_("failures"), default=0)
    error = models.TextField(_("last error"), blank=True)

    class Meta:
        verbose_name = _("unread fact")
        verbose_name_plural = _("unread facts")

    def __str__(self) -> str:
        return str(self.fact)
