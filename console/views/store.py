"""Browsing skills, uploading one, and choosing who may use it."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from console import roles, store_pages
from console.paging import page_of
from console.sheets import Sheet
from people.forms.telling import Author
from people.models import Department
from skills import library
from skills.catalog.skill import BrokenSkill
from skills.models.store import Listing, Version
from skills.store import archives, examining, listings

PAGE_SIZE = 30


class AudienceForm(forms.Form):
    everyone = forms.BooleanField(label=gettext_lazy("Whole company"), required=False)
    departments = forms.ModelMultipleChoiceField(
        Department.objects.all(), label=gettext_lazy("departments"), required=False
    )

    def __init__(self, data: Any, listing: Listing) -> None:
        stored = {"everyone": listing.is_for_everyone, "departments": list(listing.departments.all())}
        super().__init__(data, initial=stored)

    @property
    def ticked(self) -> list[int]:
        return [int(pk) for pk in self["departments"].value() or () if str(pk).isdecimal()]


def last_editor(listing: Listing) -> Author:
    return lambda move, since: listing.events.filter(at__gte=since).values_list("by", flat=True).first() or ""


def _audience(request: HttpRequest, listing: Listing) -> Sheet[AudienceForm]:
    return Sheet(request, f"audience:{listing.pk}", lambda data: AudienceForm(data, listing), last_editor(listing))


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


@roles.only(roles.uses_skills)
def store(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    found = [
        entry
        for entry in store_pages.entries(roles.visible_listings(request))
        if all(word in f"{entry.name} {entry.description}".lower() for word in query.lower().split())
    ]
    context = {
        "query": query,
        "page": page_of(request, "page", found, PAGE_SIZE),
        "waiting": roles.readable_versions(request).filter(status=Version.Status.PENDING).order_by("pk"),
        "problems": library.everything().problems if roles.is_admin(request) else [],
    }
    return render(request, "console/store/list.html", context)


@roles.only(roles.uses_skills)
def skill(request: HttpRequest, name: str) -> HttpResponse:
    entry = next((each for each in store_pages.entries(roles.visible_listings(request)) if each.name == name), None)
    if entry is None:
        raise Http404
    may_use = bool(entry.skill and roles.may_use_skill(request, entry.skill))
    context: dict[str, Any] = {"entry": entry, "listing": entry.listing, "may_use": may_use}
    try:
        live = entry.listing and entry.listing.live
        loaded = library.load(entry.skill) if entry.skill else examining.examine(live) if live else None
    except BrokenSkill as error:
        context["fault"], loaded = str(error), None
    if loaded:
        context["calls"], context["terms"] = store_pages.calls_of(loaded), store_pages.terms_of(loaded.skill)
        # Instructions for one department may hold that department's business.
        context["body"] = loaded.body if may_use or roles.is_admin(request) else ""
    if entry.listing:
        context["versions"] = roles.readable_versions(request).filter(listing=entry.listing)
    if entry.listing and roles.is_admin(request):
        context["events"] = page_of(request, "events", entry.listing.events.select_related("version"), PAGE_SIZE)
        context["departments"] = Department.objects.select_related("parent")
        context["audience"] = _audience(request, entry.listing).drawn()
    return render(request, "console/store/skill.html", context)


@roles.only(roles.uses_skills)
def upload(request: HttpRequest) -> HttpResponse:
    faults: tuple[str, ...] = ()
    if file := request.FILES.get("archive"):
        try:
            version = listings.upload(user_of(request), file.name or "", file.read(archives.LARGEST_UPLOAD + 1))
        except examining.Refused as refusal:
            faults = refusal.args
        else:
            messages.success(request, _("It is uploaded, and can run once an admin has approved it."))
            return redirect("skill_version", version.pk)
    elif request.method == "POST":
        faults = (_("Choose a zip file."),)
    limits = {
        "size": archives.LARGEST_UPLOAD // archives.MB,
        "unpacked": archives.LARGEST_UNPACKED // archives.MB,
        "files": archives.MOST_FILES,
    }
    return render(request, "console/store/upload.html", {"faults": faults, **limits})


@require_POST
@roles.only(roles.is_admin)
@transaction.atomic
def offer(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = get_object_or_404(Listing.objects.select_for_update(), pk=listing_id)
    if form := _audience(request, listing).accepted():
        chosen = form.cleaned_data
        listings.offer(user_of(request), listing, to_everyone=chosen["everyone"], departments=chosen["departments"])
        messages.success(request, _("Who may use it is saved."))
    return redirect("skill", listing.name)


@require_POST
@roles.only(roles.is_admin)
def switch(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = get_object_or_404(Listing, pk=listing_id)
    try:
        listings.switch(user_of(request), listing, on=request.POST.get("to") == "on")
    except examining.Refused as refusal:
        messages.error(request, " ".join(refusal.args))
    return redirect("skill", listing.name)
