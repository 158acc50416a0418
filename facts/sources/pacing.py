"""Making the budget for polls last the month: a source that costs more than its share of what is left waits longer.

That delays only noticing. Before anyone is written to, the source is polled whatever its pace.
"""

import math
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from connectors.feishu import usage
from facts.models import Source

# Shares of the budget that routine polls leave for checks before a message: through the month, and for its last days.
FOR_CHECKS, MARGIN = 0.3, 0.05
SLOWEST = timedelta(days=1)


def slowed_to_minutes(source: Source, calls: int) -> int:
    """After a poll that cost so many calls. 0 if the source can keep its own pace."""
    # One dear poll, such as the first, says little about the next.
    if not (usual := min(calls, source.last_calls)):
        return 0
    budget, (start, end) = settings.FEISHU_MONTHLY_POLLS, usage.this_month()
    time_left = end - timezone.now()
    spare = budget * (1 - MARGIN - FOR_CHECKS * (time_left / (end - start))) - usage.calls_this_month(is_polling=True)
    share = spare / max(1, Source.objects.filter(is_enabled=True, last_calls__gt=0).count())
    wait = min(time_left * usual / max(share, usual), SLOWEST)
    minutes = math.ceil(wait / timedelta(minutes=1))
    return minutes if minutes > source.poll_minutes else 0
