"""The layers of PersonContext that have writers and readers of their own, and so tables of their own."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from people.models.person import Person
from people.models.reviewed import Reviewed


class ManagerNotes(Reviewed):
    """Never shown to the model, and never part of a message."""

    person = models.OneToOneField(Person, models.CASCADE, related_name="manager_notes", verbose_name=_("person"))
    summary = models.TextField(_("summary"), blank=True)
    long_term_observations = models.TextField(_("long-term observations"), blank=True)
    collaboration_guidance = models.TextField(_("how to work with them"), blank=True)
    updated_by = models.CharField(_("last edited by"), max_length=150, blank=True, editable=False)
    do_not_overwrite = models.BooleanField(_("only people may edit these"), default=False)

    history = HistoricalRecords()

    class Meta:
        verbose_name = _("manager's notes")
        verbose_name_plural = _("manager's notes")

    def __str__(self) -> str:
        return str(self.person)


class WorkState(models.Model):
    person = models.OneToOneField(Person, models.CASCADE, related_name="work_state", verbose_name=_("person"))
    employment_state = models.CharField(_("employment state"), max_length=50, blank=True)
    current_focus = models.TextField(_("current focus"), blank=True)
    active_items = models.JSONField(_("work in hand"), default=list, blank=True)
    blockers = models.JSONField(_("blockers"), default=list, blank=True)
    recent_risk_flags = models.JSONField(_("recent risk flags"), default=list, blank=True)
    recent_progress_summary = models.TextField(_("recent progress"), blank=True)
    last_progress_at = models.DateTimeField(_("last progress"), null=True, blank=True)

    # A title that turns out to be sensitive is taken off these lists, and must not live on in an old version.
    history = HistoricalRecords(excluded_fields=["active_items", "blockers", "recent_progress_summary"])

    class Meta:
        db_table = "person_work_state"
        verbose_name = _("work state")
        verbose_name_plural = _("work state")

    def __str__(self) -> str:
        return str(self.person)


class PersonEvent(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=50)
    source = models.CharField(max_length=100)
    content = models.JSONField(default=dict)
    occurred_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "person_events"

    def __str__(self) -> str:
        return f"{self.kind} of {self.person}"
