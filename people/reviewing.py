"""After a change of manager, a person's own escalation path and the notes on them wait for a review."""

from django.db import transaction
from django.db.models import CharField, Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Coalesce

from people.models import EscalationStop, ManagerNotes, Person
from people.writing import add_person_event


def awaiting_review(people: QuerySet[Person]) -> QuerySet[Person]:
    """Someone with no path of their own and no notes has nothing to review."""
    notes = ManagerNotes.objects.exclude(summary="", long_term_observations="", collaboration_guidance="")
    return people.filter(_is_stale(EscalationStop.objects.all()) | _is_stale(notes), status=Person.Status.ACTIVE)


def _is_stale(rows: QuerySet[EscalationStop] | QuerySet[ManagerNotes]) -> Exists:
    # In SQL, "no manager" would be neither equal nor unequal to anything.
    theirs = rows.filter(person=OuterRef("pk")).alias(
        then=Coalesce("reviewed_under", Value(""), output_field=CharField())
    )
    return Exists(theirs.exclude(then=Coalesce("person__report_to", Value(""), output_field=CharField())))


@transaction.atomic
def mark_reviewed(person: Person, *, source: str) -> None:
    person.escalation_path.update(reviewed_under=person.report_to_id)
    ManagerNotes.objects.filter(person=person).update(reviewed_under=person.report_to_id)
    add_person_event(person.pk, "reviewed", source=source, content={"manager": person.report_to_id})
