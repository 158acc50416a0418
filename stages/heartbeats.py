"""Signs of life from the parts of Qinghai that run by themselves."""

from datetime import timedelta

from django.utils import timezone

from stages.models import Heartbeat

# The sweep beats every few seconds, and on SQLite each write holds up all the others.
REST = timedelta(seconds=20)


def beat(name: str, is_up: bool = True, detail: str = "") -> None:
    now = timezone.now()
    news = {"is_up": is_up, "detail": detail, "seen_at": now}
    last, is_first = Heartbeat.objects.get_or_create(name=name, defaults={**news, "changed_at": now})
    if is_first or ((last.is_up, last.detail) == (is_up, detail) and abs(now - last.seen_at) < REST):
        return
    Heartbeat.objects.filter(name=name).update(**news, changed_at=last.changed_at if last.is_up == is_up else now)
