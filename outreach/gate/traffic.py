"""What the gate needs beyond a snapshot: the cards that its recipients have had lately, and managers' holds."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce

from outreach.models import Message, TeamHold
from people.company import Company, grouped
from people.models import Person

# Enough to hold the whole of anyone's local day.
A_DAY = timedelta(hours=26)


class Passage(NamedTuple):
    """One matter on one card that has left, or is on its way."""

    message: int
    lane: str
    is_draft: bool
    status: str
    left_at: datetime | None
    item: str | None
    kind: str


@dataclass(frozen=True)
class Traffic:
    by_person: dict[str, list[Passage]] = field(default_factory=dict)
    holds: list[TeamHold] = field(default_factory=list)

    def to(self, person: Person, is_draft: bool) -> list[Passage]:
        return [each for each in self.by_person.get(person.pk, []) if each.is_draft == is_draft]


def load_traffic(person_ids: Collection[str], company: Company) -> Traffic:
    policy = company.policy
    memory = max(
        A_DAY, timedelta(hours=policy.cooldown_same_topic_hours), timedelta(minutes=policy.merge_window_minutes)
    )
    lately = Q(left_at__gte=company.now - memory) | Q(status__in=Message.IN_FLIGHT)
    cards = Message.objects.filter(lately, recipient__in=person_ids).exclude(lane=Message.Lane.REPLY).order_by()
    item = Coalesce("sections__intent__concern__item", "sections__intent__item")
    rows = cards.values_list("recipient", "pk", "lane", "is_draft", "status", "left_at", item, "sections__intent__kind")
    holds = TeamHold.objects.filter(lifted_at=None, until__gt=company.now)
    return Traffic(grouped((person, Passage(*rest)) for person, *rest in rows), list(holds))


def strangers(person_ids: Collection[str]) -> set[str]:
    """Those who have never had a card from us."""
    had_one = Message.objects.filter(recipient=OuterRef("pk"), status=Message.Status.SENT, in_reply_to=None)
    return set(Person.objects.filter(~Exists(had_one), pk__in=person_ids).order_by().values_list("pk", flat=True))
