"""Bringing sent cards up to date, in place."""

import json
import logging
from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta
from hashlib import sha256

from django.utils import timezone

from concerns.intents import REDRAW_DELAY
from concerns.models import Intent
from connectors.errors import BadContent, CardGone, ServiceError, Unreachable
from outreach import channels, chat
from outreach.channels.base import Channel
from outreach.channels.face import Face
from outreach.delivery.faces import full_face
from outreach.models import Message
from outreach.snapshot import Snapshot, load

log = logging.getLogger(__name__)

AGAIN = timedelta(minutes=1)


def digest(channel: Channel, face: Face) -> str:
    """Enough to tell whether a card would look any different."""
    return sha256(json.dumps(channel.render(face)).encode()).hexdigest()[:32]


def redraw_cards_of(intents: Collection[Intent]) -> None:
    """Each card that shows any of them is updated once."""
    showing = Message.objects.filter(sections__intent__in=intents, status=Message.Status.SENT)
    snapshot = load(messages=list(showing.exclude(channel_message_id="").distinct()))
    left_over = [each for each in snapshot.messages if not _update(snapshot, each)]
    again = {section.intent_id for message in left_over for section in snapshot.sections_of(message)}
    # If an intent changed again meanwhile, its newer time stands.
    as_claimed = Intent.objects.filter(pk__in=[each.pk for each in intents], redraw_at=next(iter(intents)).redraw_at)
    if again:
        as_claimed.filter(pk__in=again).update(redraw_at=timezone.now() + AGAIN)
    as_claimed.update(redraw_at=None)


def redraw_message(message: Message) -> None:
    snapshot = load(messages=[message])
    again_at = None if _update(snapshot, snapshot.messages[0]) else timezone.now() + AGAIN
    Message.objects.filter(pk=message.pk, redraw_at=message.redraw_at).update(redraw_at=again_at)


def redraw_one_more(pressed: Message, intent_ids: Collection[int]) -> None:
    """A press may spend one update, on the card that would mislead most: the newest that asks someone else.

    The others are checked when they are pressed, and are brought up to date then.
    """
    showing = Message.objects.filter(sections__intent__in=intent_ids, status=Message.Status.SENT).exclude(pk=pressed.pk)
    cards = showing.values_list("pk", "recipient", "sections__intent__kind")
    if ranked := [(to != pressed.recipient_id, kind in Intent.QUESTIONS, pk) for pk, to, kind in cards]:
        Message.objects.filter(pk=max(ranked)[-1]).update(redraw_at=timezone.now() + REDRAW_DELAY)


def note_acknowledged(channel: Channel, face: Face, carried_it: bool) -> None:
    """If the answer to a press carried the card's new face, no update is needed. If not, it is needed at once."""
    pressed = Message.objects.filter(pk=face.message.pk)
    if carried_it:
        pressed.update(shown=digest(channel, replace(face, typed=(None, ""))))
    else:
        pressed.update(redraw_at=timezone.now())


def _update(snapshot: Snapshot, message: Message) -> bool:
    """False if it is worth another try."""
    channel, face = channels.named(message.channel), full_face(snapshot, message)
    binding = next(
        (each for each in snapshot.company.channels_of(message.recipient) if each.channel == channel.name), None
    )
    if binding is None or (shown := digest(channel, face)) == message.shown:
        return True
    try:
        channel.update(binding.channel_id, face)
    except (CardGone, BadContent, Unreachable) as error:
        # Its buttons are checked when pressed, so an old face misleads but cannot do harm.
        log.warning("The card of message %s cannot be updated: %s", message.pk, error)
        if message.stream_id and not message.is_growing:
            chat.say_again(message)
    except ServiceError:
        return False
    else:
        Message.objects.filter(pk=message.pk).update(shown=shown)
    return True
