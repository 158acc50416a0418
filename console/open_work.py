"""A person's open work, whether or not any of it needs attention."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from concerns.models import Concern
from concerns.titles import sensitive_topic_in
from facts.models import WorkItem
from people.models import Person, Policy


def open_work_of(person: Person) -> QuerySet[WorkItem]:
    """A sensitive concern on which nobody answered was ended by its title, perhaps on the model's reading alone."""
    by_title = Concern.objects.filter(item=OuterRef("pk"), answers=None).exclude(sensitive_topic="")
    return person.items.filter(state=WorkItem.State.OPEN).annotate(had_sensitive_title=Exists(by_title))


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


def _is_withheld(item: Any, policy: Policy) -> bool:
    return item.had_sensitive_title or sensitive_topic_in(item.title, policy) is not None
