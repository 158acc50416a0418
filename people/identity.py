"""How a person comes to have a record: from the settings, or by writing to us."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import transaction

from connectors.feishu.directory import read_member
from people.context import resolve_person_context
from people.context_layers import PersonContext
from people.directory import resolve_person_by_channel
from people.models import Person
from people.models.layers import Channel
from people.models.person import stranger_id
from people.writing import fill_gaps


@dataclass(frozen=True)
class UserIdentity:
    channel: str
    channel_user_id: str
    # None for a stranger.
    person: Person | None

    @cached_property
    def person_context(self) -> PersonContext | None:
        return resolve_person_context(self.person.pk) if self.person else None


def identify_user(channel: str, channel_user_id: str) -> UserIdentity:
    """Who sent a message. Anyone in the world can write to a Telegram bot, so only Feishu's strangers get a record."""
    person = resolve_person_by_channel(channel, channel_user_id)
    if person is None and channel == Channel.FEISHU:
        ensure_person(channel, channel_user_id)
    return UserIdentity(channel, channel_user_id, person)


def ensure_person(channel: str, channel_user_id: str) -> Person:
    """The account's person, or else an unconfirmed record for it.

    That record only names the account and is not bound to it, so nothing is sent to it and it opens no door.
    """
    if person := resolve_person_by_channel(channel, channel_user_id):
        return person
    stranger = {
        "display_name": channel_user_id[:100],
        "status": Person.Status.PENDING,
        "external_ids": {channel: channel_user_id},
    }
    return Person.objects.get_or_create(pk=stranger_id(channel, channel_user_id), defaults=stranger)[0]


def name_stranger(open_id: str) -> bool:
    """Give their unconfirmed record the name that Feishu has for the account. False if it tells none."""
    if (member := read_member(open_id)) is None or not member.name:
        return False
    stranger = Person.objects.filter(pk=ensure_person(Channel.FEISHU, open_id).pk, status=Person.Status.PENDING)
    return bool(stranger.update(display_name=member.name[:100]))


@transaction.atomic
def bootstrap_person(channel: str, channel_user_id: str, *, display_name: str, **fields: Any) -> Person:
    """Add someone whom the settings name, or fill the gaps in their record. What was entered by hand stays."""
    person = ensure_person(channel, channel_user_id)
    is_new = person.status == Person.Status.PENDING
    if is_new:
        person.display_name, person.status, person.external_ids = display_name, Person.Status.ACTIVE, {}
    if fill_gaps(person, fields) or is_new:
        person.save()
    if is_new:
        person.channel_bindings.get_or_create(channel=channel, channel_id=channel_user_id)
    return person


def bootstrap_boss() -> None:
    """Sensitive topics go to the boss, so a new company can name one before it has a roster."""
    name, open_id = settings.QINGHAI_BOSS_NAME.strip(), settings.QINGHAI_BOSS_OPEN_ID.strip()
    if open_id and not Person.objects.filter(org_level=Person.OrgLevel.BOSS).exists():
        bootstrap_person(Channel.FEISHU, open_id, display_name=name[:100] or open_id, org_level=Person.OrgLevel.BOSS)
