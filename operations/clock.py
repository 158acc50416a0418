"""A server's clock that is wrong, or has just been put right."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django_celery_beat.models import PeriodicTask

from connectors import clock
from facts.models import Source
from people.models import Change
from stages.models import Heartbeat, Lease
from stages.registry import stages

log = logging.getLogger(__name__)

# Less than this only delays work by as much.
SETBACK = timedelta(seconds=30)
# Claims and retries end within this. What is due later is a time that somebody chose, and stays as it is.
UNDER_WAY = timedelta(minutes=5)


def skew_warning() -> str:
    ahead = clock.skew()
    if abs(ahead) < clock.WORTH_A_WARNING:
        return ""
    if ahead > timedelta():
        words = _("This server's clock is %(minutes)s min ahead of Feishu's, so it misreads working hours and dates.")
    else:
        words = _("This server's clock is %(minutes)s min behind Feishu's, so it misreads working hours and dates.")
    return words % {"minutes": round(abs(ahead) / timedelta(minutes=1))}


@transaction.atomic
def recover_from_setback() -> None:
    """After the clock is set back, all that was about to happen lies in the future. This moves it back too."""
    now = timezone.now()
    ticks = PeriodicTask.objects.aggregate(at=Max("last_run_at"))["at"]
    was = max(filter(None, [now, ticks, *Heartbeat.objects.filter(name="scheduler").values_list("seen_at", flat=True)]))
    if (setback := was - now) < SETBACK:
        return
    log.warning("The clock has been set back by %s", setback)
    PeriodicTask.objects.filter(last_run_at__gt=now).update(last_run_at=F("last_run_at") - setback)
    Heartbeat.objects.filter(seen_at__gt=now).update(seen_at=F("seen_at") - setback)
    Lease.objects.filter(until__gt=now + SETBACK).update(until=F("until") - setback)
    for stage in {each.column: each for each in stages().values()}.values():
        under_way = {f"{stage.due}__gt": now, f"{stage.due}__lte": was + UNDER_WAY}
        stage.rows().model.objects.filter(**under_way).update(**{stage.due: F(stage.due) - setback})
    Source.objects.filter(due_at__gt=now).update(due_at=now, poll_wanted_at=None)
    Change.objects.create()
