"""Polling one source, and keeping the record of how it went."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db.models import Case, When
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from connectors.feishu.usage import metering
from facts.awareness import chats
from facts.models import Source
from facts.sources import directory, leave
from facts.sources.health import SourceError, record_failure, record_success
from facts.sources.pacing import slowed_to_minutes
from facts.sources.upkeep import SOON
from facts.trackers import sync
from facts.trackers.registry import TRACKERS

log = logging.getLogger(__name__)

RETRY = timedelta(minutes=5)

POLLERS: dict[str, Callable[[Source], None]] = {
    **dict.fromkeys(TRACKERS, lambda source: sync.poll(TRACKERS[source.kind](source))),
    Source.Kind.DIRECTORY: directory.poll,
    Source.Kind.LEAVE: leave.poll,
    Source.Kind.CHAT: chats.poll,
}


def poll(source: Source) -> None:
    """A poller may change `source.cursor`, which is kept only if the whole poll succeeds."""
    stored, interval, started = Source.objects.filter(pk=source.pk), source.interval, timezone.now()
    try:
        with metering() as cost:
            POLLERS[source.kind](source)
    except (SourceError, ServiceError) as error:
        record_failure(source, str(error))
        # A fault that outlasts one quick retry needs a person, and asking often would only spend the budget.
        wait = RETRY if source.working_since else interval
        stored.update(due_at=timezone.now() + max(wait, timedelta(seconds=getattr(error, "retry_after", None) or 0)))
    except Exception as error:
        log.exception("Polling source %s failed", source.pk)
        record_failure(
            source,
            _("Qinghai itself failed while reading it. The log has the details: %(cause)s") % {"cause": repr(error)},
        )
        stored.update(due_at=timezone.now() + interval)
    else:
        record_success(source)
        # What a check before a message costs says nothing about routine polls.
        if not source.wanted_items:
            source.slowed_to_minutes, source.last_calls = slowed_to_minutes(source, cost.calls), cost.calls
        stored.update(cursor=source.cursor, last_calls=source.last_calls, slowed_to_minutes=source.slowed_to_minutes)
        # Meanwhile an admin may have asked for another poll at once, or an event for one soon.
        now = timezone.now()
        due_at = Case(When(poll_wanted_at__gt=started, then=now + SOON), default=now + source.interval)
        stored.filter(due_at=source.due_at).update(due_at=due_at)
