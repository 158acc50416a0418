import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="FeishuPace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sent_at", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="ModelCall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("purpose", models.CharField(max_length=100, verbose_name="purpose")),
                ("model", models.CharField(max_length=200, verbose_name="model")),
                ("tokens_in", models.PositiveIntegerField(default=0, verbose_name="tokens in")),
                ("tokens_out", models.PositiveIntegerField(default=0, verbose_name="tokens out")),
                ("estimated", models.BooleanField(default=False, verbose_name="tokens are estimated")),
                ("duration", models.DurationField(verbose_name="duration")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("ok", "answered"),
                            ("refused", "answer refused"),
                            ("moderated", "stopped by the provider's moderation"),
                            ("down", "model unavailable"),
                        ],
                        max_length=20,
                        verbose_name="outcome",
                    ),
                ),
                (
                    "called_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="called at"),
                ),
            ],
            options={
                "verbose_name": "model call",
                "verbose_name_plural": "model calls",
            },
        ),
        migrations.CreateModel(
            name="FeishuUsage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.DateField()),
                ("is_polling", models.BooleanField()),
                ("calls", models.PositiveIntegerField(default=0)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("month", "is_polling"), name="one_count_a_month")],
            },
        ),
    ]
