"""Every wait is timed on this server's clock, so the times that Feishu and Telegram give are translated to it.

How far the two are apart is read from the `Date` of their answers, which costs no call.
"""

import logging
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from django.utils import timezone

from connectors.models import ClockReading

log = logging.getLogger(__name__)

# `Date` has whole seconds, and an event takes a moment to arrive.
NOISE = timedelta(seconds=3)
WORTH_A_WARNING = timedelta(minutes=1)

# By service. Only a change is written.
_stored: dict[str, timedelta] = {}
_unstored: dict[str, timedelta] = {}


def compare(service: str, date: str, asked_at: datetime) -> None:
    """Call it as an answer arrives, from any thread. It needs no database until `store_reading`."""
    try:
        theirs = parsedate_to_datetime(date)
        # It was written between the asking and now, however long the call took.
        ahead = min(max(theirs, asked_at), timezone.now()) - theirs
    except (TypeError, ValueError):
        return
    if service not in _stored or abs(ahead - _stored[service]) > NOISE:
        _unstored[service] = ahead if abs(ahead) > NOISE else timedelta()


def store_reading() -> None:
    for service, ahead in _taken():
        if not ClockReading.objects.update(ahead=ahead):
            ClockReading.objects.get_or_create(pk=1, defaults={"ahead": ahead})
        _stored[service] = ahead
        if abs(ahead) >= WORTH_A_WARNING:
            log.warning("This server's clock is %+d s from that of %s", ahead.total_seconds(), service)


def _taken() -> Iterator[tuple[str, timedelta]]:
    with suppress(KeyError):
        while True:
            yield _unstored.popitem()


def skew() -> timedelta:
    """How far ours was ahead at the last call. Negative if it was behind."""
    store_reading()
    reading = ClockReading.objects.first()
    return reading.ahead if reading else timedelta()


def on_our_clock(theirs: datetime) -> datetime:
    """For something that has happened. One that fits our clock as it is needs no reading, which may be out of date."""
    now = timezone.now()
    return min(now, theirs if abs(now - theirs) <= NOISE else theirs + skew())


def on_their_clock(ours: datetime) -> datetime:
    return ours - skew()
