"""A backup knows nothing of what happened after it. What it was about to do may have been done."""

from datetime import datetime

from django.utils import timezone

from outreach import channels
from outreach.models import Message
from people.directory import channels_of
from people.models import Policy
from skills.models import Choice, Request, Run
from skills.models.schedules import Schedule
from skills.schedules import keeping


def hold_back(taken_at: datetime) -> None:
    policy = Policy.current()
    policy.mode = Policy.Mode.PAUSED
    policy.save()
    # The outbox settles a doubt by the message's key or by reading the chat back, or else leaves it to an admin.
    for message in Message.objects.filter(status=Message.Status.READY, in_doubt_since=None):
        if binding := channels.binding_for(message, channels_of(message.recipient)):
            doubt = {"channel": binding.channel, "in_doubt_since": taken_at, "due_at": timezone.now()}
            Message.objects.filter(pk=message.pk).update(**doubt)
    # Even a call that waited for its confirmation may have had it, and restarted a machine.
    unfinished = Run.objects.filter(status__in=Run.UNFINISHED)
    unfinished.update(status=Run.Status.UNKNOWN, due_at=None, ended_at=timezone.now())
    Choice.objects.all().delete()
    under_way = Request.objects.exclude(status=Request.Status.ENDED)
    under_way.update(status=Request.Status.ENDED, due_at=None, progress_at=None)
    # Or its owner would be told that it was missed.
    for schedule in Schedule.objects.filter(only_on__isnull=False, due_at__lte=timezone.now()):
        keeping.end(schedule, Schedule.Ending.OVER)
