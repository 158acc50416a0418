"""Who holds a piece of work (L8). Handing a matter over does not change whom its source names."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from concerns.models import Concern, Turn
from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Person


def reported_done() -> QuerySet[Concern]:
    """Those that were closed on someone's word, while the source has said open ever since (A1)."""
    unchanged = {"item__state": WorkItem.State.OPEN, "closed_revision": F("item__revision")}
    return Concern.objects.filter(state=Concern.State.CLOSED, reason=Reason.SAID_DONE, **unchanged)


def current_concerns() -> QuerySet[Concern]:
    """Those that say where their item stands."""
    return Concern.objects.exclude(state=Concern.State.CLOSED) | reported_done()


def holding_turns(concerns: QuerySet[Concern]) -> QuerySet[Turn]:
    """The last live turn of each. A blocker is only waited for, and holds nothing."""
    live = Turn.objects.filter(is_over=False, blocks=None)
    later = live.filter(concern=OuterRef("concern"), pk__gt=OuterRef("pk"))
    return live.filter(~Exists(later), concern__in=concerns)


def held_by(person: Person) -> QuerySet[WorkItem]:
    """Open items: their own unless handed on, and those handed to them."""
    had_a_turn = Turn.objects.filter(person=person).values("concern")
    turns = holding_turns(current_concerns().filter(pk__in=had_a_turn))
    theirs = Q(owner=person) | Q(pk__in=turns.filter(person=person).values("concern__item"))
    handed_on = turns.exclude(person=person).values("concern__item")
    return WorkItem.objects.filter(theirs, state=WorkItem.State.OPEN).exclude(pk__in=handed_on)
