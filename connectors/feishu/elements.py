"""The parts of a card, in Feishu's JSON 2.0. Every string is shown as it is, except in `markdown`."""

from typing import Any

Element = dict[str, Any]

MOST_ELEMENTS = 200


def card(title: str, colour: str, body: list[Element]) -> Element:
    return {
        "schema": "2.0",
        "config": {"update_multi": True},
        "header": {"title": _plain(title), "template": colour},
        "body": {"elements": body},
    }


def bare_card(summary: str, body: list[Element]) -> Element:
    """With no header, the list of chats and a notification show its `summary`."""
    return {
        "schema": "2.0",
        "config": {"update_multi": True, "summary": {"content": summary}},
        "body": {"elements": body},
    }


def text(content: str, small: bool = False) -> Element:
    return {"tag": "div", "text": _plain(content) | ({"text_size": "notation", "text_color": "grey"} if small else {})}


def markdown(content: str) -> Element:
    return {"tag": "markdown", "content": content}


def rule() -> Element:
    return {"tag": "hr"}


def row(children: list[Element]) -> Element:
    return {"tag": "column_set", "columns": [{"tag": "column", "direction": "horizontal", "elements": children}]}


def button(label: str, value: Element, primary: bool = False) -> Element:
    return {"tag": "button", "text": _plain(label), **_callback(value), **({"type": "primary"} if primary else {})}


def link_button(label: str, value: Element) -> Element:
    return button(label, value) | {"type": "text", "size": "tiny"}


def time_picker(prompt: str, value: Element) -> Element:
    return {"tag": "picker_datetime", "width": "fill", "placeholder": _plain(prompt), **_callback(value)}


def person_picker(prompt: str, value: Element, open_ids: list[str], effect: str) -> Element:
    """The choice is sent once its `effect` is confirmed. With no list, Feishu would offer only the chat's members."""
    return {
        "tag": "select_person",
        "width": "fill",
        "placeholder": _plain(prompt),
        "options": [{"value": open_id} for open_id in open_ids],
        "confirm": {"title": _plain(prompt), "text": _plain(effect)},
        **_callback(value),
    }


def count(node: Any) -> int:
    """Feishu's limit counts everything that has a tag, labels included."""
    if isinstance(node, dict):
        return ("tag" in node) + count(list(node.values()))
    return sum(map(count, node)) if isinstance(node, list) else 0


def _plain(content: str) -> Element:
    return {"tag": "plain_text", "content": content}


def _callback(value: Element) -> Element:
    return {"behaviors": [{"type": "callback", "value": value}]}
