"""Keeping every worker together within Feishu's rates for sending: 50 a second and 1,000 a minute."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from connectors.models import FeishuPace

# Longer than Feishu's own, because it counts a call on arrival and we count it before it sets out.
SECOND, MINUTE = timedelta(seconds=1.25), timedelta(seconds=61)


@dataclass(frozen=True)
class Allowance:
    """A message may go while fewer than this many have gone, whatever allowance those had."""

    a_second: int
    a_minute: int

    def take(self, wanted: int = 1) -> int:
        """Count as many of that many messages as there is room for. Call this last in a short transaction."""
        pace, _ = FeishuPace.objects.select_for_update().get_or_create(pk=1)
        recent, now = _recent(pace.sent_at), timezone.now().timestamp()
        this_second = sum(at > now - SECOND.total_seconds() for at in recent)
        room = max(0, min(wanted, self.a_second - this_second, self.a_minute - len(recent)))
        if room:
            pace.sent_at = [*recent, *[now] * room]
            pace.save(update_fields=["sent_at"])
        return room

    def opens_at(self) -> datetime | None:
        """When there will be room again; None if there is now."""
        pace = FeishuPace.objects.first()
        return self._opens_at(_recent(pace.sent_at)) if pace else None

    def _opens_at(self, recent: list[float]) -> datetime | None:
        limits = ((self.a_second, SECOND), (self.a_minute, MINUTE))
        ends = [datetime.fromtimestamp(recent[-most], UTC) + span for most, span in limits if len(recent) >= most]
        return max((end for end in ends if end > timezone.now()), default=None)


def _recent(sent_at: list[float]) -> list[float]:
    """Times far ahead are dropped too, or a clock that was put back would stop all sending."""
    now, span = timezone.now().timestamp(), MINUTE.total_seconds()
    return sorted(at for at in sent_at if abs(now - at) < span)
