from datetime import datetime, time
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db.models import F, Sum
from django.utils.translation import gettext_noop as _

from connectors.llm.errors import OverBudget
from connectors.models import ModelCall

BUDGET_ZONE = ZoneInfo("Asia/Shanghai")


def tokens_today() -> int:
    midnight = datetime.combine(datetime.now(BUDGET_ZONE), time(), BUDGET_ZONE)
    calls = ModelCall.objects.filter(called_at__gte=midnight)
    return int(calls.aggregate(tokens=Sum(F("tokens_in") + F("tokens_out"), default=0))["tokens"])


def require_budget() -> None:
    budget = settings.QINGHAI_MODEL_DAILY_TOKENS
    if tokens_today() >= budget:
        raise OverBudget(_("Today's budget of %(n)s tokens is spent (QINGHAI_MODEL_DAILY_TOKENS).") % {"n": budget})


def estimate_tokens(text: str) -> int:
    """A token for each Chinese character or three Latin ones, which errs on the high side."""
    return -(-len(text.encode(errors="replace")) // 3)
