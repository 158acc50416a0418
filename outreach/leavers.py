"""What someone who has left still had open, and passing it on. A manager of None is an admin, for any team."""

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from facts.items import hand_over_item
from facts.models import WorkItem
from outreach.answers import Refused
from people.models import Person
from people.org import team_of


def leavers_under(manager: Person | None) -> QuerySet[Person]:
    leavers = Person.objects.filter(status=Person.Status.LEFT)
    return leavers.filter(pk__in=team_of(manager)) if manager else leavers


def with_open_work(people: QuerySet[Person]) -> QuerySet[Person]:
    counted = people.filter(items__in=_open_work()).annotate(open_items=Count("items"))
    return counted.order_by("display_name", "pk")


@transaction.atomic
def hand_over(leaver: Person, item_id: str, successor: Person, *, source: str) -> None:
    """The successor becomes its owner, and so is asked as any owner is: when it needs attention."""
    if successor.has_left:
        raise Refused(_("Please choose a colleague who is with the company."))
    item = _open_work().select_for_update(no_key=True).filter(pk=item_id, owner=leaver).first()
    if item is None:
        raise Refused(_("This is no longer open, or has another owner by now."))
    hand_over_item(item, successor, source=source)


def _open_work() -> QuerySet[WorkItem]:
    return WorkItem.objects.filter(state=WorkItem.State.OPEN)
