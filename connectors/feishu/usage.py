"""Counting calls, and keeping polls within their monthly budget so that messages always have quota left."""

from datetime import date

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from connectors.errors import TryLater
from connectors.models import FeishuUsage


def count_call(is_polling: bool) -> None:
    if not is_polling and FeishuUsage.objects.filter(month=_this_month(), is_polling=False).update(
        calls=F("calls") + 1
    ):
        return
    usage, _ = FeishuUsage.objects.get_or_create(month=_this_month(), is_polling=is_polling)
    if is_polling and usage.calls >= settings.FEISHU_MONTHLY_POLLS:
        raise TryLater(f"This month's {settings.FEISHU_MONTHLY_POLLS} polling calls are spent (FEISHU_MONTHLY_POLLS)")
    FeishuUsage.objects.filter(pk=usage.pk).update(calls=F("calls") + 1)


def calls_this_month(is_polling: bool) -> int:
    usage = FeishuUsage.objects.filter(month=_this_month(), is_polling=is_polling).first()
    return usage.calls if usage else 0


def _this_month() -> date:
    return timezone.localdate().replace(day=1)
