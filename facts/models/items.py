from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator, URLValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from facts.models.sources import Source
from people.models import Person
from people.models.bounds import YEARS as YEARS
from people.models.bounds import validate_year as validate_year

MOST_DEPENDENCIES = 100


class WorkItem(models.Model):
    """The current state of a piece of work, as its source last told it. Change it through `facts.items`."""

    class Kind(models.TextChoices):
        TASK = "task", _("Task")
        COMMITMENT = "commitment", _("Commitment")
        MERGE_REQUEST = "merge_request", _("Merge request")
        APPROVAL = "approval", _("Approval")
        INCIDENT = "incident", _("Incident")
        PIPELINE = "pipeline", _("Failed pipeline")

    class Priority(models.TextChoices):
        LOW = "low", _("Low")
        NORMAL = "normal", _("Normal")
        HIGH = "high", _("High")
        CRITICAL = "critical", _("Critical")

    RANK = {priority: rank for rank, priority in enumerate(Priority.values)}
    IMPORTANT = (Priority.HIGH, Priority.CRITICAL)

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        DONE = "done", _("Done")
        CANCELLED = "cancelled", _("Cancelled")

    class Stage(models.TextChoices):
        NOT_STARTED = "not_started", _("Not started")
        WAITING = "waiting", _("Waiting for someone outside")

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
    due_at = models.DateTimeField(_("due at"), null=True, blank=True, validators=[validate_year])
    due_on = models.DateField(
        _("or due on"),
        null=True,
        blank=True,
        validators=[validate_year],
        help_text=_("A day with no time means the end of that day's work."),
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
    project = models.CharField(_("project"), max_length=200, blank=True)
    note = models.TextField(_("note"), max_length=2000, blank=True, help_text=_("What the work is about."))
    # Ids and not keys: a source may name an item that we cannot see, or one that depends on this one in turn.
    depends_on = models.JSONField(
        _("depends on"), default=list, blank=True, help_text=_("The ids of the items that must be done first.")
    )
    stage = models.CharField(_("stage"), max_length=20, choices=Stage, blank=True)

    origin = models.ForeignKey(
        Source, models.PROTECT, null=True, editable=False, related_name="items", verbose_name=_("source")
    )
    # The source's own time for the state held here, so that news which arrives late cannot undo newer news.
    as_of = models.DateTimeField(null=True, editable=False)
    # The real title of a confidential item. It appears on its owner's card and nowhere else.
    private_title = models.CharField(max_length=500, blank=True, editable=False)
    # For a promise that we overheard: where it was said, and whether its maker has stood by it.
    said_in = models.CharField(_("said in"), max_length=200, blank=True, editable=False)
    is_confirmed = models.BooleanField(_("confirmed"), default=True, editable=False)
    # The message in which a colleague asked us to follow it up.
    requested_in = models.ForeignKey("facts.Fact", models.PROTECT, null=True, editable=False, related_name="+")
    # When a manager gave it to its owner, in place of someone who has left and whom its source may still name.
    handed_over_at = models.DateTimeField(null=True, editable=False)

    waiting_since = models.DateTimeField(_("with its owner since"), default=timezone.now)
    first_seen_at = models.DateTimeField(_("first seen"), default=timezone.now, editable=False)
    last_activity_at = models.DateTimeField(_("last activity"), null=True, editable=False)
    resumed_at = models.DateTimeField(_("last stopped waiting"), null=True, editable=False)
    # Its source no longer shows it. It counts as cancelled, but nobody said so, and it may come back as it was.
    missing_since = models.DateTimeField(_("missing from its source since"), null=True, editable=False)
    # When, and in which group, a remark last put it at risk. Neither the speaker nor the words are kept.
    flagged_at = models.DateTimeField(_("said to be at risk"), null=True, editable=False)
    flagged_in = models.CharField(_("said to be at risk in"), max_length=200, blank=True, editable=False)
    # N12, kept by the scan: the id and title of each task in danger that it holds up, and their highest priority.
    holds_up = models.JSONField(default=list, editable=False)
    lent_priority = models.CharField(max_length=10, choices=Priority, blank=True, editable=False, db_index=True)
    revision = models.PositiveIntegerField(default=1, editable=False)
    # When its source made that revision, unless it is the first.
    revised_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["owner", "state"])]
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
    def is_waiting(self) -> bool:
        return self.stage == self.Stage.WAITING

    @property
    def is_out_of_date(self) -> bool:
        """Its source is failing, so it may be done for all we know."""
        return self.origin is not None and not self.origin.is_fresh

    def clean(self) -> None:
        if self.pk.startswith("silence:"):
            raise ValidationError(_("Silence is noticed by Qinghai itself, and cannot be entered as work."))

    @property
    def effective_priority(self) -> str:
        """Its own, or that of what it holds up. Only its own can make it an emergency."""
        return max(self.priority, self.lent_priority or self.priority, key=self.RANK.__getitem__)

    @property
    def is_important(self) -> bool:
        return self.effective_priority in self.IMPORTANT
