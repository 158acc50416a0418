from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class ModelCall(models.Model):
    """One request to the language model. What was said in it is never kept."""

    class Outcome(models.TextChoices):
        OK = "ok", _("answered")
        REFUSED = "refused", _("answer refused")
        MODERATED = "moderated", _("stopped by the provider's moderation")
        DOWN = "down", _("model unavailable")

    purpose = models.CharField(_("purpose"), max_length=100)
    model = models.CharField(_("model"), max_length=200)
    tokens_in = models.PositiveIntegerField(_("tokens in"), default=0)
    tokens_out = models.PositiveIntegerField(_("tokens out"), default=0)
    estimated = models.BooleanField(_("tokens are estimated"), default=False)
    duration = models.DurationField(_("duration"))
    outcome = models.CharField(_("outcome"), max_length=20, choices=Outcome)
    error = models.TextField(_("why no answer came"), blank=True)
    # The end of the wait that the server asked for.
    retry_at = models.DateTimeField(null=True, editable=False)
    called_at = models.DateTimeField(_("called at"), default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["model", "-id"], name="latest_call_of_a_model")]
        verbose_name = _("model call")
        verbose_name_plural = _("model calls")

    def __str__(self) -> str:
        return f"{self.purpose}: {self.get_outcome_display()}"


class FeishuUsage(models.Model):
    """Calls to Feishu in one month. A tenant on the free plan has a monthly quota."""

    month = models.DateField()
    is_polling = models.BooleanField()
    calls = models.PositiveIntegerField(default=0)
    # When the first of them was made. Empty means the start of the month.
    since = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["month", "is_polling"], name="one_count_a_month")]

    def __str__(self) -> str:
        return f"{self.month:%Y-%m}: {self.calls}"


class FeishuPace(models.Model):
    """One row, which all workers share: when the last minute's messages set out, as Unix times."""

    sent_at = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{len(self.sent_at)} recent messages"


class ClockReading(models.Model):
    """One row: how far this server's clock is ahead of the outside services'. See connectors.clock."""

    ahead = models.DurationField()

    def __str__(self) -> str:
        return f"{self.ahead.total_seconds():+.0f} s"
