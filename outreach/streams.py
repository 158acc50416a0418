"""An answer that is shown while it is written. It is a row of the outbox like any other, redrawn as it grows."""

import logging
from collections.abc import Sequence

from django.db.models import F
from django.utils import timezone

from connectors.errors import ServiceError
from facts.log import storable_text
from facts.models import Fact
from outreach import channels, chat
from outreach.models import Message
from stages.nudges import nudge

log = logging.getLogger(__name__)


def prepare(fact: Fact, words: str) -> str:
    """The id of a card that can grow, or nothing if the channel makes none. This calls the channel."""
    try:
        return channels.named(fact.source).open_stream(Message(preface=storable_text(words), is_growing=True))
    except ServiceError as error:
        log.warning("An answer is sent whole, as it cannot be streamed: %s", error)
        return ""


def begin(fact: Fact, stream_id: str, words: str, place: chat.Place) -> Message:
    message = chat.answer(fact, words, place=place)
    as_stream = {"stream_id": stream_id, "is_growing": True, "as_card": True, "is_markdown": True}
    Message.objects.filter(pk=message.pk).update(**as_stream)
    return message


def grow(message: Message, words: str) -> None:
    words = storable_text(words)
    _change(message, preface=words, text=words)


def finish(message: Message, words: str, notes: Sequence[str] = ()) -> bool:
    """False if the channel would not have the card, so that nobody will see these words on it."""
    assert message.in_reply_to
    marked_up, text = chat.shown_of(words, notes)
    if is_shown := _change(message, preface=marked_up, text=text, is_growing=False):
        chat.send_the_rest(message.in_reply_to, words)
    return is_shown


def _change(message: Message, **fields: object) -> bool:
    """Each text has a step of its own, by which the channel tells a late update from the newest."""
    alive = [Message.Status.READY, Message.Status.SENT]
    on_show = Message.objects.filter(pk=message.pk, status__in=alive, as_card=True, is_growing=True)
    nudge()
    return bool(on_show.update(stream_step=F("stream_step") + 1, redraw_at=timezone.now(), **fields))
