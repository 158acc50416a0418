"""Questions about the org chart."""

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from people.company import Seat, load_company
from people.models import Department, Person, Policy


def chain_of(person: Person) -> list[Seat]:
    return load_company([person.pk]).chain_of(person)


def resolve_escalation_chain(person_id: str) -> list[str]:
    """Who hears of this person's matters today, nearest first."""
    return list(dict.fromkeys(seat.person.pk for seat in chain_of(Person.objects.get(pk=person_id))))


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
    return Person.objects.filter(org_level=Person.OrgLevel.BOSS, status=Person.Status.ACTIVE).first()
