from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console import charts as figures
from console import roles
from console.search import SearchForm


@roles.only(roles.is_hr)
def charts(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    concerns = form.narrow(roles.visible_concerns(request))
    resolved, median_hours = figures.time_to_resolve(concerns)
    context = {
        "form": form,
        "total": concerns.count(),
        "rates": figures.rates(concerns),
        "resolved": resolved,
        "median_hours": median_hours,
        "cards": figures.cards_a_day(concerns),
        "held": figures.held_back(concerns),
    }
    return render(request, "console/charts.html", context)
