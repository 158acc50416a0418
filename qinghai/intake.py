"""Feishu's events come in here. Each is stored before this returns, and so before it is acknowledged."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from connectors.feishu.client import bot_open_id
from connectors.feishu.events import CardPress, IncomingMessage, MalformedEvent, parse_event, picked_time
from facts.awareness import chats
from facts.log import write_fact
from facts.models import Fact, InboxEntry
from facts.sources import feishu_events
from facts.sources.events import keep_malformed
from outreach.models import Answer
from outreach.presses import Outcome
from people.directory import remember_chat, resolve_person_by_channel
from people.identity import identify_user
from people.models import Person
from skills.chat.presses import handle_press

# How long the listener has a press to itself before a worker takes it over.
PRESS_LEASE = timedelta(seconds=15)


def receive_feishu_event(envelope: dict[str, Any]) -> dict[str, Any] | None:
    """Returns the answer to a button press. A typed message is read later, by a worker."""
    try:
        event = parse_event(envelope)
        if isinstance(event, CardPress):
            return _press(event)
        if event is None:
            feishu_events.accept(envelope)
        elif event.is_direct:
            _message(event)
        else:
            chats.hear(event)
            _mention(event)
    except MalformedEvent as error:
        # Refusing it would only bring the same event back four more times.
        _keep(envelope, error)
    return None


def _keep(envelope: dict[str, Any], error: MalformedEvent) -> None:
    match envelope:
        case {"event": {"message": dict(message)}} if message.get("chat_type") != "p2p":
            # What is said in a group is not ours to keep. If the group is watched, its next poll reads the message.
            message.pop("content", None)
    match envelope:
        case {"header": dict(header)}:
            header.pop("token", None)
    keep_malformed("feishu", envelope, error)


def _message(message: IncomingMessage) -> None:
    person = identify_user("feishu", message.open_id).person
    content: dict[str, Any] = {"open_id": message.open_id, "chat_id": message.chat_id}
    # Of a stranger we keep only the id, which an admin needs in order to add them.
    if person:
        content |= {"text": message.text, "parent_id": message.parent_id, "mentions": message.mentions}
    if person and message.attachment:
        content["attachment"] = message.attachment | {"message_id": message.message_id}
    with transaction.atomic():
        remember_chat("feishu", message.open_id, message.chat_id)
        _store(message, person, content)


def _mention(message: IncomingMessage) -> None:
    """Of a group's messages we keep only a colleague's words to the bot."""
    person = resolve_person_by_channel("feishu", message.open_id) if message.mentions else None
    if person is None or person.has_left:
        return
    others = {name: open_id for name, open_id in message.mentions.items() if open_id != bot_open_id()}
    if bot_names := message.mentions.keys() - others.keys():
        text = (message.text or "").replace(f"@{bot_names.pop()}", "", 1).strip()
        content = {"group": message.chat_id, "text": text, "parent_id": message.parent_id, "mentions": others}
        _store(message, person, content)


def _store(message: IncomingMessage, person: Person | None, content: dict[str, Any]) -> None:
    key = f"feishu:{message.message_id}"
    write_fact(Fact.Type.MESSAGE, source="feishu", key=key, person=person, occurred_at=message.sent_at, content=content)


def _press(press: CardPress) -> dict[str, Any]:
    picks_a_time = press.value.get("do") == Answer.Meaning.LATER
    content = {
        "message_id": press.message_id,
        "value": press.value,
        "until": picked_time(press) if picks_a_time else None,
        "colleague": "" if picks_a_time else press.option,
    }
    person = resolve_person_by_channel("feishu", press.open_id)
    if person:
        _learn_chat(person, press)
    outcome = take_press("feishu", press.event_id, person, content, press.pressed_at)
    response: dict[str, Any] = {
        "toast": {"type": "warning" if outcome.is_refusal else "success", "content": outcome.toast}
    }
    if outcome.card:
        response["card"] = {"type": "raw", "data": outcome.card}
    return response


def _learn_chat(person: Person, press: CardPress) -> None:
    """If Feishu's answer to their first card was lost, only this tells which chat to read back (W3)."""
    is_unknown = person.channel_bindings.filter(channel_id=press.open_id, chat_id="").exists()
    if is_unknown and person.messages.filter(key=str(press.value.get("card")), group="").exists():
        remember_chat("feishu", press.open_id, press.chat_id)


def take_press(
    channel: str, event_id: str, person: Person | None, content: dict[str, Any], at: datetime | None = None
) -> Outcome:
    with transaction.atomic():
        key = f"{channel}:{event_id}"
        fact = write_fact(Fact.Type.PRESS, source=channel, key=key, person=person, occurred_at=at, content=content)
        # Feishu never sends a press twice. If we die on the next line, a worker takes it from the inbox.
        InboxEntry.objects.filter(fact=fact).update(due_at=fact.recorded_at + PRESS_LEASE)
    return handle_press(fact)
