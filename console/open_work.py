"""A person's open work, whether or not any of it needs attention."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from concerns.models import Concern
from concerns.titles import sensitive_topic_in
from console.work_rows import rows_by_item
from facts.models import WorkItem
from outreach.overview.holding import held_by
from outreach.overview.standings import Survey
from people.models import Person, Policy


def open_work_of(person: Person) -> QuerySet[WorkItem]:
    return _marked(person.items.filter(state=WorkItem.State.OPEN))


def work_held_by(person: Person) -> QuerySet[WorkItem]:
    return _marked(held_by(person))


def _marked(items: QuerySet[WorkItem]) -> QuerySet[WorkItem]:
    """A sensitive concern on which nobody answered was ended by its title, perhaps on the model's reading alone."""
    by_title = Concern.objects.filter(item=OuterRef("pk"), answers=None).exclude(sensitive_topic="")
    return items.annotate(had_sensitive_title=Exists(by_title))


def described(items: Iterable[Any]) -> list[dict[str, Any]]:
    """For items from `open_work_of`. One with a sensitive title is listed without it, and without its link."""
    policy = Policy.current()
    return [
        {
            "id": item.pk,
            "kind": item.get_kind_display(),
            "due": item.due,
            "priority": item.get_priority_display(),
            **({} if _is_withheld(item, policy) else {"title": item.title, "url": item.url}),
        }
        for item in items
    ]


def described_with_rows(items: Iterable[Any]) -> list[dict[str, Any]]:
    """Each that is not withheld also says where it stands."""
    listed = described(items)
    rows = rows_by_item((each["id"] for each in listed if "title" in each), Survey(focus=()))
    return [each | {"row": rows.get(each["id"])} for each in listed]


def _is_withheld(item: Any, policy: Policy) -> bool:
    return item.had_sensitive_title or sensitive_topic_in(item.title, policy) is not None
