from typing import Any

from django.db import migrations, models

from skills import sealing


def seal(apps: Any, schema_editor: Any) -> None:
    for source in apps.get_model("skills", "DataSource").objects.all():
        source.sealed_password = sealing.seal(source.sealed_password)
        source.save()


class Migration(migrations.Migration):
    dependencies = [("skills", "0006_schedules_for_groups")]

    operations = [
        migrations.AlterField(
            "datasource", "password", models.TextField(blank=True, db_column="password", editable=False)
        ),
        migrations.RenameField("datasource", "password", "sealed_password"),
        migrations.RunPython(seal),
    ]
