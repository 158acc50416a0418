"""What Feishu checks in a card, and what a person sees of it."""

import html
import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from sandbox.feishu.refusal import Refusal
from sandbox.feishu.schema import Card

MAX_ELEMENTS = 200
CONTROL_TAGS = {"button", "picker_datetime", "select_person"}
FIELD_TAGS = {"input", "select_static", "picker_datetime", "select_person"}
MARKDOWN_TAGS = {"markdown", "lark_md"}
TAGS_DROPPED_IN_2_0 = {"action", "note"}
SHOWN_ON_DEMAND = frozenset({"confirm", "hover_tips", "disabled_tips", "options"})
STYLING = re.compile(r"\*\*|</?font[^>]*>")
MENTION = re.compile(r"<(?:at|person)\s[^>]*?\bids?=['\"]?([^'\"\s>]*)")


def is_user(open_id: str) -> bool:
    return open_id.startswith("ou_")


def rejected(sub_code: int, reason: str) -> Refusal:
    return Refusal(230099, f"Failed to create card content, ext=ErrCode: {sub_code}; ErrMsg: {reason}")


def check_card(card: Any) -> None:
    elements = list(_elements(card))
    for element in elements:
        if str(element["tag"]) in TAGS_DROPPED_IN_2_0:
            raise rejected(200861, f"unsupported tag {element['tag']} in schema 2.0")
    try:
        Card.model_validate(card)
    except ValidationError as error:
        fault = error.errors()[0]
        raise rejected(200621, f"{' -> '.join(map(str, ('ROOT', *fault['loc'])))}: {fault['msg']}") from None
    _check_forms(card, [each for each in elements if each["tag"] == "form"])
    if len(elements) > MAX_ELEMENTS:
        raise rejected(11310, f"{len(elements)} elements exceed the limit of {MAX_ELEMENTS}")
    markdown = "\n".join(element["content"] for element in elements if element["tag"] in MARKDOWN_TAGS)
    for user_id in (user_id for ids in MENTION.findall(markdown) for user_id in ids.split(",")):
        if user_id != "all" and not is_user(user_id):
            raise rejected(100290, f"invalid user {user_id!r} in a mention")


def _check_forms(card: dict[str, Any], forms: list[dict[str, Any]]) -> None:
    inside = [
        [each for each in _elements(form) if each["tag"] in {"form", *CONTROL_TAGS, *FIELD_TAGS}] for form in forms
    ]
    names = [each.get("name") for parts in inside for each in parts]
    if None in names or len(set(names)) < len(names):
        raise rejected(200621, "every control in a form needs a name that is unique on the card")
    if not all(any(each.get("form_action_type") == "submit" for each in parts) for parts in inside):
        raise rejected(200621, "a form needs a button that submits it")
    if not all(form in card["body"]["elements"] for form in forms):
        raise rejected(200621, "a form cannot be inside another component")


def controls(card: dict[str, Any]) -> list[dict[str, Any]]:
    """The card's buttons, and pickers that are in no form, in reading order."""
    fields = [each for form in _elements(card) if form["tag"] == "form" for each in fields_of(form)]
    return [element for element in _elements(card) if element["tag"] in CONTROL_TAGS and element not in fields]


def fields_of(form: dict[str, Any]) -> list[dict[str, Any]]:
    return [element for element in _elements(form) if element["tag"] in FIELD_TAGS]


def fields_beside(button: dict[str, Any], *cards: dict[str, Any]) -> list[dict[str, Any]]:
    """Those of the form that it submits, on the first of these cards that has it."""
    forms = (each for each in _elements(list(cards)) if each["tag"] == "form" and button in list(_elements(each)))
    return fields_of(next(forms, {}))


def visible_text(msg_type: str, content: dict[str, Any]) -> str:
    """A line for each piece of text on show. Emphasis and colour go, entities are decoded, other Markdown stays."""
    if msg_type == "text":
        lines = [content["text"]]
    elif msg_type in ("file", "image"):
        lines = []
    else:
        lines = [
            _rendered(element["content"]) if element["tag"] in MARKDOWN_TAGS else element["content"]
            for element in _elements([content.get("header"), content.get("body")], skip=SHOWN_ON_DEMAND)
            if "content" in element
        ]
    return "\n".join(lines).replace("\N{ZERO WIDTH SPACE}", "")


def _rendered(markdown: str) -> str:
    return html.unescape(STYLING.sub("", markdown))


def _elements(node: Any, skip: frozenset[str] = frozenset()) -> Iterator[dict[str, Any]]:
    if isinstance(node, list):
        for child in node:
            yield from _elements(child, skip)
    elif isinstance(node, dict):
        if "tag" in node:
            yield node
        # A callback's value is the app's own data, whatever keys it has.
        yield from _elements([child for key, child in node.items() if key != "behaviors" and key not in skip], skip)
