from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from facts.models.items import WorkItem
from facts.models.log import Fact
from people.models import Person

LONGEST_NOTE = 500


class WorkStatus(models.Model):
    """Where a piece of work stands, on someone's word (S1). It is what travels in place of what they typed."""

    item = models.ForeignKey(WorkItem, models.CASCADE, related_name="statuses", verbose_name=_("work item"))
    person = models.ForeignKey(Person, models.PROTECT, related_name="statuses", verbose_name=_("said by"))
    # The message or the press that it was drawn from.
    fact = models.ForeignKey(Fact, models.SET_NULL, null=True, related_name="statuses")

    # These three are in Qinghai's words.
    progress = models.TextField(_("progress"), blank=True)
    cause = models.TextField(_("cause of delay"), blank=True)
    help_wanted = models.TextField(_("help wanted"), blank=True)
    # As typed, into a field that said who would read it.
    note = models.TextField(pgettext_lazy("status", "note"), blank=True)
    expected_at = models.DateTimeField(_("expected by"), null=True)

    said_at = models.DateTimeField(_("said"), default=timezone.now)
    # Withheld, corrected or taken back. It is then shown to nobody.
    is_withdrawn = models.BooleanField(_("withdrawn"), default=False)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("status of work")
        verbose_name_plural = _("statuses of work")

    def __str__(self) -> str:
        return f"{self.person_id} on {self.item_id}"

    @property
    def words(self) -> str:
        """All but the date, in the active language."""
        parts = [
            self.progress,
            self.cause and _("held up by: %(cause)s") % {"cause": self.cause},
            self.help_wanted and _("help wanted: %(help)s") % {"help": self.help_wanted},
            self.note,
        ]
        # Translators: it stands between the parts of a status.
        return str(_("; ")).join(filter(None, parts))
