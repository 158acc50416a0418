from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from facts.models import Source
from facts.models.gitlab import GitLabUser
from people.admin.base import ModelAdmin
from stages.nudges import nudge


class UnboundFilter(admin.SimpleListFilter):
    title = _("person")
    parameter_name = "unbound"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Bound to nobody"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[GitLabUser]) -> QuerySet[GitLabUser]:
        return queryset.filter(person=None, is_bot=False) if self.value() else queryset


class GitLabUserForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"].removeprefix("@")
        if not username or GitLabUser.objects.filter(service=Source.Kind.GITLAB, username__iexact=username).exists():
            raise forms.ValidationError(_("Give a username that is not listed yet."))
        return username


@admin.register(GitLabUser)
class GitLabUserAdmin(ModelAdmin):
    form = GitLabUserForm
    list_display = ["__str__", "name", "person", "is_bot"]
    list_filter = [UnboundFilter, "is_bot"]
    # Those who wait to be bound come first.
    ordering = ["is_bot", F("person_id").asc(nulls_first=True), "username"]
    list_select_related = ["person"]
    search_fields = ["username", "name", "person__display_name"]
    autocomplete_fields = ["person"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[GitLabUser]:
        return super().get_queryset(request).filter(service=Source.Kind.GITLAB)

    def get_fields(self, request: HttpRequest, obj: GitLabUser | None = None) -> list[Any]:
        return [*(self.get_readonly_fields(request, obj) or ["username"]), "person", "is_bot"]

    def get_readonly_fields(self, request: HttpRequest, obj: GitLabUser | None = None) -> list[str]:
        return ["username", "name", "external_id"] if obj else []

    def has_add_permission(self, request: HttpRequest, obj: GitLabUser | None = None) -> bool:
        # Whoever can bind an account can have its confidential titles sent to themselves.
        return request.user.is_superuser

    has_change_permission = has_add_permission

    def has_delete_permission(self, request: HttpRequest, obj: GitLabUser | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: GitLabUser, form: Any, change: bool) -> None:
        obj.save()
        # The poll works out every open item's owner again.
        Source.objects.filter(kind=Source.Kind.GITLAB).update(due_at=timezone.now())
        nudge()
