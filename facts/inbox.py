"""Facts that wait to be acted on."""

import logging
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from celery import current_app
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from facts.models import Fact, InboxEntry

log = logging.getLogger(__name__)

MAX_FAILURES = 5
BETWEEN_NUDGES_SECONDS = 0.1

_messenger = ThreadPoolExecutor(1, "nudge")
_nudge_is_waiting = threading.Lock()


def put(fact: Fact) -> None:
    InboxEntry.objects.create(fact=fact, due_at=timezone.now())
    nudge()


def nudge() -> None:
    """Ask the workers to look now. If the broker loses this, the periodic sweep finds the same rows."""
    transaction.on_commit(_queue_nudge, robust=True)


def _queue_nudge() -> None:
    """No request waits for the broker, and one nudge that has yet to leave does for any number of facts."""
    if _nudge_is_waiting.acquire(blocking=False):
        _messenger.submit(_send_nudge)


def _send_nudge() -> None:
    _nudge_is_waiting.release()
    try:
        current_app.send_task("qinghai.sweep")
    except Exception:
        log.exception("The workers could not be nudged")
    time.sleep(BETWEEN_NUDGES_SECONDS)


def take(fact: Fact) -> bool:
    """Call this in the transaction that acts on the fact. It is true for one caller only."""
    deleted, _ = InboxEntry.objects.filter(fact=fact).delete()
    return bool(deleted)


def record_failure(fact: Fact, error: Exception, is_final: bool = False) -> None:
    entry = InboxEntry.objects.filter(fact=fact)
    entry.update(failures=F("failures") + 1, error=repr(error))
    entry.filter(failures__gte=0 if is_final else MAX_FAILURES).update(due_at=None)


def try_again(entries: QuerySet[InboxEntry]) -> None:
    entries.update(failures=0, due_at=timezone.now())
    nudge()


def unread_answers(person_ids: Iterable[str]) -> QuerySet[InboxEntry]:
    return InboxEntry.objects.filter(
        fact__person__in=person_ids, fact__fact_type__in=[Fact.Type.MESSAGE, Fact.Type.PRESS], due_at__isnull=False
    )
