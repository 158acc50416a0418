from typing import Any

from django.http import HttpRequest


class AdminsOnly:
    """For pages that no permission opens: they hold private words, or lead to a machine, a database or more rights."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission
