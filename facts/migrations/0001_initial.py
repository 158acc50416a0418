import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import facts.models.items


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("people", "0001_initial"),
    ]

    operations = [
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
                        help_text="Each poll of Feishu spends calls from the monthly budget. Group chats are not polled.",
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
            name="TrackerColumns",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=100, verbose_name="title column")),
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
                    models.TextField(default="已完成", help_text="One a line.", verbose_name="statuses that mean done"),
                ),
                (
                    "cancelled_values",
                    models.TextField(blank=True, default="已取消", verbose_name="statuses that mean cancelled"),
                ),
                ("priority", models.CharField(blank=True, max_length=100, verbose_name="priority column")),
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
            ],
            options={
                "verbose_name": "work item",
                "verbose_name_plural": "work items",
                "ordering": ["id"],
            },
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
