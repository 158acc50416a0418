"""The draft, live and paused switch, and what to read before using it."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from concerns.models import Intent
from console import roles
from console.paging import page_of
from console.sheets import has_moved
from operations import checkup
from outreach.models import Message, Section
from people.forms import stale
from people.models import Policy

PAGE_SIZE = 25


class ModeForm(forms.ModelForm):  # type: ignore[type-arg]
    """What the switch showed."""

    class Meta:
        model = Policy
        fields = ["mode"]


def switch(policy: Policy) -> dict[str, object]:
    return {"policy": policy, "seen": stale.seen(ModeForm(instance=policy))}


def drafts_to_read(request: HttpRequest, policy: Policy) -> QuerySet[Message]:
    """Once Qinghai is live, only those for departments outside the pilot."""
    rows = roles.visible_messages(request).filter(status=Message.Status.DRAFT, is_private=False)
    if policy.mode != Policy.Mode.LIVE:
        return rows
    standing = Section.objects.filter(intent__status=Intent.Status.DRAFTED).values("message")
    return rows.filter(pk__in=standing) if policy.live_departments.exists() else rows.none()


def _pilot() -> str:
    return " ".join(str(each.pk) for each in Policy.current().live_departments.all())


@roles.only(roles.is_admin)
def drafts(request: HttpRequest) -> HttpResponse:
    policy = Policy.current()
    rows = drafts_to_read(request, policy).select_related("recipient").prefetch_related("sections").order_by("-pk")
    page = page_of(request, "page", rows, PAGE_SIZE)
    coming = Intent.objects.filter(status=Intent.Status.WAITING, concern__isnull=False)
    context = {**switch(policy), "page": page, "coming": coming.aggregate(count=Count("pk"), first=Min("check_at"))}
    return render(request, "console/health_drafts.html", context)


@roles.only(roles.is_admin)
def go_live(request: HttpRequest) -> HttpResponse:
    policy = Policy.current()
    written = drafts_to_read(request, policy)
    context = {
        **switch(policy),
        "pilot": _pilot(),
        "drafts": written.count(),
        "readers": written.values("recipient").distinct().count(),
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
        policy = Policy.objects.select_for_update(no_key=True).get(pk=Policy.current().pk)
        if policy.mode != mode:
            # Whoever wants it to stop must not have to press twice.
            if mode != Policy.Mode.PAUSED and has_moved(request, ModeForm(instance=policy)):
                return redirect("health")
            policy.mode = mode
            policy.save(update_fields=["mode"])
    messages.success(request, _("The mode is now “%(mode)s”.") % {"mode": policy.get_mode_display()})
    return redirect("health")


@require_POST
@roles.only(roles.is_admin)
@transaction.atomic
def look_ahead(request: HttpRequest) -> HttpResponse:
    policy = Policy.objects.select_for_update(no_key=True).get(pk=Policy.current().pk)
    if not policy.looks_ahead:
        policy.look_ahead()
    messages.success(request, _("That is switched on. The company policy has the details."))
    return redirect("health")
