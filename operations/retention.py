"""Removing text that is older than the settings allow. Whatever is still in use stays, however old."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from operations.scrubbers import scrubbers
from people.privacy import Expiry

# On SQLite a transaction holds up every other writer, so each is kept short.
BATCH = 300
LONGEST_DAYS = 100 * 365


def remove_expired() -> dict[str, int]:
    """Returns how many rows of each kind lost their text."""
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    return {
        expiry.name: _expire(expiry, days)
        for scrubber in scrubbers().values()
        for expiry in scrubber.expiries
        if (days := getattr(settings, expiry.days_setting))
    }


def _expire(expiry: Expiry, days: int) -> int:
    rows = expiry.rows(timezone.now() - timedelta(days=min(days, LONGEST_DAYS)))
    for model, is_needed in (each for scrubber in scrubbers().values() for each in scrubber.in_use()):
        if model is rows.model:
            rows = rows.exclude(is_needed)
    ids = list(rows.values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            expiry.scrub(rows.model.objects.filter(pk__in=ids[start : start + BATCH]))
    return len(ids)
