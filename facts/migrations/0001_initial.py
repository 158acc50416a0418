import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import facts.models.awareness
import facts.models.items


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("people", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DepartmentEntry",
            fields=[
                ("said", models.JSONField(default=dict)),
                (
                    "department",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="people.department",
                    ),
                ),
                ("feishu_id", models.CharField(max_length=100, unique=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "fact_type",
                    models.CharField(
                        choices=[
                            ("item", "Work item reported"),
                            ("activity", "Activity"),
                            ("schedule_trigger", "Found by the scan"),
                            ("absence_detection", "Silence found by the scan"),
                            ("event", "Event from a source"),
                            ("message", "Message received"),
                            ("press", "Button pressed"),
                            ("outreach_result", "Result of outreach"),
                            ("self_review", "Result of an audit"),
                            ("schedule_due", "A scheduled request fell due"),
                        ],
                        max_length=30,
                        verbose_name="type",
                    ),
                ),
                ("source", models.CharField(max_length=200, verbose_name="source")),
                ("key", models.CharField(blank=True, editable=False, max_length=200, null=True, unique=True)),
                ("content", models.JSONField(default=dict, verbose_name="content")),
                ("occurred_at", models.DateTimeField(verbose_name="happened")),
                ("recorded_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="recorded")),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="facts",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "fact",
                "verbose_name_plural": "facts",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="MeetingNote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="People see this name when they are asked.", max_length=100, verbose_name="meeting"
                    ),
                ),
                (
                    "held_at",
                    models.DateTimeField(
                        help_text="Deadlines such as “by Friday” are counted from here.",
                        validators=[facts.models.items.validate_year],
                        verbose_name="began at",
                    ),
                ),
                (
                    "url",
                    models.URLField(
                        blank=True,
                        help_text="A Feishu document, wiki page or Minutes that is shared with the app.",
                        max_length=500,
                        validators=[
                            django.core.validators.URLValidator(["http", "https"]),
                            facts.models.awareness.validate_link,
                        ],
                        verbose_name="link",
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        blank=True,
                        help_text="A transcript, or one “name: action” a line. Up to 100,000 characters, erased once read.",
                        validators=[facts.models.awareness.validate_length],
                        verbose_name="or pasted text",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting to be read"),
                            ("read", "Has been read"),
                            ("failed", "Could not be read"),
                        ],
                        default="waiting",
                        editable=False,
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("error", models.TextField(blank=True, editable=False, verbose_name="last error")),
                (
                    "unknown_names",
                    models.TextField(
                        blank=True, editable=False, verbose_name="names that match nobody, or several people"
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0, editable=False)),
                (
                    "due_at",
                    models.DateTimeField(
                        db_index=True,
                        default=django.utils.timezone.now,
                        editable=False,
                        null=True,
                        verbose_name="next try",
                    ),
                ),
            ],
            options={
                "verbose_name": "meeting note",
                "verbose_name_plural": "meeting notes",
                "ordering": ["-held_at"],
            },
        ),
        migrations.CreateModel(
            name="PersonEntry",
            fields=[
                ("said", models.JSONField(default=dict)),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="people.person",
                    ),
                ),
                ("as_of", models.DateTimeField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SeenSignature",
            fields=[
                ("signature", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="TierCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField(unique=True, verbose_name="day")),
                ("dropped", models.PositiveIntegerField(default=0, verbose_name="dropped by rule")),
                ("rules", models.PositiveIntegerField(default=0, verbose_name="understood by rule")),
                ("model", models.PositiveIntegerField(default=0, verbose_name="read by the model")),
                ("unread", models.PositiveIntegerField(default=0, verbose_name="doubtful, but no model read it")),
            ],
            options={
                "verbose_name": "day of listening",
                "verbose_name_plural": "listening by day",
                "ordering": ["-day"],
            },
        ),
        migrations.CreateModel(
            name="WithdrawnLeave",
            fields=[
                ("instance_code", models.CharField(max_length=100, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="ApprovedLeave",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "origin",
                    models.CharField(
                        choices=[("poll", "Poll"), ("event", "Event"), ("detailed_event", "Detailed Event")],
                        max_length=20,
                    ),
                ),
                ("approval", models.CharField(db_index=True, max_length=100)),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                (
                    "leave",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="people.leave"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.person"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="InboxEntry",
            fields=[
                (
                    "fact",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="facts.fact",
                        verbose_name="fact",
                    ),
                ),
                ("due_at", models.DateTimeField(db_index=True, null=True, verbose_name="next try")),
                ("failures", models.PositiveSmallIntegerField(default=0, verbose_name="failures")),
                ("error", models.TextField(blank=True, verbose_name="last error")),
            ],
            options={
                "verbose_name": "unread fact",
                "verbose_name_plural": "unread facts",
            },
        ),
        migrations.CreateModel(
            name="GitLabUser",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "gitlab_id",
                    models.PositiveBigIntegerField(editable=False, null=True, unique=True, verbose_name="id in GitLab"),
                ),
                ("username", models.CharField(db_index=True, max_length=255, verbose_name="GitLab username")),
                ("name", models.CharField(blank=True, editable=False, max_length=255, verbose_name="name in GitLab")),
                (
                    "is_bot",
                    models.BooleanField(
                        default=False,
                        help_text="A bot is never asked, and what it does is not activity.",
                        verbose_name="is a bot",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="gitlab_users",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "verbose_name": "GitLab user",
                "verbose_name_plural": "GitLab users",
                "ordering": ["username", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("gitlab", "GitLab project"),
                            ("directory", "Feishu directory"),
                            ("task_list", "Feishu task list"),
                            ("bitable", "Bitable table"),
                            ("approval", "Approval form"),
                            ("leave", "Approved leave"),
                            ("chat", "Group chat"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                (
                    "address",
                    models.CharField(
                        blank=True,
                        help_text="GitLab: the project's path, such as shop/backend. Task list: its link or guid. Bitable: the table's link. Approval form: its approval_code. Group chat: its chat_id. Empty for the directory and for leave.",
                        max_length=300,
                        verbose_name="which one",
                    ),
                ),
                ("is_enabled", models.BooleanField(default=True, verbose_name="switched on")),
                (
                    "poll_minutes",
                    models.PositiveIntegerField(
                        default=60,
                        help_text="Each poll of Feishu spends calls from the monthly budget. A group chat is heard at once, and polled only for what was missed.",
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="minutes between polls",
                    ),
                ),
                ("cursor", models.JSONField(default=dict, editable=False)),
                (
                    "due_at",
                    models.DateTimeField(
                        db_index=True,
                        default=django.utils.timezone.now,
                        editable=False,
                        null=True,
                        verbose_name="next poll",
                    ),
                ),
                ("poll_wanted_at", models.DateTimeField(editable=False, null=True)),
                ("last_success_at", models.DateTimeField(editable=False, null=True, verbose_name="last success")),
                ("last_error", models.TextField(blank=True, editable=False, verbose_name="last error")),
                (
                    "last_error_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="time of the last error"),
                ),
                ("working_since", models.DateTimeField(editable=False, null=True, verbose_name="working since")),
            ],
            options={
                "verbose_name": "source",
                "verbose_name_plural": "sources",
                "ordering": ["kind", "name"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("kind", "address"),
                        name="watched_once",
                        violation_error_message="That is watched already.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Remark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, unique=True)),
                ("text", models.TextField()),
                ("said_at", models.DateTimeField()),
                ("is_action_item", models.BooleanField(default=False)),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("goes_alone", models.BooleanField(default=False)),
                (
                    "meeting",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="remarks",
                        to="facts.meetingnote",
                    ),
                ),
                (
                    "speaker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.person"
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="facts.source"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="GitLabRecord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("item_id", models.CharField(max_length=200, unique=True)),
                ("updated_at", models.DateTimeField(null=True)),
                ("is_closed", models.BooleanField(default=False)),
                ("missing_since", models.DateTimeField(null=True)),
                ("waits", models.JSONField(default=dict)),
                ("branch", models.TextField(blank=True)),
                ("sha", models.TextField(blank=True)),
                ("reviews", models.JSONField(default=list)),
                ("pipelines", models.JSONField(default=list)),
                (
                    "source",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="facts.source"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrackerColumns",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "title",
                    models.CharField(
                        help_text="Give each column's name exactly as the table shows it.",
                        max_length=100,
                        verbose_name="title column",
                    ),
                ),
                (
                    "owner",
                    models.CharField(help_text="A column of people.", max_length=100, verbose_name="owner column"),
                ),
                ("due", models.CharField(max_length=100, verbose_name="due date column")),
                ("due_has_time", models.BooleanField(default=False, verbose_name="its dates have a time of day")),
                (
                    "status",
                    models.CharField(
                        help_text="A choice, a text or a checkbox.", max_length=100, verbose_name="status column"
                    ),
                ),
                (
                    "done_values",
                    models.TextField(
                        default="已完成",
                        help_text="One a line. A ticked checkbox always means done.",
                        verbose_name="statuses that mean done",
                    ),
                ),
                (
                    "cancelled_values",
                    models.TextField(
                        blank=True,
                        default="已取消",
                        help_text="One a line, or none. A row with any other status counts as open.",
                        verbose_name="statuses that mean cancelled",
                    ),
                ),
                (
                    "priority",
                    models.CharField(
                        blank=True,
                        help_text="With words such as P0, urgent, high or low.",
                        max_length=100,
                        verbose_name="priority column",
                    ),
                ),
                (
                    "progress",
                    models.CharField(
                        blank=True,
                        help_text="A change to it counts as activity.",
                        max_length=100,
                        verbose_name="progress note column",
                    ),
                ),
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="columns", to="facts.source"
                    ),
                ),
            ],
            options={
                "verbose_name": "Bitable columns",
                "verbose_name_plural": "Bitable columns",
            },
        ),
        migrations.CreateModel(
            name="WorkItem",
            fields=[
                (
                    "id",
                    models.CharField(
                        max_length=200,
                        primary_key=True,
                        serialize=False,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[\\w.:@#!-]+\\Z", "Use only letters, digits and . : @ # ! - _"
                            )
                        ],
                        verbose_name="id",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("task", "Task"),
                            ("commitment", "Commitment"),
                            ("merge_request", "Merge request"),
                            ("approval", "Approval"),
                            ("incident", "Incident"),
                            ("pipeline", "Failed pipeline"),
                            ("silence", "Silence"),
                        ],
                        default="task",
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("title", models.CharField(max_length=500, verbose_name="title")),
                (
                    "due_at",
                    models.DateTimeField(
                        blank=True, null=True, validators=[facts.models.items.validate_year], verbose_name="due at"
                    ),
                ),
                (
                    "due_on",
                    models.DateField(
                        blank=True,
                        help_text="A day with no time means the end of that day's work.",
                        null=True,
                        validators=[facts.models.items.validate_year],
                        verbose_name="or due on",
                    ),
                ),
                (
                    "priority",
                    models.CharField(
                        choices=[("low", "Low"), ("normal", "Normal"), ("high", "High"), ("critical", "Critical")],
                        default="normal",
                        max_length=10,
                        verbose_name="priority",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("done", "Done"), ("cancelled", "Cancelled")],
                        db_index=True,
                        default="open",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                (
                    "url",
                    models.URLField(
                        blank=True,
                        max_length=500,
                        validators=[django.core.validators.URLValidator(["http", "https"])],
                        verbose_name="link",
                    ),
                ),
                (
                    "confidence",
                    models.FloatField(
                        default=1,
                        help_text="How sure the source is of this item, from 0 to 1.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="confidence",
                    ),
                ),
                ("as_of", models.DateTimeField(editable=False, null=True)),
                ("private_title", models.CharField(blank=True, editable=False, max_length=500)),
                ("said_in", models.CharField(blank=True, editable=False, max_length=200, verbose_name="said in")),
                ("is_confirmed", models.BooleanField(default=True, editable=False, verbose_name="confirmed")),
                ("handed_over_at", models.DateTimeField(editable=False, null=True)),
                (
                    "waiting_since",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="with its owner since"),
                ),
                (
                    "first_seen_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name="first seen"),
                ),
                ("last_activity_at", models.DateTimeField(editable=False, null=True, verbose_name="last activity")),
                ("revision", models.PositiveIntegerField(default=1, editable=False)),
                (
                    "origin",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="facts.source",
                        verbose_name="source",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="people.person",
                        verbose_name="who has to act",
                    ),
                ),
                (
                    "requested_in",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="facts.fact",
                    ),
                ),
            ],
            options={
                "verbose_name": "work item",
                "verbose_name_plural": "work items",
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="meetingnote",
            name="promises",
            field=models.ManyToManyField(editable=False, related_name="+", to="facts.workitem"),
        ),
        migrations.AddField(
            model_name="fact",
            name="item",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="facts",
                to="facts.workitem",
                verbose_name="work item",
            ),
        ),
        migrations.AddIndex(
            model_name="workitem",
            index=models.Index(fields=["owner", "state"], name="facts_worki_owner_i_fd21e8_idx"),
        ),
        migrations.AddConstraint(
            model_name="workitem",
            constraint=models.CheckConstraint(
                condition=models.Q(("due_at", None), ("due_on", None), _connector="OR"),
                name="one_due_date",
                violation_error_message="Give a due time or a due day, not both.",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(fields=["person", "fact_type", "occurred_at"], name="facts_fact_person__04890a_idx"),
        ),
    ]
