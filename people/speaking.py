from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone, translation

from people.models import Person


@contextmanager
def as_for(person: Person) -> Iterator[None]:
    """Their language and their time zone."""
    with translation.override(person.language), timezone.override(person.timezone):
        yield
