from typing import Any

from django.db import migrations


def drop_entries(apps: Any, schema_editor: Any) -> None:
    """Each schedule had an entry in django-celery-beat beside its own due time, which is enough."""
    entries = apps.get_model("django_celery_beat", "PeriodicTask").objects.filter(task="skills.run_schedule")
    crontabs = list(entries.values_list("crontab", flat=True))
    entries.delete()
    apps.get_model("django_celery_beat", "CrontabSchedule").objects.filter(pk__in=crontabs, periodictask=None).delete()


class Migration(migrations.Migration):
    dependencies = [("skills", "0001_initial"), ("django_celery_beat", "0019_alter_periodictasks_options")]

    operations = [migrations.RunPython(drop_entries, migrations.RunPython.noop)]
