from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models.changes import Watched

# One late poll is not staleness.
POLLS_MISSED_WHEN_STALE = 3


class Source(Watched):
    """One place where Qinghai has been told to look. It sees nothing that no source covers."""

    class Kind(models.TextChoices):
        GITLAB = "gitlab", _("GitLab project")
        DIRECTORY = "directory", _("Feishu directory")
        TASK_LIST = "task_list", _("Feishu task list")
        BITABLE = "bitable", _("Bitable table")
        APPROVAL = "approval", _("Approval form")
        LEAVE = "leave", _("Approved leave")
        CHAT = "chat", _("Group chat")

    name = models.CharField(_("name"), max_length=100)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    address = models.CharField(
        _("which one"),
        max_length=300,
        blank=True,
        help_text=_(
            "GitLab: the project's path, such as shop/backend. Task list: its link or guid. Bitable: the table's link. "
            "Approval form: its approval_code. Group chat: its chat_id. Empty for the directory and for leave."
        ),
    )
    is_enabled = models.BooleanField(_("switched on"), default=True)
    is_written_to = models.BooleanField(
        _("write answers back"),
        default=False,
        help_text=_(
            "Complete items, add statuses and move due dates there, saying on whose word. "
            "Everyone who can open the item can read that. For task lists, Bitable tables and GitLab issues."
        ),
    )
    poll_minutes = models.PositiveIntegerField(
        _("minutes between polls"),
        default=60,
        validators=[MinValueValidator(5), MaxValueValidator(7 * 24 * 60)],
        help_text=_(
            "Each poll of Feishu spends calls from the monthly budget. A group chat is heard at once, "
            "and polled only for what was missed."
        ),
    )

    # Whatever the kind's poller needs to remember from one poll to the next.
    cursor = models.JSONField(default=dict, editable=False)
    due_at = models.DateTimeField(_("next poll"), null=True, default=timezone.now, editable=False, db_index=True)
    poll_wanted_at = models.DateTimeField(null=True, editable=False)
    # By item id: when it was last read closely for a message, or null while that is wanted. See health.confirm.
    looks = models.JSONField(default=dict, editable=False)
    # What its last poll cost, and the longer wait that the month's budget asks of it. See facts.sources.pacing.
    last_calls = models.PositiveIntegerField(default=0, editable=False)
    slowed_to_minutes = models.PositiveIntegerField(default=0, editable=False)
    last_success_at = models.DateTimeField(_("last success"), null=True, editable=False)
    last_error = models.TextField(_("last error"), blank=True, editable=False)
    last_error_at = models.DateTimeField(_("time of the last error"), null=True, editable=False)
    # Empty while it fails. What happened before this moment may have been missed.
    working_since = models.DateTimeField(_("working since"), null=True, editable=False)

    class Meta:
        ordering = ["kind", "name"]
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "address"], name="watched_once", violation_error_message=_("That is watched already.")
            )
        ]
        verbose_name = _("source")
        verbose_name_plural = _("sources")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        is_company_wide = self.kind in (self.Kind.DIRECTORY, self.Kind.LEAVE)
        if is_company_wide and self.address:
            raise ValidationError({"address": _("Leave this empty: this kind covers the whole company.")})
        if not is_company_wide and not self.address:
            raise ValidationError({"address": _("Say which one to watch.")})
        # GitLab ignores case in a path. The very same spelling is refused by the constraint.
        twins = Source.objects.filter(kind=self.Kind.GITLAB, address__iexact=self.address).exclude(address=self.address)
        if self.kind == self.Kind.GITLAB and self.is_enabled and twins.filter(is_enabled=True).exclude(pk=self.pk):
            raise ValidationError(_("That is watched already."))

    @property
    def label(self) -> str:
        """How facts name it."""
        return f"{self.kind}:{self.name}"

    @property
    def is_fresh(self) -> bool:
        """Whether its word can be trusted now. If not, it must make nobody look late or silent."""
        if not (self.is_enabled and self.working_since and self.last_success_at):
            return False
        return timezone.now() - self.last_success_at < POLLS_MISSED_WHEN_STALE * self.interval

    @property
    def interval(self) -> timedelta:
        return timedelta(minutes=max(self.poll_minutes, self.slowed_to_minutes))

    @property
    def wanted_items(self) -> set[str]:
        return {item_id for item_id, at in self.looks.items() if at is None}


class TrackerColumns(models.Model):
    """Which columns of a Bitable table say what."""

    source = models.OneToOneField(Source, models.CASCADE, related_name="columns")
    title = models.CharField(
        _("title column"), max_length=100, help_text=_("Give each column's name exactly as the table shows it.")
    )
    owner = models.CharField(_("owner column"), max_length=100, help_text=_("A column of people."))
    due = models.CharField(_("due date column"), max_length=100)
    due_has_time = models.BooleanField(_("its dates have a time of day"), default=False)
    status = models.CharField(_("status column"), max_length=100, help_text=_("A choice, a text or a checkbox."))
    done_values = models.TextField(
        _("statuses that mean done"), default="已完成", help_text=_("One a line. A ticked checkbox always means done.")
    )
    cancelled_values = models.TextField(
        _("statuses that mean cancelled"),
        default="已取消",
        blank=True,
        help_text=_("One a line, or none. A row with any other status counts as open."),
    )
    priority = models.CharField(
        _("priority column"), max_length=100, blank=True, help_text=_("With words such as P0, urgent, high or low.")
    )
    progress = models.CharField(
        _("progress note column"), max_length=100, blank=True, help_text=_("A change to it counts as activity.")
    )
    project = models.CharField(
        _("project column"), max_length=100, blank=True, help_text=_("With none, the project is the source's name.")
    )
    note = models.CharField(_("description column"), max_length=100, blank=True)
    depends_on = models.CharField(
        _("dependencies column"), max_length=100, blank=True, help_text=_("A link to the rows that must be done first.")
    )
    not_started_values = models.TextField(
        _("statuses that mean not started"), default="未开始\n待开始", blank=True, help_text=_("One a line, or none.")
    )
    waiting_values = models.TextField(
        _("statuses that mean waiting for someone outside"),
        default="等待外部\n等待客户",
        blank=True,
        help_text=_("One a line, or none."),
    )

    class Meta:
        verbose_name = _("Bitable columns")
        verbose_name_plural = _("Bitable columns")

    def __str__(self) -> str:
        return str(self.source)
