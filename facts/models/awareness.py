from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from connectors.feishu.documents import parse_link
from facts.models.items import WorkItem, validate_year
from facts.models.sources import Source
from people.models import Person

LONGEST_NOTE = 100_000
TOO_LONG = _("These notes are over 100,000 characters. Paste only the part with the action items.")


def validate_link(url: str) -> None:
    if not parse_link(url):
        raise ValidationError(_("Give the link of a Feishu document (/docx/), wiki page (/wiki/) or Minutes."))


def validate_length(text: str) -> None:
    if len(text) > LONGEST_NOTE:
        raise ValidationError(TOO_LONG)


class MeetingNote(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting to be read")
        READ = "read", _("Has been read")
        FAILED = "failed", _("Could not be read")

    name = models.CharField(_("meeting"), max_length=100, help_text=_("People see this name when they are asked."))
    held_at = models.DateTimeField(
        _("began at"), validators=[validate_year], help_text=_("Deadlines such as “by Friday” are counted from here.")
    )
    url = models.URLField(
        _("link"),
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"]), validate_link],
        help_text=_("A Feishu document, wiki page or Minutes that is shared with the app."),
    )
    text = models.TextField(
        _("or pasted text"),
        blank=True,
        validators=[validate_length],
        help_text=_("A transcript, or one “name: action” a line. Up to 100,000 characters, erased once read."),
    )

    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING, editable=False)
    error = models.TextField(_("last error"), blank=True, editable=False)
    unknown_names = models.TextField(_("names that match nobody, or several people"), blank=True, editable=False)
    tries = models.PositiveSmallIntegerField(default=0, editable=False)
    due_at = models.DateTimeField(_("next try"), null=True, default=timezone.now, editable=False, db_index=True)
    promises = models.ManyToManyField(WorkItem, related_name="+", editable=False)

    class Meta:
        ordering = ["-held_at"]
        verbose_name = _("meeting note")
        verbose_name_plural = _("meeting notes")

    def __str__(self) -> str:
        return self.name

    def clean_fields(self, exclude: Any = None) -> None:
        super().clean_fields(exclude)
        # A field that was refused is excluded, and only looks empty.
        if not {"url", "text"} & set(exclude or ()) and bool(self.url) == bool(self.text.strip()):
            raise ValidationError(_("Give either a link or pasted text."))

    def clean(self) -> None:
        if self.held_at and self.held_at > timezone.now():
            raise ValidationError({"held_at": _("That is in the future.")})


class Remark(models.Model):
    """Something a person said. It is saved only while it waits for the model, and no page shows it."""

    key = models.CharField(max_length=200, unique=True)
    speaker = models.ForeignKey(Person, models.CASCADE, related_name="+")
    text = models.TextField()
    said_at = models.DateTimeField()
    chat = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")
    meeting = models.ForeignKey(MeetingNote, models.CASCADE, null=True, related_name="remarks")
    # In a list of action items, the name in front stands for "I".
    is_action_item = models.BooleanField(default=False)

    queued_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    # Set when its batch was refused, to find the one remark that was to blame.
    goes_alone = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.key


class Errand(models.Model):
    """Something that a person was asked in a group to do by a date. It waits a day for their yes."""

    message_id = models.CharField(max_length=200)
    chat = models.ForeignKey(Source, models.CASCADE, related_name="+")
    asked = models.ForeignKey(Person, models.CASCADE, related_name="+")
    what = models.CharField(max_length=200)
    due_at = models.DateTimeField()
    said_at = models.DateTimeField()
    # Other talk has come between, so only a yes that quotes it is a yes to it.
    needs_quoting = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.message_id


class TierCount(models.Model):
    """How many remarks each tier of awareness dealt with in a day."""

    day = models.DateField(_("day"), unique=True)
    dropped = models.PositiveIntegerField(_("dropped by rule"), default=0)
    rules = models.PositiveIntegerField(_("understood by rule"), default=0)
    model = models.PositiveIntegerField(_("read by the model"), default=0)
    unread = models.PositiveIntegerField(_("doubtful, but no model read it"), default=0)

    class Meta:
        ordering = ["-day"]
        verbose_name = _("day of listening")
        verbose_name_plural = _("listening by day")

    def __str__(self) -> str:
        return self.day.isoformat()
