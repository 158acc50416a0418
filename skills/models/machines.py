import shlex
from typing import Any

from django.core.validators import RegexValidator
from django.db import models, transaction
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from simple_history.models import HistoricalRecords

SERVER_NAME = "server"
validate_name = RegexValidator(r"^\w[\w.-]{0,39}\Z", _("Use up to 40 letters, digits, dots or hyphens, and no spaces."))


def split_command(line: str) -> list[str]:
    """A backslash is an ordinary character, as Windows paths need. An open quote raises ValueError."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    return list(words)


class Machine(models.Model):
    """A computer that skills run on: the server's own, or one that joined with `qinghai worker --machine`."""

    name = models.CharField(pgettext_lazy("machine", "name"), max_length=40, unique=True, validators=[validate_name])
    aliases = models.JSONField(pgettext_lazy("machine", "other names"), default=list, blank=True)
    is_server = models.BooleanField(default=False, editable=False)
    is_enabled = models.BooleanField(pgettext_lazy("machine", "enabled"), default=True)
    is_default = models.BooleanField(_("default machine"), default=False)

    allowed_folders = models.JSONField(_("allowed folders"), default=list, blank=True)
    # Each is a list of arguments.
    allowed_commands = models.JSONField(_("allowed commands"), default=list, blank=True)
    may_capture_screen = models.BooleanField(_("allow screen capture"), default=False)

    # What an office machine reported. The server looks at itself when it needs to know.
    system = models.CharField(_("operating system"), max_length=20, blank=True, editable=False)
    programs = models.JSONField(default=list, editable=False)
    skills = models.JSONField(default=list, editable=False)
    skills_digest = models.CharField(max_length=16, blank=True, editable=False)
    last_seen_at = models.DateTimeField(_("last seen online"), null=True, editable=False)

    history = HistoricalRecords(excluded_fields=["system", "programs", "skills", "skills_digest", "last_seen_at"])

    class Meta:
        ordering = ["-is_server", "name"]
        verbose_name = _("machine")
        verbose_name_plural = _("machines")
        constraints = [
            models.UniqueConstraint(fields=["is_server"], condition=models.Q(is_server=True), name="one_server_machine")
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            if self.is_default:
                for other in Machine.objects.filter(is_default=True).exclude(pk=self.pk):
                    other.is_default = False
                    other.save()
            super().save(*args, **kwargs)

    @classmethod
    def server(cls) -> "Machine":
        return cls.objects.get_or_create(is_server=True, defaults={"name": SERVER_NAME, "is_default": True})[0]

    def folders(self) -> list[str]:
        return list(self.allowed_folders)

    def commands(self) -> list[list[str]]:
        return [list(command) for command in self.allowed_commands]
