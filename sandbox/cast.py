"""Putting a scenario's people into the database."""

from collections.abc import Sequence

from django.db import transaction

from people.models import Department, Leave, ManagerNotes, Person
from sandbox.scenario import Colleague, ScenarioError


def open_id(person_id: str) -> str:
    return f"ou_{person_id}"


def person_named(person_id: str) -> Person:
    if person := Person.objects.filter(pk=person_id).first():
        return person
    raise ScenarioError(f"there is nobody with the id {person_id!r}")


@transaction.atomic
def cast(colleagues: Sequence[Colleague]) -> None:
    """Add or change them. All exist before any is described, so a manager may come later in the list."""
    for colleague in colleagues:
        person, is_new = Person.objects.get_or_create(pk=colleague.id)
        if is_new:
            person.channel_bindings.create(channel_id=open_id(colleague.id))
    for colleague in colleagues:
        _describe(person_named(colleague.id), colleague)


def _describe(person: Person, colleague: Colleague) -> None:
    given = colleague.model_dump(exclude_unset=True, exclude={"id"})
    given |= given.pop("interaction_policy", {})
    for name, value in given.items():
        match name:
            case "name":
                person.display_name = value
            case "report_to" | "delegate":
                setattr(person, name, value and person_named(value))
            case "department":
                person.department = value and Department.objects.get_or_create(name=value)[0]
            case "manager_notes":
                ManagerNotes.objects.update_or_create(person=person, defaults=value)
            case "leave":
                person.leaves.all().delete()
                for starts_at, ends_at in value:
                    leave = Leave(person=person, starts_at=starts_at, ends_at=ends_at)
                    leave.full_clean()
                    leave.save()
            case "escalation_path":
                person.escalation_path.all().delete()
                for position, contact in enumerate(value, 1):
                    person.escalation_path.create(position=position, contact=person_named(contact))
            case _:
                setattr(person, name, value)
    person.full_clean()
    person.save()
