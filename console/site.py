from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from unfold.sites import UnfoldAdminSite

from console import roles
from console.views.login import with_password


class Site(UnfoldAdminSite):  # type: ignore[misc]
    """The admin, which a manager enters without being made staff."""

    def has_permission(self, request: HttpRequest) -> bool:
        return roles.enters_admin(request)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponseBase:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied
        return with_password(request)
