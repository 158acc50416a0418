"""Counting calls, and keeping polls within their monthly budget so that messages always have quota left."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from connectors.errors import TryLater
from connectors.models import FeishuUsage

_tally: ContextVar[list[int] | None] = ContextVar("tally", default=None)


def count_call(is_polling: bool) -> None:
    if is_polling and calls_this_month(is_polling) >= settings.FEISHU_MONTHLY_POLLS:
        raise TryLater(f"This month's {settings.FEISHU_MONTHLY_POLLS} polling calls are spent (FEISHU_MONTHLY_POLLS)")
    if (tally := _tally.get()) is not None and not is_polling:
        tally.append(1)
    else:
        _add(1, is_polling)


@contextmanager
def counted_together() -> Iterator[None]:
    """Calls made meanwhile are counted in one write at the end, so the threads that make them need no database."""
    tally: list[int] = []
    token = _tally.set(tally)
    try:
        yield
    finally:
        _tally.reset(token)
        _add(len(tally), is_polling=False)


def _add(calls: int, is_polling: bool) -> None:
    month = _this_month()
    while not FeishuUsage.objects.filter(month=month, is_polling=is_polling).update(calls=F("calls") + calls):
        FeishuUsage.objects.get_or_create(month=month, is_polling=is_polling)


def calls_this_month(is_polling: bool) -> int:
    usage = FeishuUsage.objects.filter(month=_this_month(), is_polling=is_polling).first()
    return usage.calls if usage else 0


def _this_month() -> date:
    return timezone.localdate().replace(day=1)
