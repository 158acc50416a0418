"""The console as others see it. Each seat is a user with that role and no more, so the product's own checks decide."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from people.models import Person

Handler = Callable[[HttpRequest], HttpResponse]

USERNAME = "demo"
IN_SESSION = "demo_seat"
# The demo's own pages, where the visitor is always themselves.
OWN_PAGES = "/chat"


class Seat(NamedTuple):
    label: Any
    person: str
    home: str


SEATS = {
    "employee": Seat(_("Employee"), "zhang", "me"),
    "manager": Seat(_("Manager"), "wu", "team"),
    "hr": Seat(_("HR"), "xu", "history"),
    USERNAME: Seat(pgettext_lazy("role", "Admin"), "he", "health"),
}


def make_users() -> str:
    """Returns the visitor's password. The others have none."""
    password = get_random_string(12)
    for name, seat in SEATS.items():
        is_visitor = name == USERNAME
        user = User.objects.create_superuser(name, password=password) if is_visitor else User.objects.create_user(name)
        Person.objects.filter(pk=seat.person).update(user=user)
    User.objects.get(username="hr").groups.add(Group.objects.get(name="HR"))
    return password


def in_the_chosen_seat(get_response: Handler) -> Handler:
    """Middleware. Only an admin can have put a seat in their session."""

    def respond(request: HttpRequest) -> HttpResponse:
        seat = request.session.get(IN_SESSION)
        if seat and not request.path.startswith(OWN_PAGES) and request.user.is_superuser:
            request.user = User.objects.filter(username=seat).first() or request.user
        return get_response(request)

    return respond
