"""How often one address may call the API and the webhooks. A refusal touches neither the body nor the database."""

import math
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse

View = Callable[[HttpRequest], HttpResponseBase]

# By the first part of the path, the setting that gives the requests a minute.
LIMITS = {"api": "QINGHAI_API_RATE", "metrics": "QINGHAI_API_RATE", "webhooks": "QINGHAI_WEBHOOK_RATE"}


class Counts:
    """Requests by caller in the present minute. They are dropped as it ends, so a flood leaves nothing behind."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ends_at = 0.0
        self._counts: dict[tuple[str, str], int] = {}

    def seconds_to_wait(self, caller: tuple[str, str], limit: int) -> int:
        now = time.monotonic()
        with self._lock:
            if now >= self._ends_at:
                self._ends_at, self._counts = now + 60, {}
            self._counts[caller] = self._counts.get(caller, 0) + 1
            return math.ceil(self._ends_at - now) if self._counts[caller] > limit else 0


def limit_rates(get_response: View) -> View:
    counts = Counts()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        setting = LIMITS.get(request.path_info[1:].partition("/")[0], "")
        limit = getattr(settings, setting) if setting else 0
        if limit and (wait := counts.seconds_to_wait((setting, request.META.get("REMOTE_ADDR", "")), limit)):
            detail = f"Too many requests: the limit is {limit} a minute from one address ({setting})."
            return JsonResponse({"detail": detail}, status=429, headers={"Retry-After": str(wait)})
        return get_response(request)

    return middleware
