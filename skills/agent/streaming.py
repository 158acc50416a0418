"""Showing a long answer while the model writes it (QINGHAI_STREAM_ANSWERS)."""

from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction

from outreach import chat, streams
from outreach.snapshot import lock_recipient
from skills.models import Request
from skills.requests import place_of

# A shorter answer arrives whole. Each further stretch costs a call of Feishu's quota.
STRETCH = 120


def for_request(request: Request) -> Callable[[str], None] | None:
    is_watched = not request.is_scheduled and chat.takes_markdown(request.fact)
    return _Stream(request) if settings.QINGHAI_STREAM_ANSWERS and is_watched else None


@dataclass
class _Stream:
    request: Request
    shown: int = 0
    is_over: bool = False

    def __call__(self, words: str) -> None:
        # It grows shorter when the model has been asked to answer again.
        if self.is_over or abs(len(words) - self.shown) < STRETCH or len(words) > chat.LONGEST_TEXT:
            return
        self.shown, request = len(words), self.request
        stream_id = "" if request.stream else streams.prepare(request.fact, words)
        self.is_over = not (stream_id or request.stream)
        with transaction.atomic():
            lock_recipient(request.person_id)
            still_wanted = Request.objects.filter(pk=request.pk, step=request.step)
            if self.is_over or not still_wanted.exists():
                self.is_over = True
            elif request.stream:
                streams.grow(request.stream, words)
            else:
                request.stream = streams.begin(request.fact, stream_id, words, place_of(request))
                # Its step stays as it is, because the step under way is still wanted.
                still_wanted.update(stream=request.stream, progress_at=None)
