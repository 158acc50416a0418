"""Having concerns looked at again, because something that their timers and chains rest on has changed."""

from collections.abc import Collection

from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone

from concerns.lifecycle import open_concerns
from concerns.models import Concern, Intent, Turn
from people.models import Person
from people.org import people_under


def look_again(concerns: QuerySet[Concern]) -> None:
    in_lock_order = concerns.select_for_update(no_key=True).order_by("pk").values("pk")
    # Those already due keep their place in line, or a run of changes would never let the last have their turn.
    now = timezone.now()
    Concern.objects.filter(pk__in=in_lock_order).update(due_at=Case(When(due_at__lt=now, then="due_at"), default=now))


def touched_by(person_ids: Collection[str]) -> QuerySet[Person]:
    """They themselves, and everyone whose chain they are part of or stand in for."""
    seats = Person.objects.filter(Q(pk__in=person_ids) | Q(delegate__in=person_ids))
    found = Q(pk__in=seats.values("pk")) | Q(pk__in=Person.objects.filter(escalation_path__contact__in=seats))
    for manager in seats.filter(direct_reports__isnull=False).distinct():
        found |= Q(pk__in=people_under(manager).values("pk"))
    return Person.objects.filter(found)


def look_again_for(people: QuerySet[Person] | None) -> None:
    """At every concern and notice that involves them. None is the whole company."""
    concerns, unsent = open_concerns(), Intent.objects.filter(status__in=Intent.UNSENT)
    notices = unsent.filter(concern=None).exclude(status=Intent.Status.CARDED)
    if people is not None:
        turns = Turn.objects.filter(person__in=people, is_over=False)
        written_to = unsent.filter(recipient__in=people)
        involved = Q(pk__in=turns.values("concern")) | Q(pk__in=written_to.values("concern"))
        concerns = concerns.filter(Q(owner__in=people) | Q(holder__in=people) | involved)
        notices = notices.filter(Q(recipient__in=people) | Q(about__in=people) | Q(kind=Intent.Kind.SENSITIVE))
    # A closed concern can still have something to say, and who should hear it may be anyone.
    look_again(concerns | Concern.objects.filter(pk__in=unsent.filter(concern__state="closed").values("concern")))
    call_to_the_gate(notices)


def call_to_the_gate(intents: QuerySet[Intent]) -> None:
    """One that is locked is being looked at already, and waiting for it could end in a deadlock."""
    free = intents.select_for_update(no_key=True, skip_locked=True, of=["self"]).order_by().values("pk")
    Intent.objects.filter(pk__in=free).update(check_at=timezone.now())
