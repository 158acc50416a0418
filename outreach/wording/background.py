"""W1: the matter itself, for the model. This reads the database, so it comes before or after a decision."""

from django.utils.translation import gettext as _

from concerns.titles import headline
from facts.matching import nameable
from outreach.matter import Matter
from people.context import build_person_context_slice
from people.models import Person

MOST_DEPENDENCIES = 5
# Of the reader's `concern` slice, what helps with wording. The rest is about limits and chains, which code decides.
OF_THE_READER = (
    *("name", "language", "org_level", "title", "department", "communication_style", "tone_hint", "preferences"),
    *("work_style", "responsibilities", "decision_scope", "current_focus"),
)


def background_of(matter: Matter) -> list[str]:
    item = matter.item
    lines = [_("About it: %(note)s") % {"note": item.note}] if item.note and not item.private_title else []
    waited_for = (
        nameable().filter(pk__in=item.depends_on).select_related("owner")[:MOST_DEPENDENCIES] if item.depends_on else ()
    )
    return lines + [
        _("It depends on “%(title)s”, which is still open (%(name)s)")
        % {"title": headline(each.title), "name": each.owner or "-"}
        for each in waited_for
    ]


def reader_of(person: Person) -> dict[str, str]:
    return {
        name: value for name, value in build_person_context_slice(person.pk, "concern").items() if name in OF_THE_READER
    }
