"""How often one address may call the API and the webhooks. A refusal touches neither the body nor the database."""

import math
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

View = Callable[[HttpRequest], HttpResponseBase]

# By the first part of the path, the setting that gives the requests a minute.
LIMITS = {"api": "QINGHAI_API_RATE", "metrics": "QINGHAI_API_RATE", "webhooks": "QINGHAI_WEBHOOK_RATE"}


def limit_rates(get_response: View) -> View:
    # In memory, so that events are taken while Redis is down.
    limiter = FixedWindowRateLimiter(MemoryStorage())

    def middleware(request: HttpRequest) -> HttpResponseBase:
        setting = LIMITS.get(request.path_info[1:].partition("/")[0], "")
        if limit := getattr(settings, setting) if setting else 0:
            rate, caller = RateLimitItemPerMinute(limit), (setting, request.META.get("REMOTE_ADDR", ""))
            if not limiter.hit(rate, *caller):
                wait = max(math.ceil(limiter.get_window_stats(rate, *caller).reset_time - time.time()), 1)
                detail = f"Too many requests: the limit is {limit} a minute from one address ({setting})."
                return JsonResponse({"detail": detail}, status=429, headers={"Retry-After": str(wait)})
        return get_response(request)

    return middleware
