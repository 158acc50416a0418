from django.db import models
from django.utils.translation import gettext_lazy as _


class Finding(models.Model):
    """Something that the audit has found stuck. It is deleted when it no longer is."""

    class Kind(models.TextChoices):
        SILENT_PART = "silent_part", _("Down or silent")
        LATE_STAGE = "late_stage", _("Stages whose work is over 15 minutes late")
        FAILING_ROW = "failing_row", _("Work that fails every time (see the log)")
        NO_NEXT_STEP = "no_next_step", _("Open concerns with no next step")
        UNREAD_FACT = "unread_fact", _("Facts that could not be handled")
        UNWRITTEN = "unwritten", _("Messages keep waiting for the model")
        UNSENT = "unsent", _("Messages keep waiting for their channel")
        UNKNOWN_SEND = "unknown_send", _("Messages not known to have arrived")
        FAILING_SOURCE = "failing_source", _("Sources that cannot be read")
        ENDLESS_RUN = "endless_run", _("Skill runs that have not ended after two hours")
        WRONG_CLOCK = "wrong_clock", _("The server's clock is wrong")
        LOW_DISK = "low_disk", _("Disks that are nearly full")

    kind = models.CharField(max_length=20, choices=Kind)
    subject = models.CharField(max_length=200)
    since = models.DateTimeField()
    seen_at = models.DateTimeField()
    told = models.ManyToManyField("people.Person", related_name="findings")

    class Meta:
        db_table = "console_finding"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="found_once")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
