"""The events that Feishu makes of what people do, and what it does with the answer to a press."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import uuid4
from zoneinfo import ZoneInfo

from sandbox.feishu.cards import check_card, fields_beside
from sandbox.feishu.record import Message, milliseconds, now
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.tenant import APP_ID, CARD_LIFE, MAX_REQUEST_BYTES

TENANT_KEY = "standin"
DEVICE_ZONE = ZoneInfo("Asia/Shanghai")
TOAST_TYPES = ("info", "success", "warning", "error")

# What someone has entered in a form, by the start of each field's name.
Filled = Mapping[str, datetime | str | None]


def message_event(message: Message) -> dict[str, Any]:
    body = {
        "message_id": message.message_id,
        "chat_id": message.chat_id,
        "chat_type": "p2p",
        "message_type": message.msg_type,
        "content": json.dumps(message.content, ensure_ascii=False),
        "create_time": milliseconds(message.at),
        "update_time": milliseconds(message.at),
    }
    if message.parent_id:
        body |= {"parent_id": message.parent_id, "root_id": message.parent_id}
    if message.thread_id:
        body["thread_id"] = message.thread_id
    sender = {"sender_id": {"open_id": message.open_id}, "sender_type": "user", "tenant_key": TENANT_KEY}
    return _envelope("im.message.receive_v1", milliseconds(message.at), {"sender": sender, "message": body})


def press_event(
    open_id: str, message: Message, control: dict[str, Any], option: datetime | str | None, filled: Filled | None = None
) -> dict[str, Any]:
    if now() - message.at > CARD_LIFE:
        raise ValueError("A card cannot be pressed after 14 days")
    event = {
        "operator": {"open_id": open_id, "tenant_key": TENANT_KEY},
        "token": f"c-{uuid4().hex}",
        "action": _action(control, option) | _submitted(message, control, filled or {}),
        "host": "im_message",
        "context": {"open_message_id": message.message_id, "open_chat_id": message.chat_id},
    }
    return _envelope("card.action.trigger", str(round(now().timestamp() * 1_000_000)), event)


def apply_response(message: Message, response: dict[str, Any] | None) -> None:
    if response is None:
        return
    if not isinstance(response, dict) or response.keys() - {"toast", "card"}:
        raise Refusal(200672, "A callback's response may hold only toast and card")
    match response.get("toast"):
        case None:
            pass
        case {"content": str(), **rest} if rest.get("type", "info") in TOAST_TYPES:
            pass
        case _:
            raise Refusal(200672, f"A toast needs content, and a type among {TOAST_TYPES}")
    match response.get("card"):
        case None:
            pass
        case {"type": "raw", "data": dict(card)}:
            _check_replacement(card)
            message.current_content = card
        case _:
            raise Refusal(200672, 'A card in a response must be {"type": "raw", "data": {...}}')


def _check_replacement(card: dict[str, Any]) -> None:
    if card.get("schema") != "2.0":
        raise Refusal(200830, "A 2.0 card cannot be replaced by a 1.0 card")
    if len(json.dumps(card, ensure_ascii=False).encode()) > MAX_REQUEST_BYTES["interactive"]:
        raise Refusal(200673, "The card is over 30 KB")
    try:
        check_card(card)
    except Refusal as refusal:
        raise Refusal(200673, refusal.msg) from None


def _action(control: dict[str, Any], option: datetime | str | None) -> dict[str, Any]:
    if control.get("disabled"):
        raise ValueError("This control is disabled")
    values = [behavior["value"] for behavior in control.get("behaviors", []) if behavior["type"] == "callback"]
    action = {"tag": control["tag"]} | ({"value": values[0]} if values else {})
    match control["tag"], option:
        case "button", None if values:
            return action
        case "button", None:
            raise ValueError("This button has no callback, so pressing it sends no event")
        case "picker_datetime", datetime() as picked:
            local = picked.astimezone(DEVICE_ZONE)
            return action | {"option": f"{local:%Y-%m-%d %H:%M %z}", "timezone": DEVICE_ZONE.key}
        case "select_person", str(picked_id):
            # Without options Feishu offers the chat's members, and a direct chat has no third person.
            if picked_id not in [offered["value"] for offered in control.get("options", [])]:
                raise ValueError(f"{picked_id} is not among this picker's options")
            return action | {"option": picked_id}
    raise ValueError(f"A {control['tag']} cannot be given {option!r}")


def _submitted(message: Message, button: dict[str, Any], filled: Filled) -> dict[str, Any]:
    fields = fields_beside(button, message.current_content, message.content)
    entered = {name: value for name, value in filled.items() if value}
    values: dict[str, object] = {}
    for field in fields:
        value = entered.pop(field["name"].partition("_")[0], field.get("default_value"))
        if isinstance(value, datetime):
            value = f"{value.astimezone(DEVICE_ZONE):%Y-%m-%d %H:%M %z}"
        if value and value not in [each["value"] for each in field.get("options", [{"value": value}])]:
            raise ValueError(f"{value} is not among this picker's options")
        values |= {field["name"]: value} if value else {}
    if entered:
        raise ValueError(f"This button sends no {', '.join(entered)}")
    return {"name": button["name"], "form_value": values, "timezone": DEVICE_ZONE.key} if fields else {}


def _envelope(event_type: str, create_time: str, event: dict[str, Any]) -> dict[str, Any]:
    header = {
        "event_id": uuid4().hex,
        "event_type": event_type,
        "create_time": create_time,
        "token": "",
        "app_id": APP_ID,
        "tenant_key": TENANT_KEY,
    }
    return {"schema": "2.0", "header": header, "event": event}
