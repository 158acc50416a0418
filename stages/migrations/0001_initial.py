"""Both tables exist already, under the names that they keep."""

from django.db import migrations, models

ID = {"auto_created": True, "primary_key": True, "serialize": False, "verbose_name": "ID"}


class Migration(migrations.Migration):
    dependencies = [("console", "0003_heartbeat_moves"), ("qinghai", "0002_lease_moves")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Lease",
                    fields=[
                        ("id", models.BigAutoField(**ID)),
                        ("queue", models.CharField(max_length=100)),
                        ("row", models.BigIntegerField()),
                        ("until", models.DateTimeField()),
                    ],
                    options={
                        "db_table": "qinghai_lease",
                        "constraints": [models.UniqueConstraint(fields=("queue", "row"), name="one_lease_on_a_row")],
                    },
                ),
                migrations.CreateModel(
                    name="Heartbeat",
                    fields=[
                        ("id", models.BigAutoField(**ID)),
                        ("name", models.CharField(max_length=50, unique=True)),
                        ("is_up", models.BooleanField()),
                        ("detail", models.TextField(blank=True)),
                        ("seen_at", models.DateTimeField()),
                        ("changed_at", models.DateTimeField()),
                    ],
                    options={"db_table": "console_heartbeat"},
                ),
            ]
        )
    ]
