from celery import Celery
from django.apps import apps

# Celery's Django fix-up would put the current folder on the import path. qinghai.worker does its useful half.
app = Celery("qinghai", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(lambda: [each.name for each in apps.get_app_configs()])
# Lower layers nudge tasks by name from any thread, and a new thread sees only the default app.
app.set_default()
