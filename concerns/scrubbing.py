from collections.abc import Iterator

from django.db.models import Model, Q
from django.utils.translation import gettext as _

from concerns.lifecycle import open_concerns
from facts.models import Fact
from people.models import Person
from people.privacy import Scrubber


def under_way() -> str:
    return _("A matter, message or request of theirs is still under way. Try again when it has ended.")


def _in_use() -> Iterator[tuple[type[Model], Q]]:
    items = open_concerns().values("item")
    yield Fact, Q(fact_type=Fact.Type.OUTREACH_RESULT, item__in=items)


def _objection(person: Person) -> str | None:
    return under_way() if open_concerns().filter(owner=person).exists() else None


SCRUBBER = Scrubber(
    harmless=dict.fromkeys(["Concern", "Turn", "Intent", "Decision"], "Codes and scores, beside a person's record."),
    in_use=_in_use,
    objection=_objection,
)
