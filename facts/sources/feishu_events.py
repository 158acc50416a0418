"""Feishu's events about the directory, approvals and leave, in either envelope."""

import re
from datetime import UTC, datetime
from typing import Any

from connectors.errors import MalformedEvent, ServiceError
from facts.log import storable_text
from facts.models import Fact, Source
from facts.sources import directory, leave
from facts.sources.events import store_event
from facts.sources.health import SourceError, is_enabled
from facts.sources.upkeep import poll_soon
from facts.trackers import approvals
from facts.trackers.base import Unreadable
from people.directory import resolve_person_by_channel
from people.models.layers import Channel

APPROVAL_FIELDS = ("approval_code", "instance_code", "status")
LEAVE_FIELDS = ("instance_code", "open_id", "leave_start_time", "leave_end_time", "leave_unit")

# The kind of source that covers each event, and the only fields of it that are ever stored.
KEPT: dict[str, tuple[Source.Kind, tuple[str, ...]]] = {
    "contact.user.created_v3": (Source.Kind.DIRECTORY, ("open_id",)),
    "contact.user.updated_v3": (Source.Kind.DIRECTORY, ("open_id",)),
    "contact.user.deleted_v3": (Source.Kind.DIRECTORY, ("open_id",)),
    "contact.department.created_v3": (Source.Kind.DIRECTORY, ()),
    "contact.department.updated_v3": (Source.Kind.DIRECTORY, ()),
    "contact.department.deleted_v3": (Source.Kind.DIRECTORY, ()),
    "contact.scope.updated_v3": (Source.Kind.DIRECTORY, ()),
    "approval_instance": (Source.Kind.APPROVAL, APPROVAL_FIELDS),
    "approval_task": (Source.Kind.APPROVAL, (*APPROVAL_FIELDS, "task_id")),
    "leave_approval": (Source.Kind.LEAVE, LEAVE_FIELDS),
    "leave_approvalV2": (Source.Kind.LEAVE, (*LEAVE_FIELDS, "leave_range", "origin_instance_code")),
    "leave_approval_revert": (Source.Kind.LEAVE, ("instance_code",)),
}
IDENTIFIER = re.compile(r"[\w-]{1,80}", re.ASCII)


def accept(envelope: dict[str, Any]) -> None:
    """Never raises MalformedEvent, because the caller would then store the whole event, reason for leave and all."""
    match envelope:
        case {"header": {"event_type": str(kind)} as header}:
            event_id, sent_at, body = header.get("event_id"), header.get("create_time"), envelope.get("event")
            body = body.get("object") if isinstance(body, dict) else None
        case {"event": {"type": str(kind)} as body}:
            event_id, sent_at = envelope.get("uuid"), envelope.get("ts")
        case _:
            return
    if kind not in KEPT:
        return
    fields = {name: body.get(name) for name in KEPT[kind][1]} if isinstance(body, dict) else {}
    event = {"type": kind, "sent_at": str(sent_at), **{name: value for name, value in fields.items() if value}}
    if is_enabled(KEPT[kind][0], str(event.get("approval_code", ""))) and not _is_a_strangers_leave(event):
        store_event("feishu", event, str(event_id or ""))


def interpret(fact: Fact) -> None:
    if not (source := _source(fact.content)):
        return
    try:
        _act(source, fact.content)
    except (ServiceError, SourceError, Unreadable):
        # A poll finds the same news, and puts the fault on record if it lasts.
        poll_soon(source)


def _act(source: Source, event: dict[str, Any]) -> None:
    match event["type"]:
        case "contact.user.created_v3" | "contact.user.updated_v3":
            directory.person_changed(source, _id(event, "open_id"))
        case "contact.user.deleted_v3":
            directory.person_left(source, _id(event, "open_id"), _sent_at(event))
        case "approval_instance":
            approvals.instance_changed(source, _id(event, "instance_code"), _id(event, "status"))
        case "approval_task":
            approvals.task_changed(source, _id(event, "instance_code"), _id(event, "task_id"), _id(event, "status"))
        case "leave_approval" | "leave_approvalV2":
            code = _id(event, "instance_code")
            leave.approved(source, _id(event, "open_id"), code, event)
            # A request that amends an earlier one takes its place.
            if event.get("origin_instance_code", code) != code:
                leave.reverted(source, _id(event, "origin_instance_code"))
        case "leave_approval_revert":
            leave.reverted(source, _id(event, "instance_code"))
        case _:
            poll_soon(source)


def _source(event: dict[str, Any]) -> Source | None:
    if not (kept := KEPT.get(str(event.get("type")))):
        return None
    address = storable_text(str(event.get("approval_code", "")))
    return Source.objects.filter(is_enabled=True, kind=kept[0], address=address).first()


def _is_a_strangers_leave(event: dict[str, Any]) -> bool:
    if KEPT[event["type"]][0] != Source.Kind.LEAVE or "open_id" not in event:
        return False
    return resolve_person_by_channel(Channel.FEISHU, storable_text(str(event["open_id"]))) is None


def _id(event: dict[str, Any], name: str) -> str:
    if IDENTIFIER.fullmatch(value := str(event.get(name, ""))):
        return value
    raise MalformedEvent(f"{name} is missing or not an identifier")


def _sent_at(event: dict[str, Any]) -> datetime:
    try:
        return datetime.fromtimestamp(int(event["sent_at"]) / 1000, UTC)
    except (ValueError, OverflowError, OSError):
        raise MalformedEvent("header.create_time is not a timestamp") from None
