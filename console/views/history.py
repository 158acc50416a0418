from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from console import export, roles
from console.checklist import checklist
from console.paging import page_of
from console.search import SearchForm, as_listed
from console.timeline import timeline
from outreach.models import Message

PAGE_SIZE = 25
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@roles.only(roles.reads_history)
def history(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    found = form.narrow(roles.visible_concerns(request))
    page = page_of(request, "page", as_listed(found, form), PAGE_SIZE)
    is_new = not page.paginator.count and not form.has_changed()
    context = {
        "form": form,
        "page": page,
        "picked": form.messages().filter(concern__in=found).count() if form.picks_messages else 0,
        "checklist": checklist() if is_new else [],
        "is_hr": roles.is_hr(request),
        "most_rows": export.MOST_ROWS,
    }
    return render(request, "console/history.html", context)


@roles.only(roles.reads_history)
def export_history(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    found = form.narrow(roles.visible_concerns(request))
    back = redirect(f"{reverse('history')}?{request.GET.urlencode()}")
    if not form.is_valid():
        return back
    if found.count() > export.MOST_ROWS:
        fault = _("An export holds at most %(n)s rows. Narrow the filters first.")
        messages.error(request, fault % {"n": export.MOST_ROWS})
        return back
    disposition = content_disposition_header(True, f"outreach-{timezone.localdate()}.xlsx")
    return HttpResponse(
        export.as_xlsx(found, form.messages()), content_type=XLSX, headers={"Content-Disposition": disposition}
    )


@roles.only(lambda request: roles.reads_history(request) or roles.is_employee(request))
def concern(request: HttpRequest, concern_id: int) -> HttpResponse:
    visible = roles.visible_concerns(request)
    concern = get_object_or_404(visible.select_related("item", "owner__department", "holder"), pk=concern_id)
    # HR reads this matter's part of a card even where another matter on that card is hidden from them.
    cards = Message.objects.all() if roles.is_hr(request) else roles.visible_messages(request)
    context = {
        "concern": concern,
        "entries": timeline(concern, cards),
        "others": visible.filter(item=concern.item).exclude(pk=concern.pk),
        "readable_words": roles.readable_words(request, concern),
        "reads_history": roles.reads_history(request),
    }
    return render(request, "console/concern.html", context)
