"""The tables exist already, under the names that they keep."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("console", "0004_finding_moves"), ("people", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Finding",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("silent_part", "Down or silent"),
                                    ("late_stage", "Stages whose work is over 15 minutes late"),
                                    ("failing_row", "Work that fails every time (see the log)"),
                                    ("no_next_step", "Open concerns with no next step"),
                                    ("unread_fact", "Facts that could not be handled"),
                                    ("unwritten", "Messages keep waiting for the model"),
                                    ("unsent", "Messages keep waiting for their channel"),
                                    ("unknown_send", "Messages not known to have arrived"),
                                    ("failing_source", "Sources that cannot be read"),
                                    ("endless_run", "Skill runs that have not ended after two hours"),
                                ],
                                max_length=20,
                            ),
                        ),
                        ("subject", models.CharField(max_length=200)),
                        ("since", models.DateTimeField()),
                        ("seen_at", models.DateTimeField()),
                        ("told", models.ManyToManyField(related_name="findings", to="people.person")),
                    ],
                    options={
                        "db_table": "console_finding",
                        "ordering": ["pk"],
                        "constraints": [models.UniqueConstraint(fields=("kind", "subject"), name="found_once")],
                    },
                ),
            ]
        )
    ]
