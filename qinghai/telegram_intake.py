"""Telegram's updates come in here. They become the same facts as Feishu's messages and presses."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from django.db import OperationalError, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from connectors import telegram
from connectors.errors import ServiceError
from facts import inbox
from facts.log import write_fact
from facts.models import Fact
from facts.sources.events import keep_malformed
from outreach.responses import respond
from outreach.telegram import read_button
from people.binding import ALPHABET, bind_telegram
from people.directory import resolve_person_by_channel
from people.identity import identify_user
from people.models.layers import Channel
from qinghai.intake import take_press

CODE = re.compile(rf"(?:/start\s*)?([{ALPHABET}]{{10}})", re.IGNORECASE)


def receive_telegram_update(update: dict[str, Any]) -> None:
    """An update that cannot be read is kept with its error, because Telegram sends no later one until it is taken."""
    try:
        read_update(update)
    except OperationalError:
        raise
    except Exception as error:
        keep_malformed("telegram", update, error)


def read_update(update: dict[str, Any]) -> None:
    """Anything but a private message or a press is ignored."""
    match update:
        case {"message": {"chat": {"type": "private", "id": int(sender)}, "message_id": int(), "date": int()}}:
            _message(str(sender), update["message"])
        case {"callback_query": {"id": str(query), "from": {"id": int(sender)}, "data": str(data)}}:
            pressed = update["callback_query"].get("message", {})
            _press(query, str(sender), data, str(pressed.get("message_id", "")))


def _message(sender: str, message: dict[str, Any]) -> None:
    key, text = f"telegram:{sender}:{message['message_id']}", message.get("text")
    if Fact.objects.filter(key=key).exists():
        return
    with transaction.atomic():
        code = CODE.fullmatch((text or "").strip())
        newly_bound = bind_telegram(code[1], sender) if code else None
        if person := newly_bound or identify_user(Channel.TELEGRAM, sender).person:
            parent_id = str(message.get("reply_to_message", {}).get("message_id", ""))
            fact = write_fact(
                Fact.Type.MESSAGE,
                source=Channel.TELEGRAM,
                key=key,
                person=person,
                occurred_at=datetime.fromtimestamp(message["date"], UTC),
                content={"chat_id": sender, "text": text, "parent_id": parent_id, "mentions": {}},
            )
            if newly_bound and inbox.take(fact):
                with translation.override(person.language):
                    respond(fact, [_("This Telegram account is now bound to %(name)s.") % {"name": person}])
            return
    # A stranger has no outbox, and a hint that is lost or comes twice does no harm.
    with suppress(ServiceError):
        hint = _(
            "I do not know this account. Write “绑定 Telegram” to Qinghai in Feishu, and send me the code you get."
        )
        telegram.send(sender, telegram.Post(hint))


def _press(query_id: str, sender: str, data: str, message_id: str) -> None:
    if person := resolve_person_by_channel(Channel.TELEGRAM, sender):
        content = {"message_id": message_id, **read_button(data, person)}
        toast = take_press(Channel.TELEGRAM, query_id, person, content).toast
    else:
        toast = _("This card is for someone else.")
    # After a restart the press may be too old to answer. It has counted all the same.
    with suppress(ServiceError):
        telegram.answer_press(query_id, toast)
