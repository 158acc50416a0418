from django.contrib.admin.utils import quote, unquote
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from operations.erasure import CannotErase, check_erasure, erase
from people.admin.merging import Merging
from people.models import Person

STILL_OPEN = _("Open matters of colleagues that still name them: %(count)s. Erase again when those have closed.")


class Erasing(Merging):
    actions_detail = [*Merging.actions_detail, "erase"]

    def has_erase_permission(self, request: HttpRequest, object_id: str | None = None) -> bool:
        leavers = Person.objects.filter(status=Person.Status.LEFT)
        return request.user.is_superuser and leavers.filter(pk=unquote(object_id or "")).exists()

    @action(description=_("Erase their data"), permissions=["erase"])  # type: ignore[untyped-decorator]
    def erase(self, request: HttpRequest, object_id: str) -> HttpResponse:
        """A GET says what will go. Only a POST erases."""
        person, refusal = get_object_or_404(Person, pk=unquote(object_id)), ""
        try:
            if request.method == "POST":
                still_open = erase(person.pk, by=request.user.get_username())
                self.message_user(request, _("Their data is erased."))
                if still_open:
                    self.message_user(request, STILL_OPEN % {"count": still_open}, "warning")
                return redirect("admin:people_person_change", quote(person.pk))
            check_erasure(person)
        except CannotErase as error:
            refusal = str(error)
        context = self.admin_site.each_context(request) | {
            "title": _("Erase the data of %(name)s") % {"name": person},
            "opts": self.opts,
            "person": person,
            "refusal": refusal,
        }
        return TemplateResponse(request, "admin/people/person/erase.html", context)
