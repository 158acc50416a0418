"""Admin pages that need the roles, and those of other people's models, redone in the admin's theme."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission, User
from django.db.models import QuerySet
from django.forms import ModelMultipleChoiceField
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_celery_beat import admin as beat_admin
from rest_framework.authtoken import admin as token_admin
from rest_framework.authtoken.models import TokenProxy
from unfold import forms
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from connectors.models import ModelCall
from console import roles
from console.models import ApiToken
from console.people_admin import ScopedPersonAdmin
from facts.admin.records import FactAdmin
from facts.models import Fact
from people.admin.base import ModelAdmin, ReadOnly
from people.models import Person
from skills.admin.base import AdminsOnly

VERBS = {"view": _("may view"), "add": _("may add"), "change": _("may change"), "delete": _("may delete")}
GRANTABLE = {
    **dict.fromkeys(["department", "calendarday"], VERBS.keys()),
    "workitem": ("view", "add", "change"),
    "policy": ("view", "change"),
    **dict.fromkeys(["concern", "decision", "fact", "message", "teamhold", "modelcall", "person"], ("view",)),
}

# Importing those admin modules has registered their own pages, which the theme would draw badly.
admin.site.unregister(
    [
        *(User, Group, TokenProxy, beat_admin.PeriodicTask),
        *(beat_admin.ClockedSchedule, beat_admin.CrontabSchedule),
        *(beat_admin.IntervalSchedule, beat_admin.SolarSchedule),
    ]
)
admin.site.register(Person, ScopedPersonAdmin)


@admin.register(Fact)
class ScopedFactAdmin(FactAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Fact]:
        return super().get_queryset(request).exclude(roles.touches_on_silence())


@admin.register(User)
class UserAdmin(AdminsOnly, auth_admin.UserAdmin, ModelAdmin):  # type: ignore[type-arg,misc]
    form = forms.UserChangeForm
    add_form = forms.UserCreationForm
    change_password_form = forms.AdminPasswordChangeForm
    list_display = ["username", "person", "is_active", "is_staff", "is_superuser", "last_login"]
    list_select_related = ["person"]
    readonly_fields = ["last_login", "date_joined"]
    filter_horizontal = []
    autocomplete_fields = ["groups"]
    fieldsets = [
        (None, {"fields": ["username", "password", "last_login", "date_joined"]}),
        (_("Permissions"), {"fields": ["is_active", "is_staff", "is_superuser", "groups"]}),
    ]


class PermissionsField(ModelMultipleChoiceField):  # type: ignore[type-arg]
    """Only the permissions that some page heeds, and in the reader's language, which Django's own names are not."""

    widget = UnfoldAdminCheckboxSelectMultipleWidget

    def __init__(self) -> None:
        codenames = [f"{verb}_{model}" for model, verbs in GRANTABLE.items() for verb in verbs]
        super().__init__(Permission.objects.filter(codename__in=codenames), label=_("Permissions"), required=False)

    def label_from_instance(self, permission: Permission) -> str:
        return f"{permission.content_type.name} · {VERBS[permission.codename.split('_')[0]]}"


@admin.register(Group)
class GroupAdmin(AdminsOnly, ModelAdmin):
    search_fields = ["name"]
    ordering = ["name"]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> PermissionsField:
        return PermissionsField()


@admin.register(ApiToken)
class TokenAdmin(AdminsOnly, token_admin.TokenAdmin, ModelAdmin):
    """For revoking tokens. `qinghai api_token` makes them."""

    list_display = ["user", "created"]
    list_filter = []
    fields = readonly_fields = ("user", "created")
    has_add_permission = has_change_permission = ReadOnly.has_add_permission


@admin.register(beat_admin.PeriodicTask)
class PeriodicTaskAdmin(ReadOnly, AdminsOnly, ModelAdmin):
    """Read-only, because the scheduler rewrites these rows from the settings whenever it starts."""

    list_display = fields = ("name", "scheduler", "enabled", "last_run_at", "total_run_count")

    @admin.display(description=_("Schedule"))
    def scheduler(self, task: Any) -> str:
        return str(task.scheduler)


@admin.register(ModelCall)
class ModelCallAdmin(ReadOnly, ModelAdmin):
    list_display = ["called_at", "purpose", "model", "outcome", "tokens_in", "tokens_out", "duration"]
    list_filter = ["outcome", "purpose"]
    ordering = ["-pk"]
