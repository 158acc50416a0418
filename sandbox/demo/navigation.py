"""The console's navigation, with the chat page in front."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from console import navigation
from sandbox.demo.seats import IN_SESSION, SEATS


def frame(request: HttpRequest) -> dict[str, Any]:
    theirs = navigation.frame(request)["frame"]
    is_visitor = hasattr(request, "user") and (request.user.is_superuser or IN_SESSION in request.session)
    ours = {"links": lambda: [_chat(request), *theirs["links"]()], "seats": SEATS, "is_visitor": is_visitor}
    return {"frame": theirs | ours}


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    return [{"items": [_chat(request)]}, *navigation.sidebar(request)]


def _chat(request: HttpRequest) -> dict[str, Any]:
    link = reverse("chat")
    return {"title": _("Try the chat"), "link": link, "icon": "chat", "is_current": request.path.startswith(link)}
