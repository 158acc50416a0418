from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Department


class Listing(models.Model):
    """A skill in the store: which of its versions runs, and for whom."""

    name = models.CharField(_("name"), max_length=100, unique=True)
    live = models.OneToOneField("Version", models.SET_NULL, null=True, related_name="+")
    is_on = models.BooleanField(default=True)
    # Said outright, so that deleting the last of its departments opens it to nobody.
    is_for_everyone = models.BooleanField(default=False)
    departments = models.ManyToManyField(Department, blank=True, related_name="+")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Version(models.Model):
    """One upload. Its files never change."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting for review")
        APPROVED = "approved", _("Passed review")
        REJECTED = "rejected", _("Turned down")

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    description = models.TextField()
    digest = models.CharField(max_length=64)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    uploader = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    uploaded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["listing", "number"], name="one_version_of_a_number")]

    def __str__(self) -> str:
        return f"{self.listing} v{self.number}"


class StoredFile(models.Model):
    version = models.ForeignKey(Version, models.CASCADE, related_name="files")
    # Below the skill's folder, with forward slashes.
    path = models.CharField(max_length=255)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "path"], name="one_file_at_a_path")]

    def __str__(self) -> str:
        return self.path


class StoreEvent(models.Model):
    """Who did what to a listing, and when."""

    class Kind(models.TextChoices):
        UPLOADED = "uploaded", _("Uploaded")
        APPROVED = "approved", _("Approved and put in use")
        REJECTED = "rejected", _("Turned down")
        RESTORED = "restored", _("Put back in use")
        OFFERED = "offered", _("Enabled for these departments")
        OFFERED_TO_ALL = "offered_to_all", _("Enabled for the whole company")
        OFFERED_TO_NONE = "offered_to_none", _("Enabled for nobody")
        SWITCHED_ON = "switched_on", _("Switched on")
        SWITCHED_OFF = "switched_off", _("Switched off")

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="events")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="events")
    kind = models.CharField(max_length=20, choices=Kind)
    # A name, so that the record outlives the user.
    by = models.CharField(max_length=300)
    at = models.DateTimeField(default=timezone.now)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.listing}: {self.get_kind_display()}"
