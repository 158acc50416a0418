"""Finding people, and the way to reach them."""

from django.db.models import Q

from people.models import ChannelBinding, Person


def resolve_person_by_channel(channel: str, channel_user_id: str) -> Person | None:
    return Person.objects.filter(
        channel_bindings__channel=channel, channel_bindings__channel_id=channel_user_id
    ).first()


def resolve_person_by_name(name: str) -> list[Person]:
    """Every active person with exactly that name or alias. Choosing between several is for a person to do."""
    name = name.strip()
    alike = Person.objects.filter(Q(display_name__iexact=name) | Q(aliases__icontains=name), status="active")
    return [person for person in alike if name.casefold() in _names(person)]


def _names(person: Person) -> set[str]:
    return {name.strip().casefold() for name in (person.display_name, *person.aliases.splitlines()) if name.strip()}


def get_person_channel(person: Person) -> ChannelBinding | None:
    return person.channel_bindings.filter(channel=person.preferred_channel).first()


def remember_chat(channel: str, channel_user_id: str, chat_id: str) -> None:
    ChannelBinding.objects.filter(channel=channel, channel_id=channel_user_id).update(chat_id=chat_id)
