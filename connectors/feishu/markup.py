"""Keeps people's words from being read as Feishu markup, and measures cards."""

import json
import re
from typing import Any

from connectors.feishu.client import serialize

# Feishu says "30 KB"; this is the smaller reading.
MAX_CARD_BYTES = 30_000

ZERO_WIDTH_SPACE = "\u200b"
# Clients turn host names and IPv4 addresses into links even without a scheme.
HOST_DOT = re.compile(r"(?<=[\w-]\.)(?=[A-Za-z]{2})|(?<=\d\.)(?=\d{1,3}\.\d{1,3}\.\d)")
LINK = re.compile(r"\[(?P<label>[^\[\]\n]*)\]\((?P<url>(?:https?|mailto|tel):(?:[^\s()]|\([^\s()]*\))+)\)")
TAG_START = re.compile(r"<(?=[A-Za-z/])")
TEXT_MARKUP = re.compile(r"(?<=\])(?=\()|(?<=\*)(?=\*)")
# A colon can open an emoji code such as :DONE:, but not between two digits.
INLINE_MARKUP = re.compile(r"[&<>*~\[\]()#_`\\|$]|(?<!\d):|:(?!\d)")
BLOCK_MARKUP = re.compile(r"^(?:[-+= \t]|\d+\.(?!\S))", re.MULTILINE)


def inert_text(text: str) -> str:
    """For a text message, which has tags and links but no way to escape them. Addresses stay whole."""
    return TEXT_MARKUP.sub(ZERO_WIDTH_SPACE, TAG_START.sub("＜", with_bare_links(text)))


def with_bare_links(text: str) -> str:
    """A label could hide where its link leads, so the address is shown beside it."""
    return LINK.sub(lambda link: f"{link['label']} {link['url']} ", text)


def inert_markdown(text: str) -> str:
    """For a card's `markdown` or `lark_md` content."""
    return escaped(unlinked(text))


def escaped(text: str) -> str:
    lines = "\n".join(text.splitlines())
    return BLOCK_MARKUP.sub(_escape_last, INLINE_MARKUP.sub(_escape_last, lines))


def card_bytes(card: dict[str, Any]) -> int:
    """The size of the request that sends this card, in which the card is JSON inside a JSON string."""
    body = {"receive_id": "x" * 64, "msg_type": "interactive", "content": serialize(card), "uuid": "x" * 50}
    return len(json.dumps(body, ensure_ascii=False).encode(errors="replace"))


def unlinked(text: str) -> str:
    return HOST_DOT.sub(ZERO_WIDTH_SPACE, text.replace("://", "：//"))


def _escape_last(match: re.Match[str]) -> str:
    return f"{match[0][:-1]}&#{ord(match[0][-1])};"
