"""The roles, and the people whom each may see and edit."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from outreach.managing import approvals_for
from people.models import Person
from people.org import people_under

View = Callable[..., HttpResponse]


def person_of(request: HttpRequest) -> Person | None:
    """Someone who has left keeps nothing that came with their place in the company."""
    person: Person | None = getattr(request.user, "person", None)
    return None if person is None or person.has_left else person


def require_person(request: HttpRequest) -> Person:
    if person := person_of(request):
        return person
    raise PermissionDenied


def is_admin(request: HttpRequest) -> bool:
    return request.user.is_superuser


def is_hr(request: HttpRequest) -> bool:
    """The directory marks leavers by itself, so nobody is there to take them out of the group."""
    person: Person | None = getattr(request.user, "person", None)
    return request.user.has_perm("concerns.view_concern") and not (person and person.has_left)


def is_employee(request: HttpRequest) -> bool:
    return person_of(request) is not None


def manages(request: HttpRequest) -> bool:
    """A delegate may have no team of their own, and still be asked for approval."""
    person = person_of(request)
    return is_admin(request) or bool(person and (person.direct_reports.exists() or approvals_for(person).exists()))


def has_team(request: HttpRequest) -> bool:
    person = person_of(request)
    return person is not None and person.direct_reports.exists()


def enters_admin(request: HttpRequest) -> bool:
    return request.user.is_active and (request.user.is_staff or is_admin(request) or has_team(request))


def sees_everyone(request: HttpRequest) -> bool:
    return is_hr(request) or request.user.has_perm("people.view_person")


def team(request: HttpRequest) -> QuerySet[Person]:
    person = person_of(request)
    return people_under(person) if person else Person.objects.none()


def self_and_team(request: HttpRequest) -> QuerySet[Person]:
    person = person_of(request)
    return team(request) | Person.objects.filter(pk=person and person.pk)


def visible_people(request: HttpRequest) -> QuerySet[Person]:
    return Person.objects.all() if sees_everyone(request) else self_and_team(request)


def editable_people(request: HttpRequest) -> QuerySet[Person]:
    return Person.objects.all() if is_admin(request) else team(request)


def may_read_notes(request: HttpRequest, person: Person) -> bool:
    return editable_people(request).filter(pk=person.pk).exists()


def only(is_allowed: Callable[[HttpRequest], bool]) -> Callable[[View], View]:
    """Send a stranger to log in, and refuse a user for whom the page is not meant."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if not is_allowed(request):
                raise PermissionDenied
            return view(request, **kwargs)

        return never_cache(login_required(guarded))

    return decorate
