import hashlib
import secrets
from contextlib import suppress
from datetime import date, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from people.models.bounds import SPAN, Doubts, doubts_of_haste, doubts_of_hours
from people.models.changes import Change, Watched
from people.models.layers import Channel, Identity, InteractionPolicy, Org, OwnHours, Profile, WorkScope
from people.models.org import upwards
from people.models.reviewed import Reviewed


def new_person_id() -> str:
    return f"p_{secrets.token_hex(8)}"


def stranger_id(channel: str, channel_id: str) -> str:
    """It follows from the account, so the primary key keeps two first messages from making two people."""
    return "p_" + hashlib.sha256(f"{channel}:{channel_id}".encode()).hexdigest()[:16]


class Person(Identity, Org, Profile, WorkScope, InteractionPolicy, OwnHours, Watched):
    """Only what is true of the person. Whether anyone is following them up belongs to concerns."""

    person_id = models.CharField(_("person id"), primary_key=True, max_length=64, default=new_person_id, editable=False)
    report_to = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="direct_reports", verbose_name=_("reports to")
    )
    delegate = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("delegate"),
        help_text=_("Hears of their team's matters while they are on leave."),
    )
    collaborators = models.ManyToManyField("self", blank=True, verbose_name=_("works with"))
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, verbose_name=_("console login")
    )

    history = HistoricalRecords()

    # Set on the copies that a message is worded from, for someone who has a namesake.
    told_apart_by = ""

    class Meta:
        db_table = "people"
        ordering = ["display_name", "person_id"]
        indexes = [models.Index(fields=ordering), models.Index(fields=["org_level"])]
        verbose_name = _("person")
        verbose_name_plural = _("people")

    def __str__(self) -> str:
        return f"{self.display_name} ({self.told_apart_by})" if self.told_apart_by else self.display_name

    def clean(self) -> None:
        if self in upwards(self.report_to, "report_to"):
            message = _("This would make a circle: %(name)s would end up reporting to themselves.")
            raise ValidationError({"report_to": message % {"name": self}})
        if self.delegate == self:
            raise ValidationError({"delegate": _("Nobody can be their own delegate.")})
        if (self.work_hours_start is None) != (self.work_hours_end is None):
            raise ValidationError(_("Give both the start and the end of their own hours, or neither."))

    def doubts(self) -> Doubts:
        return doubts_of_hours(self.work_hours_start, self.work_hours_end) | doubts_of_haste(self.reply_timeout_hours)

    @property
    def skill_role_in_force(self) -> str:
        """Their own, or else the default of the nearest department above them that has one. Empty for no skills."""
        defaults = (each.skill_role for each in upwards(self.department, "parent")) if not self.skill_role else ()
        role = self.skill_role or next(filter(None, defaults), "")
        return "" if role == self.SkillRole.NONE else role

    @property
    def has_left(self) -> bool:
        return self.status == self.Status.LEFT


class ChannelBinding(Watched):
    person = models.ForeignKey(Person, models.CASCADE, related_name="channel_bindings", verbose_name=_("person"))
    channel = models.CharField(_("channel"), max_length=20, choices=Channel, default=Channel.FEISHU)
    channel_id = models.CharField(_("id in that channel"), max_length=100, help_text=_("For Feishu, the open_id."))
    # Feishu reveals it only with a message, and a chat cannot be read back without it.
    chat_id = models.CharField(max_length=100, blank=True, editable=False)

    history = HistoricalRecords(excluded_fields=["chat_id"])

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["channel_id", "channel"], name="one_person_per_channel_id"),
            models.UniqueConstraint(fields=["person", "channel"], name="one_binding_per_channel"),
        ]
        verbose_name = _("channel binding")
        verbose_name_plural = _("channel bindings")

    def __str__(self) -> str:
        return f"{self.channel}:{self.channel_id}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        # The account is known now, so the record that stood for it as a stranger goes, unless it has been given work.
        stranger = Person.objects.filter(pk=stranger_id(self.channel, self.channel_id), status=Person.Status.PENDING)
        with suppress(models.ProtectedError):
            stranger.exclude(pk=self.person_id).delete()


class BindingCode(models.Model):
    """Whoever sends this to the Telegram bot, once and soon, is taken to be the person."""

    person = models.OneToOneField(Person, models.CASCADE, related_name="+")
    code = models.CharField(max_length=20, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.person)


class EscalationStop(Reviewed, Watched):
    """One place in a person's own escalation path, which replaces the line of their managers."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="escalation_path", verbose_name=_("person"))
    position = models.PositiveSmallIntegerField(_("order"), default=1, validators=SPAN)
    contact = models.ForeignKey(Person, models.PROTECT, related_name="+", verbose_name=_("goes to"))

    history = HistoricalRecords()

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["person", "contact"], name="once_in_an_escalation_path")]
        verbose_name = _("step of the escalation path")
        verbose_name_plural = _("own escalation path")

    def __str__(self) -> str:
        return f"{self.position}. {self.contact}"

    def clean(self) -> None:
        if self.contact_id == self.person_id:
            raise ValidationError({"contact": _("Nobody can be in their own escalation path.")})


class Leave(Watched):
    """Dates only: Qinghai never holds the reason."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="leaves", verbose_name=_("person"))
    starts_at = models.DateTimeField(_("from"))
    ends_at = models.DateTimeField(_("until"))
    is_self_entered = models.BooleanField(default=False, editable=False)

    history = HistoricalRecords()

    class Meta:
        ordering = ["starts_at"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(ends_at__gt=models.F("starts_at")),
                name="leave_ends_after_it_starts",
                violation_error_message=_("Leave must end after it starts."),
            )
        ]
        verbose_name = _("leave")
        verbose_name_plural = _("leave")

    def __str__(self) -> str:
        return str(self.person)

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            super().save(*args, **kwargs)
            # A delegate steps in and out at these moments, though nobody edits anything then.
            Change.objects.bulk_create(
                Change(due_at=at, person_id=self.person_id) for at in (self.starts_at, self.ends_at)
            )

    def doubts(self) -> Doubts:
        days = (self.ends_at - self.starts_at).days
        question = _("That is %(days)d days of leave. Is that what you mean?") % {"days": days}
        return {("ends_at", "starts_at"): question} if days > 366 else {}

    @property
    def first(self) -> date:
        """The first day, or the moment if it begins within a day."""
        start = self.starts_at.astimezone(ZoneInfo(self.person.timezone))
        return start.date() if start.time() == time() else start

    @property
    def last(self) -> date:
        """The last day, or the moment if it ends within a day."""
        end = self.ends_at.astimezone(ZoneInfo(self.person.timezone))
        return end.date() - timedelta(days=1) if end.time() == time() else end
