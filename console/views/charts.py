from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from concerns.models import Intent
from console import charts as figures
from console import roles
from console.search import SearchForm


@roles.only(roles.is_hr)
def charts(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    concerns = form.narrow(roles.visible_concerns(request))
    sent = form.messages().filter(concern__in=concerns)
    resolved, median_hours = figures.time_to_resolve(concerns)
    context = {
        "form": form,
        "total": concerns.count(),
        "rates": figures.rates(sent),
        "resolved": resolved,
        "median_hours": median_hours,
        "cards": figures.cards_a_day(sent),
        "held": figures.held_back(sent if form.picks_messages else Intent.objects.filter(concern__in=concerns)),
    }
    return render(request, "console/charts.html", context)
