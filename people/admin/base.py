"""The base classes that every app's admin pages share."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import models
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from unfold.widgets import UnfoldAdminTextareaWidget

from connectors.faults import for_the_reader
from people.admin.guarding import ModelAdmin, StackedInline, TabularInline
from people.edits import edits_in

__all__ = [
    "SHORT_TEXT",
    "ModelAdmin",
    "ReadOnly",
    "StackedInline",
    "TabularInline",
    "WatchedAdmin",
    "fault_in",
    "layer",
]

SHORT_TEXT: Any = {models.TextField: {"widget": UnfoldAdminTextareaWidget(attrs={"rows": 3})}}


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class WatchedAdmin(ModelAdmin):
    # Deleting in bulk skips Watched.delete, and would leave timers stale.
    actions: Any = None

    def may_read_edits(self, request: HttpRequest, obj: Any) -> bool:
        return self.has_view_permission(request, obj)

    def histories(self, request: HttpRequest, obj: Any) -> list[models.QuerySet[Any]]:
        return [obj.history.all()]

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """Django's own page knows only of edits made in the admin, and not what they changed."""
        if not hasattr(self.model, "history"):
            return super().history_view(request, object_id, extra_context)
        if not self.has_view_permission(request):
            raise PermissionDenied
        obj = self.get_object(request, unquote(object_id))
        if obj is None:
            raise Http404
        if not self.may_read_edits(request, obj):
            raise PermissionDenied
        context = self.admin_site.each_context(request) | {
            "title": _("Edits to %(name)s") % {"name": obj},
            "page": Paginator(edits_in(self.histories(request, obj)), 50).get_page(request.GET.get("page")),
            "module_name": self.opts.verbose_name_plural,
            "object": obj,
            "opts": self.opts,
        }
        return TemplateResponse(request, "admin/edits.html", context)


def fault_in(name: str, label: Any) -> Any:
    """A column or a read-only field that shows a stored fault in the reader's language."""
    return admin.display(lambda page, row: for_the_reader(getattr(row, name)) or "-", description=label)


def layer(title: Any, *fields: str) -> Any:
    return title, {"fields": fields}
