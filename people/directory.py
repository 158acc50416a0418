"""Finding people, and the way to reach them."""

from django.conf import settings
from django.db.models import Case, F, Q, TextField, Value, When

from people.models import ChannelBinding, Person
from people.models.layers import Channel


def resolve_person_by_channel(channel: str, channel_user_id: str) -> Person | None:
    known = Person.objects.exclude(status=Person.Status.PENDING)
    return known.filter(channel_bindings__channel=channel, channel_bindings__channel_id=channel_user_id).first()


def resolve_person_by_name(name: str) -> list[Person]:
    """Every active person with exactly that name or alias. Choosing between several is for a person to do."""
    name = name.strip()
    alike = Person.objects.filter(Q(display_name__iexact=name) | Q(aliases__icontains=name), status="active")
    return [person for person in alike if name.casefold() in _names(person)]


def _names(person: Person) -> set[str]:
    return {name.strip().casefold() for name in (person.display_name, *person.aliases.splitlines()) if name.strip()}


def channels_of(person: Person) -> list[ChannelBinding]:
    """The preferred one first, then the fallback. Telegram counts only where the company has a bot."""
    usable = person.channel_bindings.exclude(channel="" if settings.TELEGRAM_BOT_TOKEN else Channel.TELEGRAM)
    return sorted(usable, key=lambda binding: binding.channel != person.preferred_channel)


def get_person_channel(person: Person) -> ChannelBinding | None:
    return next(iter(channels_of(person)), None)


def nearest_colleagues(person: Person, limit: int, named_in: str = "") -> list[ChannelBinding]:
    """Feishu accounts of those they likeliest mean: anyone named in the text, then their team, their department."""
    nearness = Case(
        When(text__contains=F("person__display_name"), then=0),
        When(
            Q(person__report_to=person) | Q(person__report_to=person.report_to_id) | Q(person=person.report_to_id),
            then=1,
        ),
        When(person__department=person.department_id, then=2),
        default=3,
    )
    colleagues = ChannelBinding.objects.filter(channel=Channel.FEISHU, person__status=Person.Status.ACTIVE)
    ranked = colleagues.exclude(person=person).alias(text=Value(named_in, TextField())).order_by(nearness, "person")
    return list(ranked.select_related("person").only("channel_id", "person__display_name")[:limit])


def remember_chat(channel: str, channel_user_id: str, chat_id: str) -> None:
    ChannelBinding.objects.filter(channel=channel, channel_id=channel_user_id).update(chat_id=chat_id)
