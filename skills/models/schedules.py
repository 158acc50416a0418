from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from people.models import Person
from skills.schedules.rhythm import Kind, Rhythm


class Schedule(models.Model):
    """A request that is made in its owner's name at set times."""

    class Outcome(models.TextChoices):
        STARTED = "started", _("Started on time")
        DAY_OFF = "day_off", _("Skipped: a day off")
        MISSED = "missed", _("Skipped: Qinghai was not running then")
        PAUSED = "paused", _("Skipped: Qinghai was paused")
        REFUSED = "refused", _("Skipped: not allowed or not possible then")

    class Ending(models.TextChoices):
        CANCELLED = "cancelled", _("Cancelled by its owner")
        STOPPED = "stopped", _("Stopped by an admin")
        LEFT = "left", _("Its owner has left")
        OVER = "over", _("It was for one time only")

    person = models.ForeignKey(Person, models.PROTECT, related_name="schedules", verbose_name=_("person"))
    text = models.TextField(pgettext_lazy("schedule", "request"))
    kind = models.CharField(max_length=20, choices=Kind)
    days = models.JSONField(default=list)
    only_on = models.DateField(null=True)
    at = models.TimeField()
    skips_days_off = models.BooleanField(default=False)
    # The chat_id of the group that it posts to.
    group = models.CharField(max_length=100, blank=True)

    created_at = models.DateTimeField(_("set up"), default=timezone.now)
    # Empty once it has ended.
    due_at = models.DateTimeField(_("next due"), null=True, db_index=True)
    last_at = models.DateTimeField(_("last due"), null=True)
    last_outcome = models.CharField(_("what happened then"), max_length=10, choices=Outcome, blank=True)
    ending = models.CharField(_("why it ended"), max_length=10, choices=Ending, blank=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("scheduled request")
        verbose_name_plural = _("scheduled requests")

    def __str__(self) -> str:
        return f"#{self.pk} {self.person}"

    @property
    def rhythm(self) -> Rhythm:
        return Rhythm(Kind(self.kind), self.at, tuple(self.days), self.only_on, self.skips_days_off)

    @property
    def summary(self) -> str:
        return f"#{self.pk} {self.rhythm} · {self.text}" + (" · " + str(_("posted to a group")) if self.group else "")
