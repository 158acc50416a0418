"""Reading an uploaded version's files, and deciding on it."""

from pathlib import PurePosixPath
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from console import roles, store_pages
from console.forms import is_valid
from console.sheets import has_moved
from console.views.store import last_editor, user_of
from people.forms import stale
from skills.catalog.skill import BrokenSkill
from skills.models.store import StoredFile, Version
from skills.store import comparing, examining, listings, shelf


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=500, required=False)


class StandingForm(forms.Form):
    """What the page showed, on which an admin decides."""

    status = forms.ChoiceField(label=gettext_lazy("status"), choices=Version.Status.choices)
    live = forms.CharField(label=gettext_lazy("version in use"))

    def __init__(self, version: Version) -> None:
        super().__init__(initial={"status": version.status, "live": str(version.listing.live or "")})


@roles.only(roles.uses_skills)
def version(request: HttpRequest, version_id: int) -> HttpResponse:
    readable = roles.readable_versions(request)
    shown = get_object_or_404(readable, pk=version_id)
    # Comparing shows the other version's lines too, so it must be one that the reader may open.
    base = readable.exclude(pk=shown.pk).filter(pk=shown.listing.live_id or 0).first()
    files, ids = shelf.files_of(shown), dict(shown.files.values_list("path", "pk"))
    compared = comparing.compare(files, shelf.files_of(base) if base else files)
    context: dict[str, Any] = {
        "version": shown,
        "listing": shown.listing,
        "base": base,
        "seen": stale.seen(StandingForm(shown)),
        "files": [(each, ids.get(each.path)) for each in compared],
        "events": shown.events.reverse(),
    }
    try:
        loaded = examining.examine(shown)
        context |= {"calls": store_pages.calls_of(loaded), "terms": store_pages.terms_of(loaded.skill)}
    except BrokenSkill as error:
        context["fault"] = str(error)
    return render(request, "console/store/version.html", context)


@roles.only(roles.uses_skills)
def file(request: HttpRequest, file_id: int) -> HttpResponse:
    """As plain text or as a download, so that no uploaded page or script runs in a reader's browser."""
    stored = get_object_or_404(StoredFile, pk=file_id, version__in=roles.readable_versions(request))
    text = comparing.readable(bytes(stored.data))
    if text is not None:
        return HttpResponse(text, content_type="text/plain; charset=utf-8")
    disposition = content_disposition_header(True, PurePosixPath(stored.path).name)
    return HttpResponse(
        bytes(stored.data), content_type="application/octet-stream", headers={"Content-Disposition": disposition}
    )


@require_POST
@roles.only(roles.is_admin)
def put_in_use(request: HttpRequest, version_id: int) -> HttpResponse:
    chosen = get_object_or_404(Version, pk=version_id)
    if chosen.listing.live != chosen and has_moved(request, StandingForm(chosen), last_editor(chosen.listing)):
        return redirect("skill_version", chosen.pk)
    try:
        listings.put_in_use(user_of(request), chosen, request.POST.get("digest", ""))
    except examining.Refused as refusal:
        return _refused(request, chosen, refusal)
    messages.success(request, _("%(version)s is now the version in use.") % {"version": chosen})
    return redirect("skill", chosen.listing.name)


@require_POST
@roles.only(roles.is_admin)
def turn_down(request: HttpRequest, version_id: int) -> HttpResponse:
    chosen, form = get_object_or_404(Version, pk=version_id), ReasonForm(request.POST)
    try:
        if is_valid(request, form):
            listings.turn_down(user_of(request), chosen, form.cleaned_data["reason"])
    except examining.Refused as refusal:
        return _refused(request, chosen, refusal)
    return redirect("skill_version", chosen.pk)


def _refused(request: HttpRequest, chosen: Version, refusal: examining.Refused) -> HttpResponse:
    for fault in refusal.args:
        messages.error(request, fault)
    return redirect("skill_version", chosen.pk)
