"""The databases that reports read, and the queries that an admin has written for them."""

from pathlib import Path, PurePosixPath, PureWindowsPath

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from people.models import Department, Person
from people.org import departments_of
from skills import sealing
from skills.models.machines import Machine


class DataSource(models.Model):
    class Kind(models.TextChoices):
        POSTGRESQL = "postgresql", "PostgreSQL"
        MYSQL = "mysql", "MySQL"
        SQLITE = "sqlite", "SQLite"

    name = models.CharField(pgettext_lazy("report", "name"), max_length=100, unique=True)
    kind = models.CharField(_("kind of database"), max_length=20, choices=Kind, default=Kind.POSTGRESQL)
    database = models.CharField(_("database"), max_length=500, help_text=_("For SQLite, the full path of the file."))
    host = models.CharField(_("host"), max_length=255, blank=True)
    port = models.PositiveIntegerField(_("port"), null=True, blank=True, validators=[MaxValueValidator(65535)])
    username = models.CharField(
        _("database account"), max_length=100, blank=True, help_text=_("Use one that can only read.")
    )
    sealed_password = models.TextField(db_column="password", blank=True, editable=False)
    machine = models.ForeignKey(
        Machine,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="data_sources",
        verbose_name=_("machine"),
        help_text=_("The one that can reach the database. Leave it empty for the server."),
    )

    class Meta:
        ordering = ["name"]
        verbose_name = _("report database")
        verbose_name_plural = _("report databases")

    def __str__(self) -> str:
        return self.name

    @property
    def password(self) -> str:
        """Raises WrongKey if it was stored under another data key."""
        return sealing.unseal(self.sealed_password)

    @password.setter
    def password(self, clear: str) -> None:
        self.sealed_password = sealing.seal(clear)

    @property
    def has_lost_its_key(self) -> bool:
        try:
            sealing.unseal(self.sealed_password)
        except sealing.WrongKey:
            return True
        return False

    def clean(self) -> None:
        if self.kind != self.Kind.SQLITE:
            if not self.host:
                raise ValidationError({"host": _("Give the database's host.")})
        elif self.database:
            if not (PurePosixPath(self.database).is_absolute() or PureWindowsPath(self.database).is_absolute()):
                raise ValidationError({"database": _("For SQLite, the full path of the file.")})
            if Path(self.database).resolve() == Path(str(settings.DATABASES["default"]["NAME"])).resolve():
                raise ValidationError({"database": _("Reports cannot read Qinghai's own database.")})


class ReportQuerySet(models.QuerySet["Report"]):
    def open_to(self, person: Person) -> "ReportQuerySet":
        theirs = models.Q(is_for_everyone=True) | models.Q(departments__in=departments_of(person))
        return self.filter(theirs).distinct()


class Report(models.Model):
    class Period(models.TextChoices):
        TODAY = "today", pgettext_lazy("report", "Today")
        YESTERDAY = "yesterday", pgettext_lazy("report", "Yesterday")
        THIS_WEEK = "this week", pgettext_lazy("report", "This week")
        LAST_WEEK = "last week", pgettext_lazy("report", "Last week")
        THIS_MONTH = "this month", pgettext_lazy("report", "This month")
        LAST_MONTH = "last month", pgettext_lazy("report", "Last month")

    name = models.CharField(
        pgettext_lazy("report", "name"), max_length=50, unique=True, help_text=_("What people call it in the chat.")
    )
    description = models.CharField(_("what it shows"), max_length=200, blank=True)
    source = models.ForeignKey(DataSource, models.PROTECT, related_name="reports", verbose_name=_("database"))
    sql = models.TextField(
        "SQL",
        help_text=_(
            "One SELECT. :start is the period's first day and :end the day after its last. :person_id, :person_name "
            "and :department are those of whoever asks. They must give any other :name themselves."
        ),
    )
    usual_period = models.CharField(_("period if none is named"), max_length=20, choices=Period, default="this week")

    value_column = models.CharField(
        _("column to add up"), max_length=100, blank=True, help_text=_("Leave it empty for no total and no chart.")
    )
    axis_column = models.CharField(
        _("column along the chart"), max_length=100, blank=True, help_text=_("Dates make lines, anything else bars.")
    )
    series_column = models.CharField(
        _("column to split by"), max_length=100, blank=True, help_text=_("Each of its values gets a colour.")
    )

    departments = models.ManyToManyField(
        Department,
        blank=True,
        related_name="+",
        verbose_name=_("departments"),
        help_text=_("These and the departments under them may run it."),
    )
    # Not "no departments", or deleting the last one would open the report to all.
    is_for_everyone = models.BooleanField(_("every department may run it"), default=False)
    most_rows = models.PositiveIntegerField(
        _("most rows"), default=10_000, validators=[MinValueValidator(1), MaxValueValidator(100_000)]
    )
    most_seconds = models.PositiveSmallIntegerField(
        _("most seconds"), default=30, validators=[MinValueValidator(1), MaxValueValidator(120)]
    )

    objects = ReportQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        verbose_name = pgettext_lazy("report", "report")
        verbose_name_plural = pgettext_lazy("report", "reports")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if (self.axis_column and not self.value_column) or (self.series_column and not self.axis_column):
            raise ValidationError(_("A chart needs both the column to add up and the column along it."))
