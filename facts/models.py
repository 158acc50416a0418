from datetime import date, datetime
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator, URLValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Person


class WorkItem(models.Model):
    """The current state of a piece of work, as its source last told it. Change it through `facts.items`."""

    class Kind(models.TextChoices):
        TASK = "task", _("Task")
        COMMITMENT = "commitment", _("Commitment")
        MERGE_REQUEST = "merge_request", _("Merge request")
        APPROVAL = "approval", _("Approval")
        INCIDENT = "incident", _("Incident")

    class Priority(models.TextChoices):
        LOW = "low", _("Low")
        NORMAL = "normal", _("Normal")
        HIGH = "high", _("High")
        CRITICAL = "critical", _("Critical")

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        DONE = "done", _("Done")
        CANCELLED = "cancelled", _("Cancelled")

    id = models.CharField(
        _("id"),
        primary_key=True,
        max_length=200,
        validators=[RegexValidator(r"^[\w.:@#!-]+\Z", _("Use only letters, digits and . : @ # ! - _"))],
    )
    kind = models.CharField(_("kind"), max_length=20, choices=Kind, default=Kind.TASK)
    title = models.CharField(_("title"), max_length=500)
    owner = models.ForeignKey(
        Person, models.PROTECT, null=True, blank=True, related_name="items", verbose_name=_("who has to act")
    )
    due_at = models.DateTimeField(_("due at"), null=True, blank=True)
    due_on = models.DateField(
        _("or due on"), null=True, blank=True, help_text=_("A day with no time means the end of that day's work.")
    )
    priority = models.CharField(_("priority"), max_length=10, choices=Priority, default=Priority.NORMAL)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.OPEN, db_index=True)
    url = models.URLField(_("link"), max_length=500, blank=True, validators=[URLValidator(["http", "https"])])
    confidence = models.FloatField(
        _("confidence"),
        default=1,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text=_("How sure the source is of this item, from 0 to 1."),
    )

    waiting_since = models.DateTimeField(_("with its owner since"), default=timezone.now)
    first_seen_at = models.DateTimeField(_("first seen"), default=timezone.now, editable=False)
    last_activity_at = models.DateTimeField(_("last activity"), null=True, editable=False)
    revision = models.PositiveIntegerField(default=1, editable=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(due_at=None) | models.Q(due_on=None),
                name="one_due_date",
                violation_error_message=_("Give a due time or a due day, not both."),
            )
        ]
        verbose_name = _("work item")
        verbose_name_plural = _("work items")

    def __str__(self) -> str:
        return self.title

    @property
    def due(self) -> datetime | date | None:
        return self.due_at or self.due_on

    @property
    def is_important(self) -> bool:
        return self.priority in (self.Priority.HIGH, self.Priority.CRITICAL)


class Fact(models.Model):
    """Something that happened. Facts are written once and never changed."""

    class Type(models.TextChoices):
        ITEM = "item", _("Work item reported")
        ACTIVITY = "activity", _("Activity")
        SCHEDULE_TRIGGER = "schedule_trigger", _("Found by the scan")
        MESSAGE = "message", _("Message received")
        PRESS = "press", _("Button pressed")
        OUTREACH_RESULT = "outreach_result", _("Result of outreach")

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
