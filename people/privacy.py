"""How an app tells retention and erasure what to do with its tables: by a `SCRUBBER` in its own `scrubbing.py`.

As a rule the words go and the rows stay, with their keys, so that history reads on and a repeat is known.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model, Q, QuerySet

from people.models import Person

# It reads the same in every language.
REMOVED = "[…]"


@dataclass(frozen=True)
class Expiry:
    name: str
    # Those from before that moment that still hold their text.
    rows: Callable[[datetime], QuerySet[Any]]
    scrub: Callable[[QuerySet[Any]], object]
    days_setting: str = "QINGHAI_KEEP_TEXT_DAYS"


@dataclass(frozen=True)
class Leaver:
    """Someone who is being erased. Their record is still whole."""

    person: Person
    open_ids: list[str]
    # What their login is called from now on.
    new_username: str

    def cut_from(self, mentions: Mapping[str, str]) -> dict[str, str]:
        return {name: open_id for name, open_id in mentions.items() if open_id not in self.open_ids}


@dataclass(frozen=True)
class Scrubber:
    # The models whose text or people retention or erasure reaches. Erasure also does what deleting the person would.
    covers: Collection[str] = ()
    # The others that hold text or a person, each with the reason why it can stay.
    harmless: Mapping[str, str] = field(default_factory=dict)
    expiries: Collection[Expiry] = ()
    # Rows of any app that this one still needs. They do not expire, however old.
    in_use: Callable[[], Iterable[tuple[type[Model], Q]]] = tuple
    # Why a person cannot be erased yet, and what to do first.
    objection: Callable[[Person], str | None] = lambda person: None
    erase: Callable[[Leaver], None] = lambda leaver: None


def forget_edits(model: type[Model], ids: Iterable[object]) -> None:
    """The admin's log keeps the name that a row had when it was edited."""
    kind = ContentType.objects.get_for_model(model, for_concrete_model=False)
    LogEntry.objects.filter(content_type=kind, object_id__in=[str(each) for each in ids]).delete()
