"""The draft, live and paused switch, and what to read before using it."""

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from console import roles
from console.paging import page_of
from operations import checkup
from outreach.models import Message
from people.models import Policy

PAGE_SIZE = 25


def _drafts(request: HttpRequest) -> QuerySet[Message]:
    return roles.visible_messages(request).filter(status=Message.Status.DRAFT, is_private=False)


def _pilot() -> str:
    return " ".join(str(each.pk) for each in Policy.current().live_departments.all())


@roles.only(roles.is_admin)
def drafts(request: HttpRequest) -> HttpResponse:
    rows = _drafts(request).select_related("recipient").prefetch_related("sections").order_by("-pk")
    page = page_of(request, "page", rows, PAGE_SIZE)
    return render(request, "console/health_drafts.html", {"page": page, "policy": Policy.current()})


@roles.only(roles.is_admin)
def go_live(request: HttpRequest) -> HttpResponse:
    context = {
        "policy": Policy.current(),
        "pilot": _pilot(),
        "drafts": _drafts(request).count(),
        "readers": _drafts(request).values("recipient").distinct().count(),
        "has_feishu": checkup.has_feishu(),
    }
    return render(request, "console/health_go_live.html", context)


@require_POST
@roles.only(roles.is_admin)
def set_mode(request: HttpRequest) -> HttpResponse:
    mode = request.POST.get("mode", "")
    if mode not in Policy.Mode.values:
        return HttpResponseBadRequest()
    if mode == Policy.Mode.LIVE and not request.POST.get("confirmed"):
        return redirect("go_live")
    if mode == Policy.Mode.LIVE and request.POST.get("pilot", _pilot()) != _pilot():
        messages.error(request, _("The pilot has changed meanwhile. Please read this again."))
        return redirect("go_live")
    with transaction.atomic():
        policy = Policy.current()
        if policy.mode != mode:
            policy.mode = mode
            policy.save(update_fields=["mode"])
    messages.success(request, _("The mode is now “%(mode)s”.") % {"mode": policy.get_mode_display()})
    return redirect("health")
