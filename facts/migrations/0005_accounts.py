from typing import Any

from django.db import migrations, models


def blank_unknown_ids(apps: Any, schema_editor: Any) -> None:
    accounts = apps.get_model("facts", "Account").objects.using(schema_editor.connection.alias)
    accounts.filter(external_id=None).update(external_id="")


class Migration(migrations.Migration):
    """GitLab's users become accounts where they are, so their keys, which other rows hold, stay the same."""

    dependencies = [("facts", "0004_earlier_history")]

    operations = [
        migrations.AlterModelTable("gitlabuser", "facts_gitlabuser"),
        # In the state alone, or the content type would be renamed too, and permissions and the admin's log with it.
        migrations.SeparateDatabaseAndState(state_operations=[migrations.RenameModel("GitLabUser", "Account")]),
        migrations.RenameField("account", "gitlab_id", "external_id"),
        migrations.AlterField("account", "external_id", models.CharField(max_length=100, null=True)),
        migrations.RunPython(blank_unknown_ids),
    ]
