"""The parts of a card, in Feishu's JSON 2.0. Every string is shown as it is, except in `markdown`."""

from typing import Any

Element = dict[str, Any]

MOST_ELEMENTS = 200


def card(title: str, colour: str, body: list[Element], summary: str = "") -> Element:
    """`summary` is what a notification shows."""
    return {
        "schema": "2.0",
        "config": {"update_multi": True} | ({"summary": {"content": summary}} if summary else {}),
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
    """On a narrow screen it wraps, and cuts no label."""
    columns = [{"tag": "column", "width": "auto", "elements": [each]} for each in children]
    return {"tag": "column_set", "flex_mode": "flow", "columns": columns}


def button(label: str, value: Element, primary: bool = False) -> Element:
    return {"tag": "button", "text": _plain(label), **_callback(value), **({"type": "primary"} if primary else {})}


def link_button(label: str, value: Element) -> Element:
    return button(label, value) | {"type": "text", "size": "tiny"}


def form(name: str, children: list[Element]) -> Element:
    """Its buttons send what is in its fields. Every name must be unique on the card."""
    return {"tag": "form", "name": name, "elements": children}


def submitting(button: Element, name: str) -> Element:
    return button | {"name": name, "form_action_type": "submit"}


def text_field(name: str, prompt: str, longest: int, typed: str = "") -> Element:
    field = {"tag": "input", "name": name, "width": "fill", "placeholder": _plain(prompt), "max_length": longest}
    return field | ({"default_value": typed[:longest]} if typed else {})


def time_field(name: str, prompt: str) -> Element:
    return {"tag": "picker_datetime", "name": name, "width": "fill", "placeholder": _plain(prompt)}


def choice_field(name: str, prompt: str, labels: dict[str, str]) -> Element:
    options = [{"text": _plain(label), "value": value} for value, label in labels.items()]
    return {"tag": "select_static", "name": name, "width": "fill", "placeholder": _plain(prompt), "options": options}


def count(node: Any) -> int:
    """Feishu's limit counts everything that has a tag, labels included."""
    if isinstance(node, dict):
        return ("tag" in node) + count(list(node.values()))
    return sum(map(count, node)) if isinstance(node, list) else 0


def _plain(content: str) -> Element:
    return {"tag": "plain_text", "content": content}


def _callback(value: Element) -> Element:
    return {"behaviors": [{"type": "callback", "value": value}]}
