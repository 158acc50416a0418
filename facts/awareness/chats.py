"""Hearing the group chats that an admin turned on: as messages arrive, and again from their history."""

import logging
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.clock import on_our_clock, on_their_clock
from connectors.errors import ServiceError
from connectors.feishu.events import IncomingMessage, MalformedEvent, listed_message
from connectors.feishu.reading import read_all
from facts.awareness import commitments, errands, risks, tiers
from facts.items import record_activity
from facts.log import storable_text
from facts.models import Fact, Source
from facts.models.awareness import Errand, Remark
from facts.sources.health import SourceError
from people.directory import resolve_person_by_channel

log = logging.getLogger(__name__)

# A message may take a moment to be listed.
OVERLAP = timedelta(minutes=2)
FURTHEST_BACK = timedelta(days=7)
LACKS_SCOPE = (230027, 99991672)
NOT_IN_CHAT = (230001, 230002)


def hear(message: IncomingMessage) -> None:
    chat = Source.objects.filter(kind=Source.Kind.CHAT, address=message.chat_id).first()
    if chat and chat.is_enabled:
        _hear(chat, message)
    elif chat and chat.cursor:
        # Otherwise switching it on again would fetch what was said while it was off.
        Source.objects.filter(pk=chat.pk).update(cursor={})


def poll(source: Source) -> None:
    """The first poll starts from now: what was said before the chat was turned on stays unread."""
    now = on_their_clock(timezone.now())
    since = int(max(source.cursor.get("since", now.timestamp()), (now - FURTHEST_BACK).timestamp()))
    query = {"container_id_type": "chat", "container_id": source.address, "start_time": str(since)}
    try:
        for item in read_all("/im/v1/messages", 50, query):
            _hear_listed(source, item)
    except ServiceError as error:
        if error.code in LACKS_SCOPE:
            advice = _("Give the app the scopes im:message:readonly and im:message.group_msg.")
        elif error.code in NOT_IN_CHAT:
            advice = _("Check the chat_id, and add the bot to the group.")
        else:
            raise
        raise SourceError(f"{advice} {error}") from error
    Errand.objects.filter(said_at__lt=now - errands.KEPT_FOR).delete()
    source.cursor = {"since": max(since, int((now - OVERLAP).timestamp()))}


def _hear_listed(chat: Source, item: Any) -> None:
    try:
        message = listed_message(item)
    except MalformedEvent as error:
        log.warning("Skipped a message in the history of source %s: %s", chat.pk, error)
        return
    if message and item.get("deleted"):
        with tiers.counting():
            risks.withdraw(on_our_clock(message.sent_at), chat)
            commitments.withdraw(_key(message), on_our_clock(message.sent_at), chat)
            errands.withdraw(chat, message.message_id)
    elif message:
        _hear(chat, message)


def _hear(chat: Source, message: IncomingMessage) -> None:
    person = resolve_person_by_channel("feishu", message.open_id)
    if person is None or person.has_left:
        return
    text = storable_text(message.text or "")
    remark = Remark(key=_key(message), speaker=person, text=text, said_at=on_our_clock(message.sent_at), chat=chat)
    with tiers.counting() as count:
        if Fact.objects.filter(key=remark.key).exists():
            # The request that it answers may only now have been read from the history.
            errands.take_answer(remark, message)
            tiers.reconsider(remark)
            return
        record_activity(person, None, source=chat.label, at=remark.said_at, key=remark.key)
        if errands.take_answer(remark, message):
            count.rules += 1
            return
        errands.note_request(remark, message)
        risks.note_risks(remark, chat)
        tiers.understand(remark, count)


def _key(message: IncomingMessage) -> str:
    return f"chat:{message.message_id}"
