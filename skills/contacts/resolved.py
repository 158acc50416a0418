"""The ids that resolution has returned in a conversation. A call may name no others."""

from typing import Any

from django.utils import timezone

from people.models import Person
from skills.catalog.actions import Action
from skills.contacts.search import label
from skills.kit import Result
from skills.models import Contact, Request
from skills.trust import CONVERSATION, conversation

MOST_CARRIED = 3


def remember(request: Request, colleague: Person, is_certain: bool) -> Result:
    Contact.objects.filter(person=request.person, resolved_at__lt=timezone.now() - CONVERSATION).delete()
    Contact.objects.create(person=request.person, colleague=colleague, is_certain=is_certain, request=request)
    return Result(label(colleague), data=describe(colleague))


def describe(colleague: Person) -> dict[str, str]:
    return {
        "contact_id": colleague.pk,
        "name": colleague.display_name,
        "department": str(colleague.department or ""),
        "title": colleague.title,
    }


def find(request: Request, contact_id: str) -> Contact | None:
    recent = Contact.objects.filter(person=request.person, resolved_at__gte=timezone.now() - CONVERSATION)
    return recent.filter(colleague=contact_id, colleague__status=Person.Status.ACTIVE).order_by("pk").last()


def is_certain(request: Request, contact_id: str) -> bool:
    """The person named or chose them for this very request, or for the one just before, which led up to it."""
    contact = find(request, contact_id)
    if contact is None or not contact.is_certain:
        return False
    # A search of its own shows that this request has another target.
    return contact.request == request or (
        contact.request == _previous(request) and not request.runs.filter(shortcut="search_contacts").exists()
    )


def just_before(request: Request) -> list[dict[str, str]]:
    """So that "给张三发消息", a choice, and then the words need no second list."""
    previous = None if request.group else _previous(request)
    contacts = Contact.objects.filter(request=previous).select_related("colleague") if previous else ()
    return [describe(contact.colleague) for contact in contacts[:MOST_CARRIED]]


def _previous(request: Request) -> Request | None:
    return conversation(request).filter(pk__lt=request.pk).last()


def named_in(action: Action, args: dict[str, Any]) -> list[str]:
    given = [args.get(parameter.name) for parameter in action.parameters if parameter.is_contact]
    return [each for value in given if value for each in ([value] if isinstance(value, str) else value)]
