from celery import Celery

TASK_MODULES = [
    "qinghai.tasks",
    "qinghai.audit",
    "qinghai.retention",
    "skills.machines.tasks",
    "skills.schedules.tasks",
]

# Celery's Django fix-up would put the current folder on the import path. qinghai.worker does its useful half.
app = Celery("qinghai", include=TASK_MODULES, fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Lower layers nudge tasks by name from any thread, and a new thread sees only the default app.
app.set_default()
