"""Questions about the org chart."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from connectors.prepared import prepared
from people.models import Department, Person, Policy
from people.models.org import upwards


@dataclass(frozen=True)
class Seat:
    """A place in someone's chain, and who fills it today: the manager, or their delegate during leave."""

    manager: Person
    person: Person


def managers_of(person: Person) -> list[Person]:
    return list(upwards(person, "report_to"))[1:]


def chain_of(person: Person) -> list[Seat]:
    path = [stop.contact for stop in person.escalation_path.select_related("contact")] or managers_of(person)
    return [Seat(manager, _stand_in(manager, below=[person, *path[:index]])) for index, manager in enumerate(path)]


def resolve_escalation_chain(person_id: str) -> list[str]:
    """Who hears of this person's matters today, nearest first."""
    return list(dict.fromkeys(seat.person.pk for seat in chain_of(Person.objects.get(pk=person_id))))


def _stand_in(manager: Person, below: list[Person]) -> Person:
    """A delegate who has had the matter already, or is away too, is no help: it then waits for the manager."""
    delegate = manager.delegate
    if delegate is None or delegate in below or delegate.has_left:
        return manager
    return delegate if is_on_leave(manager) and not is_on_leave(delegate) else manager


def is_on_leave(person: Person) -> bool:
    now = timezone.now()
    return person.leaves.filter(starts_at__lte=now, ends_at__gt=now).exists()


def team_of(manager: Person) -> set[str]:
    """The ids of everyone under a manager, at any depth."""
    return set(people_under(manager).order_by().values_list("pk", flat=True))


def people_under(manager: Person) -> QuerySet[Person]:
    """As a subquery, it spares a large team's ids the trip from the database and back. UNION ends a circle."""
    below = """
        WITH RECURSIVE below(id) AS (
            SELECT person_id FROM people WHERE report_to_id = %s
            UNION SELECT person_id FROM people JOIN below ON report_to_id = below.id
        ) SELECT id FROM below"""
    return Person.objects.filter(pk__in=RawSQL(below, [manager.pk])).exclude(pk=manager.pk)


def departments_of(person: Person) -> list[Department]:
    """Their own department first, their top-level department last."""
    return person.department.lineage() if person.department else []


def sensitive_recipient(policy: Policy) -> Person | None:
    named = policy.sensitive_recipient
    if named and not named.has_left:
        return named
    return next(iter(_boss()), None)


@prepared
def _boss() -> QuerySet[Person]:
    return Person.objects.filter(org_level=Person.OrgLevel.BOSS, status=Person.Status.ACTIVE)[:1]
