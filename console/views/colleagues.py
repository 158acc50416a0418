"""Finding a colleague whom a page's short list lacks."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse

from console import roles
from console.forms import MOST_LISTED, label_of
from facts.log import UNSTORABLE
from people.models import Person


@roles.only(lambda request: roles.is_employee(request) or roles.is_admin(request))
def search(request: HttpRequest) -> HttpResponse:
    found = Person.objects.filter(status=Person.Status.ACTIVE).select_related("department")
    for word in UNSTORABLE.sub(" ", request.GET.get("q", ""))[:100].split():
        found = found.filter(Q(display_name__icontains=word) | Q(department__name__icontains=word))
    return JsonResponse({"results": [{"id": each.pk, "label": label_of(each)} for each in found[:MOST_LISTED]]})
