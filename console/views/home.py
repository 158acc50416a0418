from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from console.navigation import pages_for


@login_required
def home(request: HttpRequest) -> HttpResponse:
    if pages := pages_for(request):
        return redirect(pages[0]["link"])
    return redirect("admin:index") if request.user.is_staff else render(request, "console/no_role.html")
