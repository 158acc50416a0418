from celery import Celery

# Celery's Django fix-up would put the current folder on the import path. qinghai.parts does its useful half.
app = Celery("qinghai", include=["qinghai.tasks"], fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Lower layers nudge tasks by name from any thread, and a new thread sees only the default app.
app.set_default()
