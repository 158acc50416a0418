"""The models that may be asked, and what their latest calls say of them."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from connectors.models import ModelCall

PATIENCE = timedelta(minutes=5)


@dataclass(frozen=True)
class Provider:
    model: str
    base_url: str
    api_key: str = field(repr=False)
    extra_body: dict[str, Any]

    def last_call(self) -> ModelCall | None:
        return ModelCall.objects.filter(model=self.model).order_by("-pk").first()

    def rests_until(self) -> datetime | None:
        """The end of a wait that it asked for, of any worker."""
        last = self.last_call()
        return last.retry_at if last and last.retry_at and last.retry_at > timezone.now() else None


def providers() -> list[Provider]:
    """In the order in which they are tried."""
    if not settings.QINGHAI_MODEL:
        return []
    return [_at_home(settings.QINGHAI_MODEL), *([_fallback()] if settings.QINGHAI_FALLBACK_MODEL else [])]


def for_pictures() -> list[Provider]:
    return [_at_home(settings.QINGHAI_VISION_MODEL)] if settings.QINGHAI_VISION_MODEL else providers()[:1]


def worth_waiting_until(asked_at: datetime) -> datetime | None:
    """The end of a wait that the model has asked for, unless that is too long for someone who wrote at `asked_at`."""
    waits = filter(None, (each.rests_until() for each in providers()))
    return min((until for until in waits if until <= asked_at + PATIENCE), default=None)


def failures() -> list[ModelCall]:
    """The latest call of each model, where it got no answer."""
    latest = (each.last_call() for each in providers())
    return [call for call in latest if call and call.outcome == ModelCall.Outcome.DOWN]


def _at_home(model: str) -> Provider:
    return Provider(model, settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY, settings.QINGHAI_MODEL_EXTRA_BODY)


def _fallback() -> Provider:
    """Another server gets neither the first one's key nor its switches."""
    if not settings.QINGHAI_FALLBACK_BASE_URL:
        return _at_home(settings.QINGHAI_FALLBACK_MODEL)
    return Provider(
        settings.QINGHAI_FALLBACK_MODEL, settings.QINGHAI_FALLBACK_BASE_URL, settings.QINGHAI_FALLBACK_API_KEY, {}
    )
