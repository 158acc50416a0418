"""Finding people, and the way to reach them."""

from collections.abc import Iterable
from typing import NamedTuple

from django.conf import settings
from django.db.models import F, Q, QuerySet, Value
from django.db.models.lookups import Contains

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
    return in_order_of_preference(person, person.channel_bindings.all())


def in_order_of_preference(person: Person, bindings: Iterable[ChannelBinding]) -> list[ChannelBinding]:
    """The preferred one first, then the fallback. Telegram counts only where the company has a bot."""
    usable = [each for each in bindings if settings.TELEGRAM_BOT_TOKEN or each.channel != Channel.TELEGRAM]
    return sorted(usable, key=lambda binding: binding.channel != person.preferred_channel)


def get_person_channel(person: Person) -> ChannelBinding | None:
    return next(iter(channels_of(person)), None)


class Account(NamedTuple):
    person_id: str
    name: str
    binding_id: int
    open_id: str
    department: str | None

    def __str__(self) -> str:
        return f"{self.name} · {self.department}" if self.department else self.name


def nearest_colleagues(person: Person, limit: int, named_in: str = "") -> list[Account]:
    """Feishu accounts of those they likeliest mean: anyone named in the text, then their team, their department."""
    everyone = Person.objects.filter(status=Person.Status.ACTIVE, channel_bindings__channel=Channel.FEISHU)
    accounts = everyone.values_list(
        "pk", "display_name", "channel_bindings", "channel_bindings__channel_id", "department__name"
    )
    team = Q(report_to=person) | Q(report_to=person.report_to_id) | Q(pk=person.report_to_id)
    circles = [Q(Contains(Value(named_in), F("display_name")))] if named_in else []
    found: dict[str, Account] = {}
    # A query for each circle can use an index, where ranking them would sort the whole company.
    for circle in (*circles, team, Q(department=person.department_id), Q()):
        if len(found) < limit:
            found |= {row[0]: Account(*row) for row in accounts.filter(circle)[: limit + 1] if row[0] != person.pk}
    return list(found.values())[:limit]


def names_in(text: str) -> list[str]:
    """The names of colleagues that the text holds."""
    named = Person.objects.filter(Contains(Value(text), F("display_name"))).order_by()
    return [name for name in named.values_list("display_name", flat=True).distinct() if len(name) > 1]


def remember_chat(channel: str, channel_user_id: str, chat_id: str) -> None:
    ChannelBinding.objects.filter(channel=channel, channel_id=channel_user_id).update(chat_id=chat_id)


def unbound_people() -> QuerySet[Person]:
    """Colleagues to whom Qinghai cannot write, for want of an account."""
    return Person.objects.filter(status=Person.Status.ACTIVE, channel_bindings=None)
