"""Telegram's updates come in here. They become the same facts as Feishu's messages and presses."""

import re
from contextlib import suppress
from typing import Any

from django.db import OperationalError, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from connectors import telegram
from connectors.errors import ServiceError
from facts import inbox
from facts.models import Fact
from facts.sources.events import keep_malformed
from outreach import channels
from outreach.answers.responses import respond_with
from outreach.channels.base import Channel, Pressed, Said
from people.binding import ALPHABET, bind_telegram
from people.directory import resolve_person_by_channel
from qinghai.intake import keep, receive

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
    """Anyone in the world can write to a bot, so nothing of a stranger's is kept."""
    channel = channels.named("telegram")
    if not (event := channel.parse(update)):
        return
    if isinstance(event, Said) and (Fact.objects.filter(key=event.key).exists() or _bind(channel, event)):
        return
    if resolve_person_by_channel(channel.name, event.account):
        receive(channel, update)
    elif isinstance(event, Pressed):
        channel.acknowledge(event, _("This card is for someone else."), True, None)
    else:
        # A stranger has no outbox, and a hint that is lost or comes twice does no harm.
        hint = _(
            "I do not know this account. Write “绑定 Telegram” to Qinghai in Feishu, and send me the code you get."
        )
        with suppress(ServiceError):
            telegram.send(event.account, telegram.Post(hint))


@transaction.atomic
def _bind(channel: Channel, said: Said) -> bool:
    code = CODE.fullmatch((said.content["text"] or "").strip())
    if not (code and (person := bind_telegram(code[1], said.account))):
        return False
    if (fact := keep(channel, said)) and inbox.take(fact):
        with translation.override(person.language):
            respond_with(fact, _("This Telegram account is now bound to %(name)s.") % {"name": person})
    return True
