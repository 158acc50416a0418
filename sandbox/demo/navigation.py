"""The console's navigation, with the chat page in front."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from console import navigation


def frame(request: HttpRequest) -> dict[str, Any]:
    theirs = navigation.frame(request)["frame"]
    return {"frame": theirs | {"links": lambda: [_chat(request), *theirs["links"]()]}}


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    return [{"items": [_chat(request)]}, *navigation.sidebar(request)]


def _chat(request: HttpRequest) -> dict[str, Any]:
    link = reverse("chat")
    return {"title": _("Try the chat"), "link": link, "icon": "chat", "is_current": request.path.startswith(link)}
