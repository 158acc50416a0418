from celery import Celery

app = Celery("qinghai", include=["qinghai.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Lower layers nudge tasks by name from any thread, and a new thread sees only the default app.
app.set_default()
