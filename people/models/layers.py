"""The layers of PersonContext that are columns of the person's own row."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from people.models.bounds import COUNT, WAIT


def validate_timezone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        message = _("“%(name)s” is not a time zone. Use a name such as Asia/Shanghai.")
        raise ValidationError(message, params={"name": name}) from None


class Channel(models.TextChoices):
    FEISHU = "feishu", _("Feishu")
    TELEGRAM = "telegram", _("Telegram")


class Identity(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active", _("Active")
        LEFT = "left", _("Has left")
        PENDING = "pending", _("Unconfirmed stranger")

    display_name = models.CharField(_("full name"), max_length=100, db_index=True)
    aliases = models.TextField(_("also called"), blank=True, help_text=_("One name a line."))
    external_ids = models.JSONField(_("ids in other systems"), default=dict, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.ACTIVE)

    class Meta:
        abstract = True


class Org(models.Model):
    class OrgLevel(models.TextChoices):
        EMPLOYEE = "employee", _("Employee")
        TEAM_LEAD = "team_lead", _("Team lead")
        DEPARTMENT_HEAD = "department_head", _("Department head")
        BOSS = "boss", _("Boss")

    class SkillRole(models.TextChoices):
        USER = "user", _("May use skills")
        ADMIN = "admin", _("May use skills, including those for admins")
        NONE = "none", _("May not use skills")

    org_level = models.CharField(_("level"), max_length=20, choices=OrgLevel, default=OrgLevel.EMPLOYEE)
    department = models.ForeignKey(
        "people.Department", models.PROTECT, null=True, blank=True, related_name="members", verbose_name=_("department")
    )
    team = models.CharField(_("team"), max_length=100, blank=True)
    title = models.CharField(_("job title"), max_length=100, blank=True)
    company_role = models.CharField(_("role in the company"), max_length=100, blank=True)
    is_key_person = models.BooleanField(_("key person"), default=False)
    skill_role = models.CharField(
        _("skills"),
        max_length=10,
        choices=SkillRole,
        blank=True,
        help_text=_(
            "Empty means their department's default. Anyone can answer Qinghai and ask about their own matters."
        ),
    )

    class Meta:
        abstract = True


class Profile(models.Model):
    class Trust(models.TextChoices):
        LOW = "low", _("Low")
        NORMAL = "normal", _("Normal")
        HIGH = "high", _("High")

    work_style = models.TextField(_("work style"), blank=True)
    communication_style = models.TextField(_("communication style"), blank=True)
    preferences = models.TextField(_("preferences"), blank=True)
    strengths = models.TextField(_("strengths"), blank=True)
    risks = models.TextField(_("risks"), blank=True)
    trust_level = models.CharField(_("trust level"), max_length=10, choices=Trust, default=Trust.NORMAL)

    class Meta:
        abstract = True


class WorkScope(models.Model):
    responsibilities = models.TextField(_("responsibilities"), blank=True)
    owned_projects = models.TextField(_("projects owned"), blank=True)
    decision_scope = models.TextField(_("what they may decide"), blank=True)

    class Meta:
        abstract = True


class InteractionPolicy(models.Model):
    preferred_channel = models.CharField(_("preferred channel"), max_length=20, choices=Channel, default=Channel.FEISHU)
    allow_proactive_ping = models.BooleanField(
        _("may be contacted unprompted"),
        default=True,
        help_text=_("When off, their manager is told that they could not be reached."),
    )
    max_proactive_contacts_per_day = models.PositiveSmallIntegerField(
        _("most cards a day"),
        null=True,
        blank=True,
        validators=COUNT,
        help_text=_("Counts only if lower than the company's limit."),
    )
    reply_timeout_hours = models.FloatField(
        _("working hours to answer"),
        null=True,
        blank=True,
        validators=WAIT,
        help_text=_("Empty means the company's setting."),
    )
    tone_hint = models.CharField(_("tone to use"), max_length=200, blank=True)
    language = models.CharField(_("language"), max_length=10, choices=settings.LANGUAGES, default="zh-hans")

    class Meta:
        abstract = True


class OwnHours(models.Model):
    timezone = models.CharField(_("time zone"), max_length=64, default="Asia/Shanghai", validators=[validate_timezone])
    work_hours_start = models.TimeField(_("own start of work"), null=True, blank=True)
    work_hours_end = models.TimeField(_("own end of work"), null=True, blank=True)
    wants_brief = models.BooleanField(_("gets the daily brief"), default=True)
    brief_at = models.TimeField(_("own time for the brief"), null=True, blank=True)

    class Meta:
        abstract = True
