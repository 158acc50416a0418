import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import concerns.reasons


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("facts", "0001_initial"),
        ("people", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Concern",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "topic",
                    models.CharField(choices=concerns.reasons.reason_choices, max_length=30, verbose_name="topic"),
                ),
                ("assessment", models.JSONField(default=dict, verbose_name="assessment")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("backlog", "Backlog"),
                            ("contacting", "About to contact"),
                            ("waiting", "Waiting for an answer"),
                            ("quiet", "Quiet for now"),
                            ("stalled", "Stalled"),
                            ("closed", "Closed"),
                        ],
                        db_index=True,
                        max_length=12,
                        verbose_name="state",
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=concerns.reasons.reason_choices, max_length=30, verbose_name="reason for the state"
                    ),
                ),
                (
                    "sensitive_topic",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("pay", "pay"),
                            ("dismissal", "someone's continued employment"),
                            ("personnel", "a personnel matter"),
                        ],
                        max_length=12,
                        verbose_name="sensitive topic",
                    ),
                ),
                ("wait_from", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(db_index=True, null=True, verbose_name="next look")),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="opened")),
                ("closed_at", models.DateTimeField(null=True, verbose_name="closed")),
                ("closed_revision", models.PositiveIntegerField(null=True)),
                (
                    "holder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.person",
                        verbose_name="now with",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="concerns",
                        to="facts.workitem",
                        verbose_name="work item",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.person",
                        verbose_name="owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "concern",
                "verbose_name_plural": "concerns",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Intent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("ask", "Question"),
                            ("remind", "Reminder"),
                            ("escalate", "Escalation"),
                            ("approval", "Request for approval"),
                            ("report", "Report"),
                            ("update", "Update"),
                            ("sensitive", "Sensitive notice"),
                        ],
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                (
                    "reason",
                    models.CharField(choices=concerns.reasons.reason_choices, max_length=30, verbose_name="reason"),
                ),
                (
                    "authorization_level",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "Level 1: send"),
                            (2, "Level 2: send, then report"),
                            (3, "Level 3: approval first"),
                        ],
                        default=1,
                        verbose_name="authorization",
                    ),
                ),
                (
                    "urgency",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "None"), (1, "Low"), (2, "Medium"), (3, "High")], verbose_name="urgency"
                    ),
                ),
                ("escalation_round", models.PositiveSmallIntegerField(default=1, verbose_name="round")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "At the gate"),
                            ("carded", "In the outbox"),
                            ("drafted", "Draft"),
                            ("sent", "Sent"),
                            ("unreachable", "Could not be reached"),
                            ("dropped", "Dropped"),
                        ],
                        default="waiting",
                        max_length=12,
                        verbose_name="status",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="decided")),
                ("check_at", models.DateTimeField(db_index=True, null=True, verbose_name="next look")),
                ("sent_at", models.DateTimeField(null=True, verbose_name="sent")),
                ("is_answered", models.BooleanField(default=False)),
                ("void_reason", models.CharField(blank=True, choices=concerns.reasons.reason_choices, max_length=30)),
                ("redraw_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "about",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.person",
                        verbose_name="about",
                    ),
                ),
                (
                    "concern",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="intents",
                        to="concerns.concern",
                        verbose_name="concern",
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="intents",
                        to="people.person",
                        verbose_name="to",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="people.person"
                    ),
                ),
            ],
            options={
                "verbose_name": "intent",
                "verbose_name_plural": "intents",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("left_alone", "Left alone"),
                            ("opened", "Noticed"),
                            ("intended", "Decided to write"),
                            ("held", "Held back"),
                            ("dropped", "Not sent"),
                            ("waited", "Waiting"),
                            ("stalled", "Stalled"),
                            ("closed", "Closed"),
                        ],
                        max_length=12,
                        verbose_name="decision",
                    ),
                ),
                (
                    "reason",
                    models.CharField(choices=concerns.reasons.reason_choices, max_length=30, verbose_name="reason"),
                ),
                ("until", models.DateTimeField(null=True, verbose_name="until")),
                ("at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="when")),
                (
                    "concern",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="concerns.concern",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="facts.workitem",
                        verbose_name="work item",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
                (
                    "intent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="concerns.intent",
                    ),
                ),
            ],
            options={
                "verbose_name": "decision",
                "verbose_name_plural": "decisions",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.CharField(choices=concerns.reasons.reason_choices, max_length=30)),
                ("is_delicate", models.BooleanField(default=False)),
                ("is_approved", models.BooleanField(default=False)),
                ("is_over", models.BooleanField(default=False)),
                (
                    "blocks",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="people.person"
                    ),
                ),
                (
                    "concern",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="turns", to="concerns.concern"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="people.person"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="intent",
            name="turn",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="intents", to="concerns.turn"
            ),
        ),
        migrations.AddConstraint(
            model_name="concern",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "closed"), _negated=True),
                fields=("item",),
                name="one_open_concern_per_matter",
            ),
        ),
    ]
