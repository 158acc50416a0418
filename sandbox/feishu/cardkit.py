"""Cards that are made before they are sent, and whose text can be streamed."""

import json
from dataclasses import dataclass, field
from typing import Any

from sandbox.feishu.cards import check_card
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.web import Reply, Request


@dataclass
class Entity:
    # The message that shows it holds this same object.
    card: dict[str, Any]
    sequence: int = 0
    streamed: list[str] = field(default_factory=list)


class CardKit(Service):
    paths = ("/open-apis/cardkit/",)

    def __init__(self) -> None:
        super().__init__()
        self.cards: dict[str, Entity] = {}
        self.has_scope = True

    def answer(self, request: Request, body: dict[str, Any]) -> dict[str, Any] | Reply:
        if not self.has_scope:
            raise Refusal(99991672, "Access denied. One of the following scopes is required: [cardkit:card:write].")
        match request.method, *request.path.split("/")[4:]:
            case "POST", "cards":
                card_id = str(len(self.cards) + 1)
                self.cards[card_id] = Entity(_card(body))
                return {"card_id": card_id}
            case "PUT", "cards", card_id:
                card, entity = _card(body["card"]), self._changed(card_id, body)
                entity.card.clear()
                entity.card.update(card)
                return {}
            case "PUT", "cards", card_id, "elements", element_id, "content":
                entity = self._changed(card_id, body)
                if not entity.card["config"].get("streaming_mode"):
                    raise Refusal(300309, "Streaming mode is closed.")
                [element] = [each for each in entity.card["body"]["elements"] if each.get("element_id") == element_id]
                element["content"] = body["content"]
                entity.streamed.append(body["content"])
                return {}
        return Reply("404 page not found", 404)

    def _changed(self, card_id: str, body: dict[str, Any]) -> Entity:
        if (entity := self.cards.get(card_id)) is None:
            raise Refusal(200740, "The card entity does not exist.")
        if not entity.sequence < body["sequence"] < 2**31:
            raise Refusal(300317, "The sequence did not increase.")
        entity.sequence = body["sequence"]
        return entity


def _card(given: dict[str, Any]) -> dict[str, Any]:
    if given.get("type") != "card_json":
        raise Refusal(10002, "type must be card_json")
    card: dict[str, Any] = json.loads(given["data"])
    check_card(card)
    return card
