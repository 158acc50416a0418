from datetime import date, datetime, time, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from simple_history.models import HistoricalRecords

from people.models.bounds import COUNT, SPAN, WAIT, Doubts, between, doubts_of_haste, doubts_of_hours
from people.models.changes import Watched
from people.models.org import Department
from people.models.person import Person

PHRASES_OF_DISMISSAL = (
    *("辞退", "裁员", "开除", "解雇", "劝退", "离职", "辞职"),
    *("layoff", "laid off", "get fired", "being fired", "resign", "severance"),
)
PHRASES_OF_PAY = (
    *("调薪", "涨薪", "降薪", "加薪", "欠薪", "薪酬调整", "涨工资", "拖欠工资"),
    *("pay rise", "pay raise", "pay cut", "salary increase", "salary cut", "unpaid wages"),
)
SENSITIVE_PHRASES = (*PHRASES_OF_DISMISSAL, *PHRASES_OF_PAY, "劳动仲裁")


def default_sensitive_phrases() -> list[str]:
    return list(SENSITIVE_PHRASES)


def validate_phrases(phrases: Any) -> None:
    # An empty phrase is part of every text, and would send every matter to the boss.
    if not isinstance(phrases, list) or not all(isinstance(each, str) and each.strip() for each in phrases):
        raise ValidationError(_("Give a list of phrases, none of them empty."))


