"""The base classes that every app's admin pages share."""

from typing import TYPE_CHECKING, Any

from django.contrib import admin
from django.db import models
from django.http import HttpRequest
from unfold.widgets import UnfoldAdminTextareaWidget

__all__ = ["SHORT_TEXT", "ModelAdmin", "ReadOnly", "StackedInline", "TabularInline", "WatchedAdmin", "layer"]

if TYPE_CHECKING:
    # Unfold ships no types, and its classes extend these.
    ModelAdmin = admin.ModelAdmin[Any]
    StackedInline = admin.StackedInline[Any, Any]
    TabularInline = admin.TabularInline[Any, Any]
else:
    from unfold.admin import ModelAdmin, StackedInline, TabularInline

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
    actions = None


def layer(title: Any, *fields: str) -> Any:
    return title, {"fields": fields}
