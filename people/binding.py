"""Binding a Telegram account with a one-time code. A bot cannot write first, so the person has to."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import BindingCode, ChannelBinding, Person
from people.models.layers import Channel

CODE_MINUTES = 15
# No 0, O, 1 or I, as it may be read off one screen and typed into another.
ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"


def binding_instructions(person: Person) -> str:
    """Makes a new code, which replaces any earlier one."""
    if not settings.TELEGRAM_BOT_TOKEN:
        return _("Telegram is not set up in this company.")
    code = "".join(secrets.choice(ALPHABET) for _letter in range(10))
    expires_at = timezone.now() + timedelta(minutes=CODE_MINUTES)
    BindingCode.objects.update_or_create(person=person, defaults={"code": code, "expires_at": expires_at})
    return _("Send %(code)s to Qinghai's Telegram bot within %(minutes)d minutes. It works once; do not share it.") % {
        "code": code,
        "minutes": CODE_MINUTES,
    }


@transaction.atomic
def bind_telegram(code: str, telegram_id: str) -> Person | None:
    """None if the code is wrong, used or too old."""
    valid = BindingCode.objects.filter(code=code.upper(), expires_at__gt=timezone.now(), person__status="active")
    found = valid.first()
    if found is None or not valid.delete()[0]:
        return None
    ChannelBinding.objects.filter(channel=Channel.TELEGRAM, channel_id=telegram_id).delete()
    found.person.channel_bindings.update_or_create(channel=Channel.TELEGRAM, defaults={"channel_id": telegram_id})
    return found.person
