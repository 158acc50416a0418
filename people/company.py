"""The company at one moment, as far as a batch of decisions needs it. Once it is loaded, no question makes a query."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Model
from django.utils import timezone

from people.calendar import Calendar, company_calendar
from people.directory import in_order_of_preference
from people.models import ChannelBinding, Department, EscalationStop, Leave, Person, Policy
from people.models.org import upwards
from people.worktime import Span, WorkingTime, company_hours, their_own

# Whoever may have to hear of these people's matters: managers, delegates and the stops of own paths, and theirs.
AROUND = """
    WITH RECURSIVE around(id) AS (
        SELECT person_id FROM people WHERE person_id IN ({}) OR org_level = 'boss'
        UNION SELECT other.person_id FROM around
        JOIN people one ON one.person_id = around.id
        LEFT JOIN people_escalationstop stop ON stop.person_id = around.id
        JOIN people other ON other.person_id IN (one.report_to_id, one.delegate_id, stop.contact_id)
    ) SELECT people.* FROM people JOIN around ON around.id = people.person_id ORDER BY display_name, person_id"""


@dataclass(frozen=True)
class Seat:
    """A place in someone's chain, and who fills it today: the manager, or their delegate during leave."""

    manager: Person
    person: Person


@dataclass(frozen=True)
class Company:
    now: datetime
    policy: Policy
    people: Mapping[str, Person]
    calendar: Calendar = field(default_factory=Calendar)
    leaves: Mapping[str, list[Span]] = field(default_factory=dict)
    paths: Mapping[str, list[str]] = field(default_factory=dict)
    bindings: Mapping[str, list[ChannelBinding]] = field(default_factory=dict)
    # Each department's parent, and the departments of a pilot.
    parents: Mapping[int, int | None] = field(default_factory=dict)
    pilot: frozenset[int] = frozenset()

    def hours(self, person: Person | None) -> WorkingTime:
        usual = company_hours(self.policy, self.calendar)
        if person is None:
            return usual
        leaves = self.leaves.get(person.pk, [])
        return their_own(usual, person.timezone, person.work_hours_start, person.work_hours_end, leaves)

    def is_on_leave(self, person: Person) -> bool:
        return any(start <= self.now < end for start, end in self.leaves.get(person.pk, []))

    def managers_of(self, person: Person) -> list[Person]:
        return list(upwards(self.people[person.pk], "report_to"))[1:]

    def chain_of(self, person: Person) -> list[Seat]:
        path = [self.people[each] for each in self.paths.get(person.pk, [])] or self.managers_of(person)
        return [Seat(each, self._stand_in(each, below=[person, *path[:index]])) for index, each in enumerate(path)]

    def manager_of(self, person: Person) -> Person | None:
        """Who hears of their matters first, today."""
        return next((seat.person for seat in self.chain_of(person)), None)

    def manages(self, manager: Person, person: Person) -> bool:
        in_chain = any(seat.person == manager for seat in self.chain_of(person))
        return in_chain or manager in self.managers_of(person)

    def _stand_in(self, manager: Person, below: list[Person]) -> Person:
        """A delegate who has had the matter already, or is away too, is no help: it then waits for the manager."""
        delegate = manager.delegate
        if delegate is None or delegate in below or delegate.has_left:
            return manager
        return delegate if self.is_on_leave(manager) and not self.is_on_leave(delegate) else manager

    def departments_of(self, person: Person) -> list[int]:
        """Their own department first, their top-level department last."""
        lineage, department = list[int](), person.department_id
        while department is not None and department not in lineage:
            lineage.append(department)
            department = self.parents.get(department)
        return lineage

    def channels_of(self, person: Person) -> list[ChannelBinding]:
        return in_order_of_preference(person, self.bindings.get(person.pk, []))

    @property
    def sensitive_recipient(self) -> Person | None:
        named = self.people.get(self.policy.sensitive_recipient_id or "")
        if named and not named.has_left:
            return named
        bosses = (each for each in self.people.values() if each.org_level == Person.OrgLevel.BOSS)
        return next((each for each in bosses if each.status == Person.Status.ACTIVE), None)


def load_company(person_ids: Iterable[str | None]) -> Company:
    """These people and everyone above them, in the same nine queries however many they are."""
    policy = Policy.current()
    wanted = list({each or "" for each in (*person_ids, policy.sensitive_recipient_id)})
    people = {each.pk: each for each in Person.objects.raw(AROUND.format(", ".join(["%s"] * len(wanted))), wanted)}
    link(people.values(), people, "report_to", "delegate")
    _tell_namesakes_apart(people)
    theirs = {"person__in": list(people)}
    leaves = Leave.objects.filter(**theirs).values_list("person", "starts_at", "ends_at")
    pilot = Policy.live_departments.through.objects.filter(policy=policy.pk).values_list("department", flat=True)
    return Company(
        now=timezone.now(),
        policy=policy,
        people=people,
        calendar=company_calendar(policy),
        leaves=grouped((person, (start, end)) for person, start, end in leaves),
        paths=grouped(EscalationStop.objects.filter(**theirs).values_list("person", "contact")),
        bindings=grouped((each.person_id, each) for each in ChannelBinding.objects.filter(**theirs)),
        parents=dict(Department.objects.order_by().values_list("pk", "parent")),
        pilot=frozenset(pilot),
    )


def _tell_namesakes_apart(people: Mapping[str, Person]) -> None:
    alike = Person.objects.filter(display_name__in={each.display_name for each in people.values()})
    rows = alike.exclude(status=Person.Status.LEFT).order_by().values_list("display_name", "pk", "department__name")
    for namesakes in grouped((name, rest) for name, *rest in rows).values():
        for pk, department in namesakes if len(namesakes) > 1 else ():
            if pk in people:
                people[pk].told_apart_by = department or people[pk].title


def grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


def link(rows: Iterable[Model], targets: Mapping[Any, Model], *names: str) -> None:
    """Point the rows' foreign keys at rows that are loaded already, so that following one makes no query."""
    for row in rows:
        for name in names:
            if target := targets.get(getattr(row, f"{name}_id")):
                setattr(row, name, target)
