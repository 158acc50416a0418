import datetime

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import people.models.layers
import people.models.person
import people.models.policy


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CalendarDay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField(unique=True, verbose_name="day")),
                ("is_working_day", models.BooleanField(default=False, verbose_name="people work")),
                ("note", models.CharField(blank=True, max_length=100, verbose_name="note")),
            ],
            options={
                "verbose_name": "calendar exception",
                "verbose_name_plural": "calendar exceptions",
                "ordering": ["-day"],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Department",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True, verbose_name="name")),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="people.department",
                        verbose_name="part of",
                    ),
                ),
            ],
            options={
                "verbose_name": "department",
                "verbose_name_plural": "departments",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="HistoricalCalendarDay",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("day", models.DateField(db_index=True, verbose_name="day")),
                ("is_working_day", models.BooleanField(default=False, verbose_name="people work")),
                ("note", models.CharField(blank=True, max_length=100, verbose_name="note")),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "historical calendar exception",
                "verbose_name_plural": "historical calendar exceptions",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalDepartment",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("name", models.CharField(db_index=True, max_length=100, verbose_name="name")),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.department",
                        verbose_name="part of",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical department",
                "verbose_name_plural": "historical departments",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                ("display_name", models.CharField(db_index=True, max_length=100, verbose_name="full name")),
                ("aliases", models.TextField(blank=True, help_text="One name a line.", verbose_name="also called")),
                ("external_ids", models.JSONField(blank=True, default=dict, verbose_name="ids in other systems")),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("left", "Has left"), ("pending", "Unconfirmed stranger")],
                        default="active",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                (
                    "org_level",
                    models.CharField(
                        choices=[
                            ("employee", "Employee"),
                            ("team_lead", "Team lead"),
                            ("department_head", "Department head"),
                            ("boss", "Boss"),
                        ],
                        default="employee",
                        max_length=20,
                        verbose_name="level",
                    ),
                ),
                ("team", models.CharField(blank=True, max_length=100, verbose_name="team")),
                ("title", models.CharField(blank=True, max_length=100, verbose_name="job title")),
                ("company_role", models.CharField(blank=True, max_length=100, verbose_name="role in the company")),
                ("is_key_person", models.BooleanField(default=False, verbose_name="key person")),
                (
                    "skill_role",
                    models.CharField(
                        blank=True,
                        choices=[("user", "May use skills"), ("admin", "May use skills, including those for admins")],
                        help_text="Without a role they can still answer Qinghai and ask about their own matters.",
                        max_length=10,
                        verbose_name="skills",
                    ),
                ),
                ("work_style", models.TextField(blank=True, verbose_name="work style")),
                ("communication_style", models.TextField(blank=True, verbose_name="communication style")),
                ("preferences", models.TextField(blank=True, verbose_name="preferences")),
                ("strengths", models.TextField(blank=True, verbose_name="strengths")),
                ("risks", models.TextField(blank=True, verbose_name="risks")),
                (
                    "trust_level",
                    models.CharField(
                        choices=[("low", "Low"), ("normal", "Normal"), ("high", "High")],
                        default="normal",
                        max_length=10,
                        verbose_name="trust level",
                    ),
                ),
                ("responsibilities", models.TextField(blank=True, verbose_name="responsibilities")),
                ("owned_projects", models.TextField(blank=True, verbose_name="projects owned")),
                ("decision_scope", models.TextField(blank=True, verbose_name="what they may decide")),
                (
                    "preferred_channel",
                    models.CharField(
                        choices=[("feishu", "Feishu"), ("telegram", "Telegram")],
                        default="feishu",
                        max_length=20,
                        verbose_name="preferred channel",
                    ),
                ),
                (
                    "allow_proactive_ping",
                    models.BooleanField(
                        default=True,
                        help_text="When off, their manager is told that they could not be reached.",
                        verbose_name="may be contacted unprompted",
                    ),
                ),
                (
                    "max_proactive_contacts_per_day",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Counts only if lower than the company's limit.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="most cards a day",
                    ),
                ),
                (
                    "reply_timeout_hours",
                    models.FloatField(
                        blank=True,
                        help_text="Empty means the company's setting.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours to answer",
                    ),
                ),
                ("tone_hint", models.CharField(blank=True, max_length=200, verbose_name="tone to use")),
                (
                    "language",
                    models.CharField(
                        choices=[("zh-hans", "简体中文"), ("en", "English")],
                        default="zh-hans",
                        max_length=10,
                        verbose_name="language",
                    ),
                ),
                (
                    "timezone",
                    models.CharField(
                        default="Asia/Shanghai",
                        max_length=64,
                        validators=[people.models.layers.validate_timezone],
                        verbose_name="time zone",
                    ),
                ),
                ("work_hours_start", models.TimeField(blank=True, null=True, verbose_name="own start of work")),
                ("work_hours_end", models.TimeField(blank=True, null=True, verbose_name="own end of work")),
                (
                    "person_id",
                    models.CharField(
                        default=people.models.person.new_person_id,
                        editable=False,
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                        verbose_name="person id",
                    ),
                ),
                ("collaborators", models.ManyToManyField(blank=True, to="people.person", verbose_name="works with")),
                (
                    "delegate",
                    models.ForeignKey(
                        blank=True,
                        help_text="Hears of their team's matters while they are on leave.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="people.person",
                        verbose_name="delegate",
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="people.department",
                        verbose_name="department",
                    ),
                ),
                (
                    "report_to",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="direct_reports",
                        to="people.person",
                        verbose_name="reports to",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="console login",
                    ),
                ),
            ],
            options={
                "verbose_name": "person",
                "verbose_name_plural": "people",
                "db_table": "people",
                "ordering": ["display_name", "person_id"],
            },
        ),
        migrations.CreateModel(
            name="ManagerNotes",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("summary", models.TextField(blank=True, verbose_name="summary")),
                ("long_term_observations", models.TextField(blank=True, verbose_name="long-term observations")),
                ("collaboration_guidance", models.TextField(blank=True, verbose_name="how to work with them")),
                (
                    "updated_by",
                    models.CharField(blank=True, editable=False, max_length=150, verbose_name="last edited by"),
                ),
                ("do_not_overwrite", models.BooleanField(default=False, verbose_name="only people may edit these")),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="manager_notes",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
                (
                    "reviewed_under",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="people.person",
                    ),
                ),
            ],
            options={
                "verbose_name": "manager's notes",
                "verbose_name_plural": "manager's notes",
            },
        ),
        migrations.CreateModel(
            name="Leave",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts_at", models.DateTimeField(verbose_name="from")),
                ("ends_at", models.DateTimeField(verbose_name="until")),
                ("is_self_entered", models.BooleanField(default=False, editable=False)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leaves",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "leave",
                "verbose_name_plural": "leave",
                "ordering": ["starts_at"],
            },
        ),
        migrations.CreateModel(
            name="HistoricalWorkState",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("employment_state", models.CharField(blank=True, max_length=50, verbose_name="employment state")),
                ("current_focus", models.TextField(blank=True, verbose_name="current focus")),
                ("recent_risk_flags", models.JSONField(blank=True, default=list, verbose_name="recent risk flags")),
                ("last_progress_at", models.DateTimeField(blank=True, null=True, verbose_name="last progress")),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical work state",
                "verbose_name_plural": "historical work state",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalPolicy",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("draft", "Draft: decide and write, but send nothing unprompted"),
                            ("live", "Live"),
                            ("paused", "Paused: send nothing at all"),
                        ],
                        default="draft",
                        max_length=10,
                        verbose_name="mode",
                    ),
                ),
                (
                    "calendar",
                    models.CharField(
                        choices=[
                            ("china", "China's working days, with make-up days"),
                            ("weekdays", "Monday to Friday"),
                            ("every_day", "Every day"),
                        ],
                        default="china",
                        max_length=10,
                        verbose_name="calendar",
                    ),
                ),
                ("work_hours_start", models.TimeField(default=datetime.time(9, 0), verbose_name="start of work")),
                (
                    "work_hours_end",
                    models.TimeField(
                        default=datetime.time(19, 0),
                        help_text="The same as the start means round the clock.",
                        verbose_name="end of work",
                    ),
                ),
                ("lunch_break_start", models.TimeField(blank=True, null=True, verbose_name="start of the lunch break")),
                ("lunch_break_end", models.TimeField(blank=True, null=True, verbose_name="end of the lunch break")),
                (
                    "notice_overdue",
                    models.BooleanField(default=True, verbose_name="notice overdue tasks and commitments"),
                ),
                ("notice_reviews", models.BooleanField(default=True, verbose_name="notice waiting merge requests")),
                ("notice_approvals", models.BooleanField(default=True, verbose_name="notice waiting approvals")),
                (
                    "notice_incidents",
                    models.BooleanField(default=True, verbose_name="notice incidents and failed pipelines"),
                ),
                ("notice_silence", models.BooleanField(default=True, verbose_name="notice unusual silence")),
                (
                    "overdue_grace_hours",
                    models.FloatField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours of grace past a due date",
                    ),
                ),
                (
                    "day_off_grace_hours",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours of grace if due on a day off or in leave",
                    ),
                ),
                (
                    "activity_quiet_hours",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours of peace after activity",
                    ),
                ),
                (
                    "review_wait_hours",
                    models.FloatField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours a review may wait",
                    ),
                ),
                (
                    "approval_wait_hours",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours an approval may wait",
                    ),
                ),
                (
                    "pipeline_red_minutes",
                    models.FloatField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="minutes a pipeline may stay red",
                    ),
                ),
                (
                    "silence_hours",
                    models.FloatField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours that count as silence",
                    ),
                ),
                (
                    "backlog_days",
                    models.PositiveSmallIntegerField(default=30, verbose_name="days after which old work is backlog"),
                ),
                (
                    "cooldown_same_topic_hours",
                    models.FloatField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="hours between two messages on one matter",
                    ),
                ),
                (
                    "daily_outreach_limit",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="cards a person a day",
                    ),
                ),
                (
                    "daily_relay_limit",
                    models.PositiveSmallIntegerField(default=20, verbose_name="messages a person may pass on a day"),
                ),
                (
                    "merge_window_minutes",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="minutes to gather matters into one card",
                    ),
                ),
                (
                    "reply_timeout_hours",
                    models.FloatField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours to answer",
                    ),
                ),
                (
                    "take_quiet_hours",
                    models.FloatField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours of quiet after a manager takes a matter",
                    ),
                ),
                (
                    "approval_expiry_hours",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours before a request for approval lapses",
                    ),
                ),
                (
                    "emergency_override",
                    models.BooleanField(default=True, verbose_name="critical incidents may wake people"),
                ),
                (
                    "emergency_timeout_minutes",
                    models.FloatField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="minutes to answer in an emergency",
                    ),
                ),
                (
                    "daily_emergency_limit",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="emergency cards a person a day",
                    ),
                ),
                (
                    "own_hours_allowed",
                    models.BooleanField(default=True, verbose_name="people may choose their own hours"),
                ),
                (
                    "own_hours_minimum",
                    models.FloatField(
                        default=8,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(24),
                        ],
                        verbose_name="fewest hours a day they may choose",
                    ),
                ),
                (
                    "own_limit_minimum",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="lowest daily limit they may choose",
                    ),
                ),
                (
                    "own_leave_days",
                    models.PositiveSmallIntegerField(
                        default=30,
                        help_text="Leave from Feishu or from the admin does not count.",
                        verbose_name="days of leave a year they may enter themselves",
                    ),
                ),
                (
                    "sensitive_phrases",
                    models.JSONField(
                        blank=True,
                        default=people.models.policy.default_sensitive_phrases,
                        validators=[people.models.policy.validate_phrases],
                        verbose_name="sensitive phrases",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sensitive_recipient",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        help_text="Empty means the boss.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                        verbose_name="who hears of sensitive topics",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical company policy",
                "verbose_name_plural": "historical company policy",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalPerson",
            fields=[
                ("display_name", models.CharField(db_index=True, max_length=100, verbose_name="full name")),
                ("aliases", models.TextField(blank=True, help_text="One name a line.", verbose_name="also called")),
                ("external_ids", models.JSONField(blank=True, default=dict, verbose_name="ids in other systems")),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("left", "Has left"), ("pending", "Unconfirmed stranger")],
                        default="active",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                (
                    "org_level",
                    models.CharField(
                        choices=[
                            ("employee", "Employee"),
                            ("team_lead", "Team lead"),
                            ("department_head", "Department head"),
                            ("boss", "Boss"),
                        ],
                        default="employee",
                        max_length=20,
                        verbose_name="level",
                    ),
                ),
                ("team", models.CharField(blank=True, max_length=100, verbose_name="team")),
                ("title", models.CharField(blank=True, max_length=100, verbose_name="job title")),
                ("company_role", models.CharField(blank=True, max_length=100, verbose_name="role in the company")),
                ("is_key_person", models.BooleanField(default=False, verbose_name="key person")),
                (
                    "skill_role",
                    models.CharField(
                        blank=True,
                        choices=[("user", "May use skills"), ("admin", "May use skills, including those for admins")],
                        help_text="Without a role they can still answer Qinghai and ask about their own matters.",
                        max_length=10,
                        verbose_name="skills",
                    ),
                ),
                ("work_style", models.TextField(blank=True, verbose_name="work style")),
                ("communication_style", models.TextField(blank=True, verbose_name="communication style")),
                ("preferences", models.TextField(blank=True, verbose_name="preferences")),
                ("strengths", models.TextField(blank=True, verbose_name="strengths")),
                ("risks", models.TextField(blank=True, verbose_name="risks")),
                (
                    "trust_level",
                    models.CharField(
                        choices=[("low", "Low"), ("normal", "Normal"), ("high", "High")],
                        default="normal",
                        max_length=10,
                        verbose_name="trust level",
                    ),
                ),
                ("responsibilities", models.TextField(blank=True, verbose_name="responsibilities")),
                ("owned_projects", models.TextField(blank=True, verbose_name="projects owned")),
                ("decision_scope", models.TextField(blank=True, verbose_name="what they may decide")),
                (
                    "preferred_channel",
                    models.CharField(
                        choices=[("feishu", "Feishu"), ("telegram", "Telegram")],
                        default="feishu",
                        max_length=20,
                        verbose_name="preferred channel",
                    ),
                ),
                (
                    "allow_proactive_ping",
                    models.BooleanField(
                        default=True,
                        help_text="When off, their manager is told that they could not be reached.",
                        verbose_name="may be contacted unprompted",
                    ),
                ),
                (
                    "max_proactive_contacts_per_day",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Counts only if lower than the company's limit.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="most cards a day",
                    ),
                ),
                (
                    "reply_timeout_hours",
                    models.FloatField(
                        blank=True,
                        help_text="Empty means the company's setting.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours to answer",
                    ),
                ),
                ("tone_hint", models.CharField(blank=True, max_length=200, verbose_name="tone to use")),
                (
                    "language",
                    models.CharField(
                        choices=[("zh-hans", "简体中文"), ("en", "English")],
                        default="zh-hans",
                        max_length=10,
                        verbose_name="language",
                    ),
                ),
                (
                    "timezone",
                    models.CharField(
                        default="Asia/Shanghai",
                        max_length=64,
                        validators=[people.models.layers.validate_timezone],
                        verbose_name="time zone",
                    ),
                ),
                ("work_hours_start", models.TimeField(blank=True, null=True, verbose_name="own start of work")),
                ("work_hours_end", models.TimeField(blank=True, null=True, verbose_name="own end of work")),
                (
                    "person_id",
                    models.CharField(
                        db_index=True,
                        default=people.models.person.new_person_id,
                        editable=False,
                        max_length=64,
                        verbose_name="person id",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.department",
                        verbose_name="department",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="console login",
                    ),
                ),
                (
                    "delegate",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        help_text="Hears of their team's matters while they are on leave.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                        verbose_name="delegate",
                    ),
                ),
                (
                    "report_to",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                        verbose_name="reports to",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical person",
                "verbose_name_plural": "historical people",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalManagerNotes",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("summary", models.TextField(blank=True, verbose_name="summary")),
                ("long_term_observations", models.TextField(blank=True, verbose_name="long-term observations")),
                ("collaboration_guidance", models.TextField(blank=True, verbose_name="how to work with them")),
                (
                    "updated_by",
                    models.CharField(blank=True, editable=False, max_length=150, verbose_name="last edited by"),
                ),
                ("do_not_overwrite", models.BooleanField(default=False, verbose_name="only people may edit these")),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
                (
                    "reviewed_under",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical manager's notes",
                "verbose_name_plural": "historical manager's notes",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalLeave",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("starts_at", models.DateTimeField(verbose_name="from")),
                ("ends_at", models.DateTimeField(verbose_name="until")),
                ("is_self_entered", models.BooleanField(default=False, editable=False)),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical leave",
                "verbose_name_plural": "historical leave",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalEscalationStop",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField(default=1, verbose_name="order")),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                        verbose_name="goes to",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
                (
                    "reviewed_under",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical step of the escalation path",
                "verbose_name_plural": "historical own escalation path",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalChannelBinding",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "channel",
                    models.CharField(
                        choices=[("feishu", "Feishu"), ("telegram", "Telegram")],
                        default="feishu",
                        max_length=20,
                        verbose_name="channel",
                    ),
                ),
                (
                    "channel_id",
                    models.CharField(
                        help_text="For Feishu, the open_id.", max_length=100, verbose_name="id in that channel"
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical channel binding",
                "verbose_name_plural": "historical channel bindings",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="EscalationStop",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField(default=1, verbose_name="order")),
                (
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.person",
                        verbose_name="goes to",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="escalation_path",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
                (
                    "reviewed_under",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="people.person",
                    ),
                ),
            ],
            options={
                "verbose_name": "step of the escalation path",
                "verbose_name_plural": "own escalation path",
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="ChannelBinding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "channel",
                    models.CharField(
                        choices=[("feishu", "Feishu"), ("telegram", "Telegram")],
                        default="feishu",
                        max_length=20,
                        verbose_name="channel",
                    ),
                ),
                (
                    "channel_id",
                    models.CharField(
                        help_text="For Feishu, the open_id.", max_length=100, verbose_name="id in that channel"
                    ),
                ),
                ("chat_id", models.CharField(blank=True, editable=False, max_length=100)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channel_bindings",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "channel binding",
                "verbose_name_plural": "channel bindings",
            },
        ),
        migrations.CreateModel(
            name="BindingCode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=20, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.person"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PersonEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=50)),
                ("source", models.CharField(max_length=100)),
                ("content", models.JSONField(default=dict)),
                ("occurred_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="people.person"
                    ),
                ),
            ],
            options={
                "db_table": "person_events",
            },
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("draft", "Draft: decide and write, but send nothing unprompted"),
                            ("live", "Live"),
                            ("paused", "Paused: send nothing at all"),
                        ],
                        default="draft",
                        max_length=10,
                        verbose_name="mode",
                    ),
                ),
                (
                    "calendar",
                    models.CharField(
                        choices=[
                            ("china", "China's working days, with make-up days"),
                            ("weekdays", "Monday to Friday"),
                            ("every_day", "Every day"),
                        ],
                        default="china",
                        max_length=10,
                        verbose_name="calendar",
                    ),
                ),
                ("work_hours_start", models.TimeField(default=datetime.time(9, 0), verbose_name="start of work")),
                (
                    "work_hours_end",
                    models.TimeField(
                        default=datetime.time(19, 0),
                        help_text="The same as the start means round the clock.",
                        verbose_name="end of work",
                    ),
                ),
                ("lunch_break_start", models.TimeField(blank=True, null=True, verbose_name="start of the lunch break")),
                ("lunch_break_end", models.TimeField(blank=True, null=True, verbose_name="end of the lunch break")),
                (
                    "notice_overdue",
                    models.BooleanField(default=True, verbose_name="notice overdue tasks and commitments"),
                ),
                ("notice_reviews", models.BooleanField(default=True, verbose_name="notice waiting merge requests")),
                ("notice_approvals", models.BooleanField(default=True, verbose_name="notice waiting approvals")),
                (
                    "notice_incidents",
                    models.BooleanField(default=True, verbose_name="notice incidents and failed pipelines"),
                ),
                ("notice_silence", models.BooleanField(default=True, verbose_name="notice unusual silence")),
                (
                    "overdue_grace_hours",
                    models.FloatField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours of grace past a due date",
                    ),
                ),
                (
                    "day_off_grace_hours",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours of grace if due on a day off or in leave",
                    ),
                ),
                (
                    "activity_quiet_hours",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours of peace after activity",
                    ),
                ),
                (
                    "review_wait_hours",
                    models.FloatField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours a review may wait",
                    ),
                ),
                (
                    "approval_wait_hours",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours an approval may wait",
                    ),
                ),
                (
                    "pipeline_red_minutes",
                    models.FloatField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="minutes a pipeline may stay red",
                    ),
                ),
                (
                    "silence_hours",
                    models.FloatField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours that count as silence",
                    ),
                ),
                (
                    "backlog_days",
                    models.PositiveSmallIntegerField(default=30, verbose_name="days after which old work is backlog"),
                ),
                (
                    "cooldown_same_topic_hours",
                    models.FloatField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="hours between two messages on one matter",
                    ),
                ),
                (
                    "daily_outreach_limit",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="cards a person a day",
                    ),
                ),
                (
                    "daily_relay_limit",
                    models.PositiveSmallIntegerField(default=20, verbose_name="messages a person may pass on a day"),
                ),
                (
                    "merge_window_minutes",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="minutes to gather matters into one card",
                    ),
                ),
                (
                    "reply_timeout_hours",
                    models.FloatField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours to answer",
                    ),
                ),
                (
                    "take_quiet_hours",
                    models.FloatField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours of quiet after a manager takes a matter",
                    ),
                ),
                (
                    "approval_expiry_hours",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="working hours before a request for approval lapses",
                    ),
                ),
                (
                    "emergency_override",
                    models.BooleanField(default=True, verbose_name="critical incidents may wake people"),
                ),
                (
                    "emergency_timeout_minutes",
                    models.FloatField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="minutes to answer in an emergency",
                    ),
                ),
                (
                    "daily_emergency_limit",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="emergency cards a person a day",
                    ),
                ),
                (
                    "own_hours_allowed",
                    models.BooleanField(default=True, verbose_name="people may choose their own hours"),
                ),
                (
                    "own_hours_minimum",
                    models.FloatField(
                        default=8,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(24),
                        ],
                        verbose_name="fewest hours a day they may choose",
                    ),
                ),
                (
                    "own_limit_minimum",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="lowest daily limit they may choose",
                    ),
                ),
                (
                    "own_leave_days",
                    models.PositiveSmallIntegerField(
                        default=30,
                        help_text="Leave from Feishu or from the admin does not count.",
                        verbose_name="days of leave a year they may enter themselves",
                    ),
                ),
                (
                    "sensitive_phrases",
                    models.JSONField(
                        blank=True,
                        default=people.models.policy.default_sensitive_phrases,
                        validators=[people.models.policy.validate_phrases],
                        verbose_name="sensitive phrases",
                    ),
                ),
                (
                    "live_departments",
                    models.ManyToManyField(
                        blank=True,
                        help_text="For a pilot: other departments' matters stay drafts. Empty means the whole company.",
                        related_name="+",
                        to="people.department",
                        verbose_name="live departments",
                    ),
                ),
                (
                    "sensitive_recipient",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty means the boss.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="people.person",
                        verbose_name="who hears of sensitive topics",
                    ),
                ),
            ],
            options={
                "verbose_name": "company policy",
                "verbose_name_plural": "company policy",
            },
        ),
        migrations.CreateModel(
            name="HistoricalPolicy_live_departments",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("m2m_history_id", models.AutoField(primary_key=True, serialize=False)),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_tablespace="",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.department",
                    ),
                ),
                (
                    "history",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="people.historicalpolicy",
                    ),
                ),
                (
                    "policy",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_tablespace="",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="people.policy",
                    ),
                ),
            ],
            options={
                "verbose_name": "HistoricalPolicy_live_departments",
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="WorkState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("employment_state", models.CharField(blank=True, max_length=50, verbose_name="employment state")),
                ("current_focus", models.TextField(blank=True, verbose_name="current focus")),
                ("active_items", models.JSONField(blank=True, default=list, verbose_name="work in hand")),
                ("blockers", models.JSONField(blank=True, default=list, verbose_name="blockers")),
                ("recent_risk_flags", models.JSONField(blank=True, default=list, verbose_name="recent risk flags")),
                ("recent_progress_summary", models.TextField(blank=True, verbose_name="recent progress")),
                ("last_progress_at", models.DateTimeField(blank=True, null=True, verbose_name="last progress")),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="work_state",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "work state",
                "verbose_name_plural": "work state",
                "db_table": "person_work_state",
            },
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(fields=["display_name", "person_id"], name="people_display_d7396d_idx"),
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(fields=["org_level"], name="people_org_lev_e134f2_idx"),
        ),
        migrations.AddConstraint(
            model_name="leave",
            constraint=models.CheckConstraint(
                condition=models.Q(("ends_at__gt", models.F("starts_at"))),
                name="leave_ends_after_it_starts",
                violation_error_message="Leave must end after it starts.",
            ),
        ),
        migrations.AddConstraint(
            model_name="escalationstop",
            constraint=models.UniqueConstraint(fields=("person", "contact"), name="once_in_an_escalation_path"),
        ),
        migrations.AddConstraint(
            model_name="channelbinding",
            constraint=models.UniqueConstraint(fields=("channel_id", "channel"), name="one_person_per_channel_id"),
        ),
        migrations.AddConstraint(
            model_name="channelbinding",
            constraint=models.UniqueConstraint(fields=("person", "channel"), name="one_binding_per_channel"),
        ),
    ]
