"""All that someone who has left still had open, for their manager to hand over."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from console import roles
from console.forms import HandOverForm, colleague_field, is_valid
from console.open_work import described, open_work_of
from console.paging import page_of
from console.views.team import for_each, keeper
from outreach import leavers

PAGE_SIZE = 200


@roles.only(roles.manages)
def leaver(request: HttpRequest, person_id: str) -> HttpResponse:
    person = get_object_or_404(leavers.leavers_under(keeper(request)), pk=person_id)
    page = page_of(request, "page", open_work_of(person), PAGE_SIZE)
    context = {
        "person": person,
        "page": page,
        "items": described(page),
        "colleague_field": colleague_field(HandOverForm(), person),
    }
    return render(request, "console/team_leaver.html", context)


@require_POST
@roles.only(roles.manages)
def hand_over(request: HttpRequest, person_id: str) -> HttpResponse:
    person, form = get_object_or_404(leavers.leavers_under(keeper(request)), pk=person_id), HandOverForm(request.POST)
    if is_valid(request, form):
        successor, source = form.cleaned_data["colleague"], f"hand-over:{request.user.get_username()}"
        for_each(request, form.cleaned_data["item"], lambda pk: leavers.hand_over(person, pk, successor, source=source))
    return redirect("leaver", person.pk)
