"""What must be remembered of Feishu's directory, its leave approvals and its webhook."""

from django.db import models
from django.utils import timezone

from people.models import Department, Leave, Person


class Entry(models.Model):
    """What the directory last said of a row. A field that holds something else was written by a person."""

    said = models.JSONField(default=dict)

    class Meta:
        abstract = True


class PersonEntry(Entry):
    person = models.OneToOneField(Person, models.CASCADE, primary_key=True, related_name="+")
    # When it was true, so that a slow listing or a late event cannot undo newer news.
    as_of = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.person)


class DepartmentEntry(Entry):
    department = models.OneToOneField(Department, models.CASCADE, primary_key=True, related_name="+")
    feishu_id = models.CharField(max_length=100, unique=True)

    def __str__(self) -> str:
        return str(self.department)


class ApprovedLeave(models.Model):
    """One stretch of leave as Feishu told it. It outlives a Leave that someone deletes, which so stays deleted."""

    class Origin(models.TextChoices):
        POLL = "poll"
        EVENT = "event"
        DETAILED_EVENT = "detailed_event"

    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    leave = models.OneToOneField(Leave, models.SET_NULL, null=True, related_name="+")
    origin = models.CharField(max_length=20, choices=Origin)
    # Events give an instance code and polls an approval id. Neither leads to the other.
    approval = models.CharField(max_length=100, db_index=True)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.approval


class WithdrawnLeave(models.Model):
    """News of the approval may arrive after news of its withdrawal."""

    instance_code = models.CharField(max_length=100, primary_key=True)

    def __str__(self) -> str:
        return self.instance_code


class SeenSignature(models.Model):
    """A webhook request that has been answered, kept until it would be refused as stale."""

    signature = models.CharField(max_length=64, primary_key=True)
    seen_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.signature
