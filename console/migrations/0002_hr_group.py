from django.apps.registry import Apps
from django.db import migrations


def create_hr_group(apps: Apps, schema_editor: object) -> None:
    # Django makes permissions only after the last migration, and keeps one that is already there.
    concern, _ = apps.get_model("contenttypes", "ContentType").objects.get_or_create(
        app_label="concerns", model="concern"
    )
    may_view, _ = apps.get_model("auth", "Permission").objects.get_or_create(
        content_type=concern, codename="view_concern", defaults={"name": "Can view concern"}
    )
    group, _ = apps.get_model("auth", "Group").objects.get_or_create(name="HR")
    group.permissions.add(may_view)


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("console", "0001_initial"),
    ]

    operations = [migrations.RunPython(create_hr_group, migrations.RunPython.noop)]
