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
MARKDOWN_TAGS = {"markdown", "lark_md"}
TAGS_DROPPED_IN_2_0 = {"action", "note"}
SHOWN_ON_DEMAND = frozenset({"confirm", "hover_tips", "disabled_tips"})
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
    if len(elements) > MAX_ELEMENTS:
        raise rejected(11310, f"{len(elements)} elements exceed the limit of {MAX_ELEMENTS}")
    markdown = "\n".join(element["content"] for element in elements if element["tag"] in MARKDOWN_TAGS)
    for user_id in (user_id for ids in MENTION.findall(markdown) for user_id in ids.split(",")):
        if user_id != "all" and not is_user(user_id):
            raise rejected(100290, f"invalid user {user_id!r} in a mention")


def controls(card: dict[str, Any]) -> list[dict[str, Any]]:
    """The card's buttons and pickers, in reading order."""
    return [element for element in _elements(card) if element["tag"] in CONTROL_TAGS]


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
