"""Counting the calls that Feishu meters, and keeping polls within a budget so that messages always have quota left."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_noop as _

from connectors import clock
from connectors.errors import TryLater
from connectors.feishu import credentials
from connectors.models import FeishuUsage

log = logging.getLogger(__name__)

# The products that Feishu's notice on its quota lists as free: sign-in, events, contacts and AI.
UNMETERED = ("/auth/", "/authen/", "/event/", "/contact/", "/speech_to_text/")
# What a tenant on the free plan has for all its apps, unless an offer raises it.
FREE_PLAN = 10_000
ENOUGH_TO_FORECAST = timedelta(days=1)


@dataclass
class Meter:
    calls: int = 0


_tally: ContextVar[list[int] | None] = ContextVar("tally", default=None)
_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


def is_metered(path: str) -> bool:
    return not path.startswith(UNMETERED)


def check_budget() -> None:
    if calls_this_month(is_polling=True) >= settings.FEISHU_MONTHLY_POLLS:
        raise TryLater(
            _("This month's %(n)s polling calls are spent (FEISHU_MONTHLY_POLLS)")
            % {"n": settings.FEISHU_MONTHLY_POLLS}
        )


def record_call(is_counted: bool, is_polling: bool) -> None:
    if is_counted and (meter := _meter.get()):
        meter.calls += 1
    if (tally := _tally.get()) is not None and not is_polling:
        tally.append(is_counted)
    else:
        _store(is_counted, is_polling)


@contextmanager
def metering() -> Iterator[Meter]:
    """What the calls made meanwhile have cost."""
    meter = Meter()
    token = _meter.set(meter)
    try:
        yield meter
    finally:
        _meter.reset(token)


@contextmanager
def counted_together() -> Iterator[None]:
    """Calls made meanwhile are counted in one write at the end, so the threads that make them need no database."""
    tally: list[int] = []
    token = _tally.set(tally)
    try:
        yield
    finally:
        _tally.reset(token)
        _store(sum(tally), is_polling=False)


def _store(calls: int, is_polling: bool) -> None:
    row = {"month": this_month()[0].date(), "is_polling": is_polling}
    try:
        while calls and not FeishuUsage.objects.filter(**row).update(calls=F("calls") + int(calls)):
            FeishuUsage.objects.get_or_create(**row, defaults={"since": timezone.now()})
        clock.store_reading()
        credentials.store()
    except DatabaseError:
        # The call has been made, and its answer matters more than its count.
        log.exception("A call to Feishu could not be counted")


def calls_this_month(is_polling: bool) -> int:
    usage = _usage(is_polling)
    return usage.calls if usage else 0


def forecast(is_polling: bool) -> int | None:
    """The month's calls, if they go on as they have. None while there is too little to go by."""
    if not (usage := _usage(is_polling)):
        return 0
    start, end = this_month()
    since = usage.since or start
    counted_for = timezone.now() - since
    return round(usage.calls * ((end - since) / counted_for)) if counted_for >= ENOUGH_TO_FORECAST else None


def this_month() -> tuple[datetime, datetime]:
    """From its first moment to that of the next."""
    start = timezone.localtime().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return start, (start + timedelta(days=31)).replace(day=1)


def _usage(is_polling: bool) -> FeishuUsage | None:
    return FeishuUsage.objects.filter(month=this_month()[0].date(), is_polling=is_polling).first()
