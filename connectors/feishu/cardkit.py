"""A card whose text grows as it is written. It is made first, and a message then names it by its id."""

from typing import Any
from urllib.parse import quote

from connectors.errors import ServiceError, TryLater
from connectors.feishu.client import serialize
from connectors.feishu.transport import call

CARDS = "/cardkit/v1/cards"
TEXT = "text"
OVERTAKEN = 300317


def streaming(card: dict[str, Any]) -> dict[str, Any]:
    """The card, with its first element as the one that grows."""
    first, *rest = card["body"]["elements"]
    body = card["body"] | {"elements": [first | {"element_id": TEXT}, *rest]}
    return card | {"config": card["config"] | {"streaming_mode": True}, "body": body}


def create(card: dict[str, Any]) -> str:
    match call("POST", CARDS, body={"type": "card_json", "data": serialize(card)}):
        case {"card_id": str(card_id)}:
            return card_id
    raise TryLater("Feishu gave no id for the card")


def write(card_id: str, markdown: str, sequence: int) -> None:
    """The whole text so far. Each change of a card needs a higher `sequence` than the last."""
    path = f"{CARDS}/{quote(card_id, safe='')}/elements/{TEXT}/content"
    _change(path, {"content": markdown, "sequence": sequence})


def finish(card_id: str, card: dict[str, Any], sequence: int) -> None:
    """This also works once Feishu has ended the streaming by itself, as it does after ten minutes."""
    still = card | {"config": card["config"] | {"streaming_mode": False}}
    body = {"card": {"type": "card_json", "data": serialize(still)}, "sequence": sequence}
    _change(f"{CARDS}/{quote(card_id, safe='')}", body)


def _change(path: str, body: dict[str, Any]) -> None:
    try:
        call("PUT", path, body=body)
    except ServiceError as error:
        # Then the card has this change already, or a later one.
        if error.code != OVERTAKEN:
            raise
