"""An answer in the model's Markdown. It reads as a chat message, so its card has no header."""

from connectors.errors import BadContent, CardGone
from connectors.feishu import cardkit, elements
from connectors.feishu.elements import Element
from connectors.feishu.markdown import first_words, for_a_card
from outreach.models import Message


def draw(message: Message) -> Element:
    card = elements.bare_card(first_words(message.preface), [elements.markdown(for_a_card(message.preface))])
    return cardkit.streaming(card) if message.is_growing else card


def update_stream(message: Message) -> None:
    if message.is_growing:
        cardkit.write(message.stream_id, for_a_card(message.preface), message.stream_step)
    else:
        cardkit.finish(message.stream_id, draw(message), message.stream_step)


def by_its_id(message: Message) -> Element:
    """The content that sends a streamed card, which is first given whatever was written since it was made."""
    try:
        if message.stream_step:
            update_stream(message)
    except CardGone as error:
        raise BadContent(str(error), error.code) from error
    return {"type": "card", "data": {"card_id": message.stream_id}}
