"""What people type and press comes in here. Each is stored before this returns, and so before it is acknowledged."""

import time
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.db import transaction

from connectors.clock import on_our_clock
from connectors.feishu.events import IncomingMessage, MalformedEvent, parse_event
from facts.awareness import chats
from facts.log import write_fact
from facts.models import Fact, InboxEntry
from facts.sources import feishu_events
from facts.sources.events import keep_malformed
from outreach import channels
from outreach.channels.base import Channel, Pressed, Said
from outreach.delivery.redrawing import note_acknowledged
from people.directory import remember_chat, resolve_person_by_channel
from people.identity import identify_user
from people.models import Person
from skills.chat.presses import handle_press
from stages.nudges import nudge

# How long the listener has a press to itself before a worker takes it over.
PRESS_LEASE = timedelta(seconds=15)
# Feishu waits three seconds for the answer to a press. After this many, ours may not arrive.
IN_TIME = 2


def receive(channel: Channel, payload: dict[str, Any]) -> dict[str, Any] | None:
    """Returns the channel's answer to a button press. A typed message is read later, by a worker."""
    event = channel.parse(payload)
    if isinstance(event, Pressed):
        return _press(channel, event)
    if event:
        keep(channel, event)
    return None


def receive_feishu_event(envelope: dict[str, Any]) -> dict[str, Any] | None:
    """Feishu is also a source: of events about work, and of what is said in watched groups."""
    try:
        event = parse_event(envelope)
        if event is None:
            feishu_events.accept(envelope)
            return None
        if isinstance(event, IncomingMessage) and not event.is_direct:
            chats.hear(event)
        return receive(channels.named("feishu"), envelope)
    except MalformedEvent as error:
        # Refusing it would only bring the same event back four more times.
        _keep_malformed(envelope, error)
        return None


def _keep_malformed(envelope: dict[str, Any], error: MalformedEvent) -> None:
    match envelope:
        case {"event": {"message": dict(message)}} if message.get("chat_type") != "p2p":
            # What is said in a group is not ours to keep. If the group is watched, its next poll reads the message.
            message.pop("content", None)
    match envelope:
        case {"header": dict(header)}:
            header.pop("token", None)
    keep_malformed("feishu", envelope, error)


def keep(channel: Channel, said: Said) -> Fact | None:
    said = replace(said, at=on_our_clock(said.at))
    if said.in_group:
        person = resolve_person_by_channel(channel.name, said.account)
        return _store(channel, said, person, said.content) if person and not person.has_left else None
    person = identify_user(channel.name, said.account).person
    # Of a stranger we keep only the id, which an admin needs in order to add them.
    content = {"open_id": said.account, "chat_id": said.chat_id} | (said.content if person else {})
    with transaction.atomic():
        remember_chat(channel.name, said.account, said.chat_id)
        return _store(channel, said, person, content)


def _store(channel: Channel, said: Said, person: Person | None, content: dict[str, Any]) -> Fact:
    source = channel.name
    return write_fact(
        Fact.Type.MESSAGE, source=source, key=said.key, person=person, occurred_at=said.at, content=content
    )


def leave_to_a_worker(channel: Channel, press: Pressed) -> None:
    """For a press that has been acknowledged already."""
    _store_press(channel, press, lease=timedelta())
    nudge()


def _store_press(channel: Channel, press: Pressed, lease: timedelta) -> Fact:
    if person := resolve_person_by_channel(channel.name, press.account):
        _learn_chat(channel, person, press)
    key, at = f"{channel.name}:{press.event_id}", press.at and on_our_clock(press.at)
    with transaction.atomic():
        fact = write_fact(
            Fact.Type.PRESS, source=channel.name, key=key, person=person, occurred_at=at, content=press.content
        )
        InboxEntry.objects.filter(fact=fact).update(due_at=fact.recorded_at + lease)
    return fact


def _press(channel: Channel, press: Pressed) -> dict[str, Any] | None:
    started = time.monotonic()
    # A press is never sent twice. If we die after storing it, a worker takes it from the inbox.
    fact = _store_press(channel, press, PRESS_LEASE)
    outcome = handle_press(fact)
    response = channel.acknowledge(press, outcome.toast, outcome.is_refusal, outcome.face)
    if outcome.face and time.monotonic() - started < IN_TIME:
        note_acknowledged(channel, outcome.face, carried_it=response is not None)
    return response


def _learn_chat(channel: Channel, person: Person, press: Pressed) -> None:
    """If the channel's answer to their first card was lost, only this tells which chat to read back (W3)."""
    is_unknown = person.channel_bindings.filter(channel_id=press.account, chat_id="").exists()
    if is_unknown and person.messages.filter(key=str(press.content["value"].get("card")), group="").exists():
        remember_chat(channel.name, press.account, press.chat_id)