class Policy(Watched):
    """The company's settings: one row. docs/rules.md says what each does."""

    class Mode(models.TextChoices):
        DRAFT = "draft", _("Draft: decide and write, but send nothing unprompted")
        LIVE = "live", _("Live")
        PAUSED = "paused", _("Paused: send nothing at all")

    class Calendar(models.TextChoices):
        CHINA = "china", _("China's working days, with make-up days")
        WEEKDAYS = "weekdays", _("Monday to Friday")
        EVERY_DAY = "every_day", _("Every day")

    mode = models.CharField(_("mode"), max_length=10, choices=Mode, default=Mode.DRAFT)
    live_departments = models.ManyToManyField(
        Department,
        blank=True,
        related_name="+",
        verbose_name=_("live departments"),
        help_text=_("For a pilot: other departments' matters stay drafts. Empty means the whole company."),
    )

    calendar = models.CharField(_("calendar"), max_length=10, choices=Calendar, default=Calendar.CHINA)
    work_hours_start = models.TimeField(_("start of work"), default=time(9))
    work_hours_end = models.TimeField(
        _("end of work"), default=time(19), help_text=_("The same as the start means round the clock.")
    )
    lunch_break_start = models.TimeField(_("start of the lunch break"), null=True, blank=True)
    lunch_break_end = models.TimeField(_("end of the lunch break"), null=True, blank=True)

    notice_overdue = models.BooleanField(_("notice overdue tasks and commitments"), default=True)
    notice_reviews = models.BooleanField(_("notice waiting merge requests"), default=True)
    notice_approvals = models.BooleanField(_("notice waiting approvals"), default=True)
    notice_incidents = models.BooleanField(_("notice incidents and failed pipelines"), default=True)
    notice_silence = models.BooleanField(_("notice unusual silence"), default=True)
    notice_quiet = models.BooleanField(_("notice tasks with no due date that have gone quiet"), default=False)
    notice_danger = models.BooleanField(_("warn of tasks in danger"), default=False)
    overdue_grace_hours = models.FloatField(_("working hours of grace past a due date"), default=2, validators=SPAN)
    day_off_grace_hours = models.FloatField(
        _("working hours of grace if due on a day off or in leave"), default=10, validators=SPAN
    )
    activity_quiet_hours = models.FloatField(_("working hours of peace after activity"), default=10, validators=SPAN)
    review_wait_hours = models.FloatField(_("working hours a review may wait"), default=20, validators=SPAN)
    approval_wait_hours = models.FloatField(_("working hours an approval may wait"), default=10, validators=SPAN)
    pipeline_red_minutes = models.FloatField(_("minutes a pipeline may stay red"), default=30, validators=SPAN)
    silence_hours = models.FloatField(_("working hours that count as silence"), default=30, validators=WAIT)
    quiet_hours = models.FloatField(
        _("working hours after which a task with no due date is quiet"), default=50, validators=WAIT
    )
    lookahead_hours = models.FloatField(_("working hours to look ahead for danger"), default=50, validators=WAIT)
    repeat_days = models.PositiveSmallIntegerField(
        _("days within which an escalated matter does not climb again"), default=30, validators=SPAN
    )
    backlog_days = models.PositiveSmallIntegerField(
        _("days after which old work is backlog"), default=30, validators=[MaxValueValidator(3650)]
    )

    cooldown_same_topic_hours = models.FloatField(
        _("hours between two messages on one matter"), default=4, validators=SPAN
    )
    daily_outreach_limit = models.PositiveSmallIntegerField(_("cards a person a day"), default=5, validators=COUNT)
    daily_relay_limit = models.PositiveSmallIntegerField(
        _("messages a person may pass on a day"), default=20, validators=SPAN
    )
    merge_window_minutes = models.FloatField(_("minutes to gather matters into one card"), default=10, validators=SPAN)
    model_wait_minutes = models.FloatField(
        _("minutes to wait for the model before sending a plain statement"), default=60, validators=SPAN
    )

    brief_at = models.TimeField(_("time of the morning brief"), null=True, blank=True, help_text=_("Empty means none."))
    due_soon_hours = models.FloatField(_("working hours that count as due soon"), default=20, validators=WAIT)

    reply_timeout_hours = models.FloatField(_("working hours to answer"), default=4, validators=WAIT)
    take_quiet_hours = models.FloatField(
        _("working hours of quiet after a manager takes a matter"), default=20, validators=WAIT
    )
    on_it_hours = models.FloatField(_("working hours of quiet after “on it”"), default=10, validators=WAIT)
    waiting_hours = models.FloatField(
        _("working hours of quiet while waiting for someone outside"), default=20, validators=WAIT
    )
    approval_expiry_hours = models.FloatField(
        _("working hours before a request for approval lapses"), default=10, validators=WAIT
    )

    emergency_override = models.BooleanField(_("critical incidents may wake people"), default=True)
    emergency_timeout_minutes = models.FloatField(_("minutes to answer in an emergency"), default=30, validators=WAIT)
    emergency_on_it_minutes = models.FloatField(
        _("minutes of quiet after “on it” in an emergency"), default=60, validators=WAIT
    )
    daily_emergency_limit = models.PositiveSmallIntegerField(
        _("emergency cards a person a day"), default=10, validators=COUNT
    )

    own_hours_allowed = models.BooleanField(_("people may choose their own hours"), default=True)
    own_hours_minimum = models.FloatField(
        _("fewest hours a day they may choose"), default=8, validators=[MinValueValidator(1), MaxValueValidator(24)]
    )
    own_limit_minimum = models.PositiveSmallIntegerField(
        _("lowest daily limit they may choose"), default=2, validators=COUNT
    )
    own_leave_days = models.PositiveSmallIntegerField(
        _("days of leave a year they may enter themselves"),
        default=30,
        validators=[MaxValueValidator(366)],
        help_text=_("Leave from Feishu or from the admin does not count."),
    )

    sensitive_phrases = models.JSONField(
        _("sensitive phrases"), default=default_sensitive_phrases, blank=True, validators=[validate_phrases]
    )
    sensitive_recipient = models.ForeignKey(
        Person,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("who hears of sensitive topics"),
        help_text=_("Empty means the boss."),
    )

    history = HistoricalRecords(m2m_fields=[live_departments])

    class Meta:
        verbose_name = _("company policy")
        verbose_name_plural = _("company policy")

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    def clean(self) -> None:
        start, end = self.lunch_break_start, self.lunch_break_end
        if (start or end) and not (start and end and start < end):
            raise ValidationError(_("A lunch break needs a start, and an end that is later."))
        if start and end and start <= self.work_hours_start < self.work_hours_end <= end:
            raise ValidationError(_("The lunch break leaves no time for work."))
        if (
            (reader := self.sensitive_recipient)
            and reader.status != Person.Status.ACTIVE
            and not self._was_named(reader)
        ):
            message = _("%(name)s is not an active colleague, and would never hear of them.")
            raise ValidationError({"sensitive_recipient": message % {"name": reader}})

    def _was_named(self, reader: Person) -> bool:
        """One who has left since must not stand in the way of other edits, such as a pause."""
        return Policy.objects.filter(pk=self.pk, sensitive_recipient=reader).exists()

    def doubts(self) -> Doubts:
        start, end = self.work_hours_start, self.work_hours_end
        doubts = doubts_of_hours(start, end) | doubts_of_haste(self.reply_timeout_hours)
        for name in ("lunch_break_start", "lunch_break_end", "brief_at"):
            if (clock := getattr(self, name)) and start != end and between(start, clock) > between(start, end):
                question = _("%(time)s is outside working hours. Is that what you mean?")
                doubts[name, "work_hours_end", "work_hours_start"] = question % {"time": f"{clock:%H:%M}"}
        if self.daily_outreach_limit > 20:
            question = _("One person could get %(n)d cards in a day. Is that what you mean?")
            doubts["daily_outreach_limit",] = question % {"n": self.daily_outreach_limit}
        if short := [each for each in self.sensitive_phrases if len(each.strip()) < 2]:
            question = _("Every reply with “%(phrase)s” in it would go to the boss. Is that what you mean?")
            doubts["sensitive_phrases",] = question % {"phrase": short[0]}
        return doubts

    @property
    def looks_ahead(self) -> bool:
        return self.notice_quiet or self.notice_danger or self.brief_at is not None

    def look_ahead(self) -> None:
        """These are off by default, so that an upgrade starts no new kind of message."""
        self.notice_quiet, self.notice_danger, self.brief_at = True, True, self.brief_at or self._usual_brief_time()
        self.save(update_fields=["notice_quiet", "notice_danger", "brief_at"])

    def _usual_brief_time(self) -> time:
        return (datetime.combine(date.min, self.work_hours_start) + timedelta(minutes=30)).time()

    @classmethod
    def current(cls) -> "Policy":
        return cls.objects.get_or_create(pk=1)[0]


class CalendarDay(Watched):
    """A day on which the company departs from its calendar."""

    day = models.DateField(_("day"), unique=True)
    is_working_day = models.BooleanField(_("people work"), default=False)
    note = models.CharField(pgettext_lazy("calendar", "note"), max_length=100, blank=True)

    history = HistoricalRecords()

    class Meta:
        ordering = ["-day"]
        verbose_name = _("calendar exception")
        verbose_name_plural = _("calendar exceptions")

    def __str__(self) -> str:
        return self.day.isoformat()
