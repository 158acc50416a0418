import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import outreach.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("concerns", "0001_initial"),
        ("facts", "0001_initial"),
        ("people", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "lane",
                    models.CharField(
                        choices=[("ordinary", "Ordinary"), ("emergency", "Emergency"), ("reply", "Reply")],
                        max_length=10,
                        verbose_name="lane",
                    ),
                ),
                ("is_draft", models.BooleanField(default=False, verbose_name="draft")),
                ("is_private", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("composing", "Being written"),
                            ("ready", "Being sent"),
                            ("sent", "Sent"),
                            ("draft", "Draft"),
                            ("withdrawn", "Withdrawn"),
                            ("failed", "Failed"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=outreach.models.new_key, max_length=50, unique=True, verbose_name="idempotency key"
                    ),
                ),
                ("preface", models.TextField(blank=True, verbose_name="preface")),
                ("text", models.TextField(blank=True, verbose_name="text")),
                ("card", models.JSONField(null=True)),
                ("is_bare", models.BooleanField(default=False)),
                ("redrawn_card", models.JSONField(null=True)),
                ("buttons", models.JSONField(default=list)),
                ("redraw_at", models.DateTimeField(db_index=True, null=True)),
                ("group", models.CharField(blank=True, max_length=100)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="created")),
                ("due_at", models.DateTimeField(db_index=True, null=True, verbose_name="next try")),
                ("failures", models.PositiveIntegerField(default=0, verbose_name="failures")),
                ("error", models.TextField(blank=True, verbose_name="last error")),
                ("in_doubt_since", models.DateTimeField(null=True, verbose_name="in doubt since")),
                ("left_at", models.DateTimeField(null=True, verbose_name="left")),
                (
                    "channel",
                    models.CharField(
                        blank=True,
                        choices=[("feishu", "Feishu"), ("telegram", "Telegram")],
                        max_length=20,
                        verbose_name="channel",
                    ),
                ),
                ("refused_by", models.JSONField(default=list)),
                (
                    "channel_message_id",
                    models.CharField(blank=True, db_index=True, max_length=100, verbose_name="id in that channel"),
                ),
                ("acknowledged_at", models.DateTimeField(null=True, verbose_name="acknowledged")),
                ("was_useful", models.BooleanField(null=True, verbose_name="found useful")),
                (
                    "in_reply_to",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replies",
                        related_query_name="reply",
                        to="facts.fact",
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="messages",
                        to="people.person",
                        verbose_name="to",
                    ),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="relays",
                        to="people.person",
                        verbose_name="from",
                    ),
                ),
            ],
            options={
                "verbose_name": "message",
                "verbose_name_plural": "messages",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "meaning",
                    models.CharField(
                        choices=[
                            ("done", "Done"),
                            ("later", "A new date"),
                            ("blocked", "Blocked"),
                            ("not_mine", "Not mine"),
                            ("not_a_promise", "That was not a promise"),
                            ("take", "Taken on"),
                            ("dismiss", "Stop following"),
                            ("hand_to", "Handed to a colleague"),
                            ("approve", "Approved"),
                            ("reject", "Refused"),
                            ("unclear", "A reply with no clear answer"),
                        ],
                        max_length=15,
                        verbose_name="answer",
                    ),
                ),
                ("until", models.DateTimeField(null=True, verbose_name="until")),
                ("phrase", models.TextField(blank=True, verbose_name="the date as they said it")),
                ("is_delicate", models.BooleanField(default=False)),
                ("given_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="given")),
                ("recorded_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_retracted", models.BooleanField(default=False, verbose_name="was misunderstood")),
                (
                    "colleague",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.person",
                        verbose_name="colleague",
                    ),
                ),
                (
                    "concern",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="concerns.concern"
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="answers", to="facts.fact"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="people.person",
                        verbose_name="person",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="concerns.intent",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="concerns.turn"
                    ),
                ),
            ],
            options={
                "verbose_name": "answer",
                "verbose_name_plural": "answers",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="outreach.message",
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("data", models.BinaryField()),
                ("is_image", models.BooleanField(default=False)),
                ("file_key", models.CharField(blank=True, max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Section",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField(verbose_name="title")),
                ("details", models.TextField(blank=True, verbose_name="details")),
                ("wording", models.TextField(blank=True, verbose_name="wording")),
                ("notice", models.TextField(blank=True, verbose_name="who else will hear")),
                (
                    "author",
                    models.CharField(
                        blank=True,
                        choices=[("model", "Written by the model"), ("plain", "Plain statement")],
                        max_length=10,
                        verbose_name="author",
                    ),
                ),
                (
                    "intent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="sections", to="concerns.intent"
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sections", to="outreach.message"
                    ),
                ),
            ],
            options={
                "verbose_name": "matter on the card",
                "verbose_name_plural": "matters on the card",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="TeamHold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("until", models.DateTimeField(verbose_name="until")),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="why")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name="set"),
                ),
                ("lifted_at", models.DateTimeField(editable=False, null=True, verbose_name="lifted")),
                (
                    "manager",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="holds",
                        to="people.person",
                        verbose_name="manager",
                    ),
                ),
            ],
            options={
                "verbose_name": "team hold",
                "verbose_name_plural": "team holds",
                "ordering": ["-pk"],
            },
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["recipient", "left_at"], name="outreach_me_recipie_093f93_idx"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["recipient", "status"], name="outreach_me_recipie_0d34b7_idx"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["status", "lane", "due_at"], name="outreach_me_status_11bc06_idx"),
        ),
    ]
