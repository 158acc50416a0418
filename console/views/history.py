from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from concerns.models import Concern, Intent
from console import roles
from console.forms import SearchForm
from console.timeline import timeline

PAGE_SIZE = 25


@roles.only(roles.reads_history)
def history(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    concerns = roles.visible_concerns(request)
    found = _search(concerns, **form.cleaned_data) if form.is_valid() else concerns.none()
    rows = (
        found.select_related("item", "owner__department", "holder")
        .annotate(contacts=Count("intents", filter=Q(intents__status=Intent.Status.SENT)))
        .order_by("-pk")
    )
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "console/history.html", {"form": form, "page": page})


def _search(concerns: QuerySet[Concern], q: str, state: str) -> QuerySet[Concern]:
    for word in q.split():
        concerns = concerns.filter(
            Q(item__title__icontains=word)
            | Q(item__id__icontains=word)
            | Q(owner__display_name__icontains=word)
            | Q(holder__display_name__icontains=word)
            | Q(owner__department__name__icontains=word)
        )
    if state == "open":
        return concerns.exclude(state=Concern.State.CLOSED)
    return concerns.filter(state=state) if state else concerns


@roles.only(roles.reads_history)
def concern(request: HttpRequest, concern_id: int) -> HttpResponse:
    visible = roles.visible_concerns(request)
    concern = get_object_or_404(visible.select_related("item", "owner__department", "holder"), pk=concern_id)
    context = {
        "concern": concern,
        "entries": timeline(concern),
        "others": visible.filter(item=concern.item).exclude(pk=concern.pk),
        "readable_words": roles.readable_words(request, concern),
    }
    return render(request, "console/concern.html", context)
