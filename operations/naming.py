"""Whom an operator means at the command line."""

from django.core.management import CommandError
from django.db.models import Q

from people.models import Person


def people_called(given: str) -> list[Person]:
    """By person_id, by the id of an account, or by full name."""
    known = Person.objects.exclude(status=Person.Status.PENDING)
    by_id = known.filter(Q(pk=given) | Q(channel_bindings__channel_id=given)).distinct()
    return list(by_id or known.filter(display_name__iexact=given))


def which_of(people: list[Person]) -> str:
    listed = "; ".join(f"{each.pk} ({each.department or 'no department'}, {each.status})" for each in people)
    return f"Several people have that name. Give one of these ids: {listed}."


def find_person(given: str) -> Person:
    match people_called(given):
        case [person]:
            return person
        case []:
            raise CommandError(f"Nobody on record has the name or id {given}.")
        case several:
            raise CommandError(which_of(several))
