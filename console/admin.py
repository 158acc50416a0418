"""Admin pages for models that have no app of ours above them, redone in the admin's theme."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_celery_beat import admin as beat_admin
from rest_framework.authtoken import admin as token_admin
from rest_framework.authtoken.models import TokenProxy
from unfold import forms

from connectors.models import ModelCall
from people.admin import ModelAdmin, ReadOnly

# Importing those admin modules has registered their own pages, which the theme would draw badly.
admin.site.unregister(
    [
        *(User, Group, TokenProxy, beat_admin.PeriodicTask),
        *(beat_admin.ClockedSchedule, beat_admin.CrontabSchedule),
        *(beat_admin.IntervalSchedule, beat_admin.SolarSchedule),
    ]
)


class ForSuperusers:
    """For pages on which anyone else could make themselves a superuser, whatever permissions they were given."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission


@admin.register(User)
class UserAdmin(ForSuperusers, auth_admin.UserAdmin, ModelAdmin):  # type: ignore[type-arg]
    form = forms.UserChangeForm
    add_form = forms.UserCreationForm
    change_password_form = forms.AdminPasswordChangeForm
    list_display = ["username", "person", "is_active", "is_staff", "is_superuser", "last_login"]
    list_select_related = ["person"]
    readonly_fields = ["last_login", "date_joined"]
    filter_horizontal = ["user_permissions"]
    autocomplete_fields = ["groups"]
    fieldsets = [
        (None, {"fields": ["username", "password", "last_login", "date_joined"]}),
        (_("Permissions"), {"fields": ["is_active", "is_staff", "is_superuser", "groups", "user_permissions"]}),
    ]
    # Deleting in bulk is rarely meant, and switching a login off keeps its record.
    actions = None


@admin.register(Group)
class GroupAdmin(ForSuperusers, auth_admin.GroupAdmin, ModelAdmin):
    pass


@admin.register(TokenProxy)
class TokenAdmin(ForSuperusers, token_admin.TokenAdmin, ModelAdmin):
    """For revoking tokens. `qinghai api_token` makes them."""

    list_display = ["user", "created"]
    list_filter = []
    fields = readonly_fields = ("user", "created")
    has_add_permission = has_change_permission = ReadOnly.has_add_permission


@admin.register(beat_admin.PeriodicTask)
class PeriodicTaskAdmin(ReadOnly, ForSuperusers, ModelAdmin):
    """Read-only, because the scheduler rewrites these rows from the settings whenever it starts."""

    list_display = fields = ("name", "task", "scheduler", "enabled", "last_run_at", "total_run_count")

    @admin.display(description=_("Schedule"))
    def scheduler(self, task: Any) -> str:
        return str(task.scheduler)


@admin.register(ModelCall)
class ModelCallAdmin(ReadOnly, ModelAdmin):
    list_display = ["called_at", "purpose", "model", "outcome", "tokens_in", "tokens_out", "duration"]
    list_filter = ["outcome", "purpose"]
    ordering = ["-pk"]
