import secrets
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from facts.models import Fact
from outreach.models import Message
from people.models import Person


class Request(models.Model):
    """One thing that a person asked for, from their message to our last word on it."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting for its turn")
        ACTIVE = "active", _("In hand")
        PAUSED = "paused", _("Waiting for the person")
        ENDED = "ended", _("Finished")

    person = models.ForeignKey(Person, models.PROTECT, related_name="requests")
    # What our next message answers: their words at first, later perhaps their choice or their press.
    fact = models.ForeignKey(Fact, models.PROTECT, related_name="+")
    asked_in = models.ForeignKey(Fact, models.PROTECT, null=True, related_name="+")
    text = models.TextField()
    # The open_id behind each name that they picked with @.
    mentions = models.JSONField(default=dict)
    # The chat_id of the group that it was made in, and that hears the answer unless `is_private`.
    group = models.CharField(max_length=100, blank=True)
    is_private = models.BooleanField(default=False)
    is_scheduled = models.BooleanField(default=False)
    # Commands take their turns apart from the rest, so that none waits for a model.
    may_use_model = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    created_at = models.DateTimeField(default=timezone.now)
    # When its next step is to be taken or, while it is paused, when its list of colleagues lapses.
    due_at = models.DateTimeField(null=True, db_index=True)

    # The one call of a request that needs no model, with names where its contacts are still to be resolved.
    command: "models.JSONField[Any]" = models.JSONField(null=True)
    # What was read of the files, pictures and messages that came with it; see skills.material. Null until it is read.
    material: "models.JSONField[Any]" = models.JSONField(null=True)
    # The model's messages and the tools' answers, as they are sent back to it.
    transcript = models.JSONField(default=list)
    loaded_skills = models.JSONField(default=list)
    # The model's turn that made a wrong call, until it has made a right one.
    wrong_in_turn = models.PositiveSmallIntegerField(default=0)
    # Raised by each step, so that a worker whose lease ran out cannot write over a later one.
    step = models.PositiveIntegerField(default=0)
    answer = models.TextField(blank=True)

    progress_at = models.DateTimeField(null=True, db_index=True)
    progress = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    # The card on which the model's words are appearing.
    stream = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["person", "may_use_model"], condition=models.Q(status="active"), name="one_turn_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"#{self.pk} {self.person}"


def new_key() -> str:
    return secrets.token_hex(16)


class Run(models.Model):
    """One call of a skill, or one attempt at it."""

    class Status(models.TextChoices):
        REFUSED = "refused", _("Not allowed")
        PROPOSED = "proposed", _("Waiting for confirmation")
        CANCELLED = "cancelled", _("Cancelled")
        EXPIRED = "expired", _("Not confirmed in time")
        QUEUED = "queued", _("About to run")
        RUNNING = "running", pgettext_lazy("run", "Running")
        DONE = "done", _("Done")
        FAILED = "failed", pgettext_lazy("run", "Failed")
        STOPPED = "stopped", _("Stopped")
        UNKNOWN = "unknown", _("Outcome unknown")

    UNFINISHED = (Status.PROPOSED, Status.QUEUED, Status.RUNNING)

    request = models.ForeignKey(Request, models.PROTECT, related_name="runs")
    person = models.ForeignKey(Person, models.PROTECT, related_name="runs", verbose_name=_("person"))
    # For outside services that take an idempotency key.
    key = models.CharField(max_length=32, unique=True, default=new_key, editable=False)
    # Which of the request's calls it answers. A choice from a list answers the same call as the search did.
    call_id = models.CharField(max_length=200, blank=True, editable=False)
    skill = models.CharField(_("skill"), max_length=100, db_index=True)
    shortcut = models.CharField(_("shortcut"), max_length=100, blank=True)
    # What its person is shown instead of the shortcut's name.
    title = models.CharField(max_length=200, blank=True, editable=False)
    args = models.JSONField(_("arguments"), default=dict)
    # Empty for a skill that runs in the server.
    machine = models.CharField(_("machine"), max_length=100, blank=True)
    digest = models.CharField(_("SHA-256 of the skill's files"), max_length=64, blank=True)
    details = models.TextField(_("shown with the arguments"), blank=True)
    card = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+", editable=False)

    status = models.CharField(_("status"), max_length=10, choices=Status)
    created_at = models.DateTimeField(_("asked"), default=timezone.now, db_index=True)
    confirmed_at = models.DateTimeField(_("confirmed"), null=True)
    started_at = models.DateTimeField(_("started"), null=True)
    ended_at = models.DateTimeField(_("ended"), null=True)
    # When it is to start, when its confirmation lapses, or when it is given up for lost.
    due_at = models.DateTimeField(null=True, db_index=True, editable=False)
    is_told_to_stop = models.BooleanField(default=False, editable=False)

    result = models.TextField(_("result"), blank=True)
    data = models.JSONField(default=dict, editable=False)
    file_names = models.JSONField(_("files"), default=list)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("skill run")
        verbose_name_plural = _("skill runs")

    def __str__(self) -> str:
        return f"#{self.pk} {self.shortcut or self.skill}"

    @property
    def in_words(self) -> str:
        return f"“{self.title}”" if self.title else self.shortcut


class Choice(models.Model):
    """A numbered list of colleagues, as it was shown. A person has one open at most."""

    person = models.OneToOneField(Person, models.CASCADE, related_name="+")
    request = models.ForeignKey(Request, models.CASCADE, related_name="+")
    query = models.CharField(max_length=100)
    # For each: contact_id, name, department and title.
    candidates = models.JSONField()
    card = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.query


class Contact(models.Model):
    """A colleague whom resolution has returned in a person's conversation. No other id is accepted in a call."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    colleague = models.ForeignKey(Person, models.CASCADE, related_name="+")
    request = models.ForeignKey(Request, models.CASCADE, null=True, related_name="+")
    # The person gave the exact name, or chose from the list.
    is_certain = models.BooleanField()
    resolved_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.colleague)
