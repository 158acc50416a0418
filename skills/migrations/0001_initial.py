import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import skills.models.requests


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("facts", "0001_initial"),
        ("outreach", "0001_initial"),
        ("people", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="HistoricalMachine",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        db_index=True,
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^\\w[\\w.-]{0,39}\\Z", "Use up to 40 letters, digits, dots or hyphens, and no spaces."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                ("aliases", models.JSONField(blank=True, default=list, verbose_name="other names")),
                ("is_server", models.BooleanField(default=False, editable=False)),
                ("is_enabled", models.BooleanField(default=True, verbose_name="enabled")),
                ("is_default", models.BooleanField(default=False, verbose_name="default machine")),
                ("allowed_folders", models.JSONField(blank=True, default=list, verbose_name="allowed folders")),
                ("allowed_commands", models.JSONField(blank=True, default=list, verbose_name="allowed commands")),
                ("may_capture_screen", models.BooleanField(default=False, verbose_name="allow screen capture")),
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
                "verbose_name": "historical machine",
                "verbose_name_plural": "historical machines",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True, verbose_name="name")),
                ("is_on", models.BooleanField(default=True)),
                ("is_for_everyone", models.BooleanField(default=False)),
                ("departments", models.ManyToManyField(blank=True, related_name="+", to="people.department")),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Machine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        max_length=40,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^\\w[\\w.-]{0,39}\\Z", "Use up to 40 letters, digits, dots or hyphens, and no spaces."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                ("aliases", models.JSONField(blank=True, default=list, verbose_name="other names")),
                ("is_server", models.BooleanField(default=False, editable=False)),
                ("is_enabled", models.BooleanField(default=True, verbose_name="enabled")),
                ("is_default", models.BooleanField(default=False, verbose_name="default machine")),
                ("allowed_folders", models.JSONField(blank=True, default=list, verbose_name="allowed folders")),
                ("allowed_commands", models.JSONField(blank=True, default=list, verbose_name="allowed commands")),
                ("may_capture_screen", models.BooleanField(default=False, verbose_name="allow screen capture")),
                (
                    "system",
                    models.CharField(blank=True, editable=False, max_length=20, verbose_name="operating system"),
                ),
                ("programs", models.JSONField(default=list, editable=False)),
                ("skills", models.JSONField(default=list, editable=False)),
                ("skills_digest", models.CharField(blank=True, editable=False, max_length=16)),
                ("last_seen_at", models.DateTimeField(editable=False, null=True, verbose_name="last seen online")),
            ],
            options={
                "verbose_name": "machine",
                "verbose_name_plural": "machines",
                "ordering": ["-is_server", "name"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_server", True)), fields=("is_server",), name="one_server_machine"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="DataSource",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[("postgresql", "PostgreSQL"), ("mysql", "MySQL"), ("sqlite", "SQLite")],
                        default="postgresql",
                        max_length=20,
                        verbose_name="kind of database",
                    ),
                ),
                (
                    "database",
                    models.CharField(
                        help_text="For SQLite, the full path of the file.", max_length=500, verbose_name="database"
                    ),
                ),
                ("host", models.CharField(blank=True, max_length=255, verbose_name="host")),
                (
                    "port",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(65535)],
                        verbose_name="port",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        blank=True,
                        help_text="Use one that can only read.",
                        max_length=100,
                        verbose_name="database account",
                    ),
                ),
                ("password", models.CharField(blank=True, max_length=255, verbose_name="password")),
                (
                    "machine",
                    models.ForeignKey(
                        blank=True,
                        help_text="The one that can reach the database. Leave it empty for the server.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="data_sources",
                        to="skills.machine",
                        verbose_name="machine",
                    ),
                ),
            ],
            options={
                "verbose_name": "report database",
                "verbose_name_plural": "report databases",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="What people call it in the chat.", max_length=50, unique=True, verbose_name="name"
                    ),
                ),
                ("description", models.CharField(blank=True, max_length=200, verbose_name="what it shows")),
                (
                    "sql",
                    models.TextField(
                        help_text="One SELECT. :start is the period's first day and :end the day after its last. :person_id, :person_name and :department are those of whoever asks. They must give any other :name themselves.",
                        verbose_name="SQL",
                    ),
                ),
                (
                    "usual_period",
                    models.CharField(
                        choices=[
                            ("today", "Today"),
                            ("yesterday", "Yesterday"),
                            ("this week", "This week"),
                            ("last week", "Last week"),
                            ("this month", "This month"),
                            ("last month", "Last month"),
                        ],
                        default="this week",
                        max_length=20,
                        verbose_name="period if none is named",
                    ),
                ),
                (
                    "value_column",
                    models.CharField(
                        blank=True,
                        help_text="Leave it empty for no total and no chart.",
                        max_length=100,
                        verbose_name="column to add up",
                    ),
                ),
                (
                    "axis_column",
                    models.CharField(
                        blank=True,
                        help_text="Dates make lines, anything else bars.",
                        max_length=100,
                        verbose_name="column along the chart",
                    ),
                ),
                (
                    "series_column",
                    models.CharField(
                        blank=True,
                        help_text="Each of its values gets a colour.",
                        max_length=100,
                        verbose_name="column to split by",
                    ),
                ),
                ("is_for_everyone", models.BooleanField(default=False, verbose_name="every department may run it")),
                (
                    "most_rows",
                    models.PositiveIntegerField(
                        default=10000,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="most rows",
                    ),
                ),
                (
                    "most_seconds",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(120),
                        ],
                        verbose_name="most seconds",
                    ),
                ),
                (
                    "departments",
                    models.ManyToManyField(
                        blank=True,
                        help_text="These and the departments under them may run it.",
                        related_name="+",
                        to="people.department",
                        verbose_name="departments",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reports",
                        to="skills.datasource",
                        verbose_name="database",
                    ),
                ),
            ],
            options={
                "verbose_name": "report",
                "verbose_name_plural": "reports",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Request",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("mentions", models.JSONField(default=dict)),
                ("group", models.CharField(blank=True, max_length=100)),
                ("is_private", models.BooleanField(default=False)),
                ("is_scheduled", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting for its turn"),
                            ("active", "In hand"),
                            ("paused", "Waiting for the person"),
                            ("ended", "Finished"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("command", models.JSONField(null=True)),
                ("transcript", models.JSONField(default=list)),
                ("loaded_skills", models.JSONField(default=list)),
                ("wrong_in_turn", models.PositiveSmallIntegerField(default=0)),
                ("step", models.PositiveIntegerField(default=0)),
                ("answer", models.TextField(blank=True)),
                ("progress_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "fact",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="facts.fact"),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="requests", to="people.person"
                    ),
                ),
                (
                    "progress",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="outreach.message"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Contact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_certain", models.BooleanField()),
                ("resolved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "colleague",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.person"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.person"
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="skills.request"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Choice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("query", models.CharField(max_length=100)),
                ("candidates", models.JSONField()),
                (
                    "card",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="outreach.message"
                    ),
                ),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.person"
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="skills.request"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.CharField(
                        default=skills.models.requests.new_key, editable=False, max_length=32, unique=True
                    ),
                ),
                ("call_id", models.CharField(blank=True, editable=False, max_length=200)),
                ("skill", models.CharField(db_index=True, max_length=100, verbose_name="skill")),
                ("shortcut", models.CharField(blank=True, max_length=100, verbose_name="shortcut")),
                ("args", models.JSONField(default=dict, verbose_name="arguments")),
                ("machine", models.CharField(blank=True, max_length=100, verbose_name="machine")),
                ("digest", models.CharField(blank=True, max_length=64, verbose_name="SHA-256 of the skill's files")),
                ("details", models.TextField(blank=True, verbose_name="shown with the arguments")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("refused", "Not allowed"),
                            ("proposed", "Waiting for confirmation"),
                            ("cancelled", "Cancelled"),
                            ("expired", "Not confirmed in time"),
                            ("queued", "About to run"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("stopped", "Stopped"),
                            ("unknown", "Outcome unknown"),
                        ],
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="asked"),
                ),
                ("confirmed_at", models.DateTimeField(null=True, verbose_name="confirmed")),
                ("started_at", models.DateTimeField(null=True, verbose_name="started")),
                ("ended_at", models.DateTimeField(null=True, verbose_name="ended")),
                ("due_at", models.DateTimeField(db_index=True, editable=False, null=True)),
                ("is_told_to_stop", models.BooleanField(default=False, editable=False)),
                ("result", models.TextField(blank=True, verbose_name="result")),
                ("data", models.JSONField(default=dict, editable=False)),
                ("file_names", models.JSONField(default=list, verbose_name="files")),
                (
                    "card",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="outreach.message",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="skills.request"
                    ),
                ),
            ],
            options={
                "verbose_name": "skill run",
                "verbose_name_plural": "skill runs",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(verbose_name="request")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("daily", "Daily"),
                            ("weekly", "Weekly"),
                            ("monthly", "Monthly"),
                            ("first_workday", "First Workday"),
                            ("last_workday", "Last Workday"),
                            ("once", "Once"),
                        ],
                        max_length=20,
                    ),
                ),
                ("days", models.JSONField(default=list)),
                ("only_on", models.DateField(null=True)),
                ("at", models.TimeField()),
                ("skips_days_off", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="set up")),
                ("due_at", models.DateTimeField(db_index=True, null=True, verbose_name="next due")),
                ("last_at", models.DateTimeField(null=True, verbose_name="last due")),
                (
                    "last_outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("started", "Started on time"),
                            ("day_off", "Skipped: a day off"),
                            ("missed", "Skipped: Qinghai was not running then"),
                            ("paused", "Skipped: Qinghai was paused"),
                            ("refused", "Skipped: not allowed or not possible then"),
                        ],
                        max_length=10,
                        verbose_name="what happened then",
                    ),
                ),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("cancelled", "Cancelled by its owner"),
                            ("stopped", "Stopped by an admin"),
                            ("left", "Its owner has left"),
                            ("over", "It was for one time only"),
                        ],
                        max_length=10,
                        verbose_name="why it ended",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="schedules",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "scheduled request",
                "verbose_name_plural": "scheduled requests",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("description", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting for review"),
                            ("approved", "Passed review"),
                            ("rejected", "Turned down"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "listing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="skills.listing"
                    ),
                ),
                (
                    "uploader",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="StoreEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("uploaded", "Uploaded"),
                            ("approved", "Approved and put in use"),
                            ("rejected", "Turned down"),
                            ("restored", "Put back in use"),
                            ("offered", "Enabled for these departments"),
                            ("offered_to_all", "Enabled for the whole company"),
                            ("offered_to_none", "Enabled for nobody"),
                            ("switched_on", "Switched on"),
                            ("switched_off", "Switched off"),
                        ],
                        max_length=20,
                    ),
                ),
                ("by", models.CharField(max_length=300)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("note", models.TextField(blank=True)),
                (
                    "listing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="skills.listing"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="skills.version",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.CharField(max_length=255)),
                ("data", models.BinaryField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="skills.version"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="listing",
            name="live",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="skills.version"
            ),
        ),
        migrations.AddConstraint(
            model_name="request",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "active")), fields=("person",), name="one_turn_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("listing", "number"), name="one_version_of_a_number"),
        ),
        migrations.AddConstraint(
            model_name="storedfile",
            constraint=models.UniqueConstraint(fields=("version", "path"), name="one_file_at_a_path"),
        ),
    ]
