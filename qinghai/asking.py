"""Taking an operator's word at the command line, typed or piped."""

import sys
from contextlib import suppress
from getpass import getpass

from django.core.management import CommandError
from django.db.models import Q

from people.models import Person


def ask(question: str, default: str = "") -> str:
    """An empty line, or the end of the input, takes the default."""
    return _read(f"{question} [{default}]: " if default else f"{question}: ").strip() or default


def ask_secret(question: str) -> str:
    if not sys.stdin.isatty():
        return _read(f"{question}: ")
    with suppress(EOFError):
        return getpass(f"{question}: ")
    return ""


def _read(prompt: str) -> str:
    print(prompt, end="", flush=True)
    line = sys.stdin.readline()
    if not sys.stdin.isatty():
        print()
    return line.removeprefix("\ufeff").rstrip("\r\n")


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
