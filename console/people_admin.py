"""The admin's page for people, cut down to what each role may see and edit."""

from typing import Any

from django.contrib.admin.utils import flatten_fieldsets
from django.db.models import QuerySet
from django.http import HttpRequest

from console import roles
from console.erasing_admin import Erasing
from people.admin.person import (
    PROFILE,
    BindingInline,
    EscalationPathInline,
    LeaveInline,
    ManagerNotesInline,
    PersonAdmin,
    WorkStateInline,
)
from people.models import Person
from people.models.layers import InteractionPolicy, Profile

MANAGERS_FIELDS = {field.name for layer in (Profile, InteractionPolicy) for field in layer._meta.fields}
FILTERS = {"status__exact", "org_level__exact", "department__id__exact", "department__isnull"}


class ScopedPersonAdmin(PersonAdmin, Erasing):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Person]:
        return roles.visible_people(request)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Person | None = None) -> bool:
        return roles.sees_everyone(request) or roles.has_team(request)

    def has_change_permission(self, request: HttpRequest, obj: Person | None = None) -> bool:
        if obj is None:
            return roles.is_admin(request) or roles.has_team(request)
        return roles.editable_people(request).filter(pk=obj.pk).exists()

    def has_add_permission(self, request: HttpRequest, obj: Person | None = None) -> bool:
        return roles.is_admin(request)

    has_delete_permission = has_add_permission

    def may_read_edits(self, request: HttpRequest, obj: Person) -> bool:
        return self.has_change_permission(request, obj)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django allows a filter on any column, which would let someone spell out a field that they are not shown.
        return lookup in FILTERS or bool(
            request and roles.is_admin(request) and super().lookup_allowed(lookup, value, request)
        )

    def get_fieldsets(self, request: HttpRequest, obj: Person | None = None) -> Any:
        fieldsets = super().get_fieldsets(request, obj)
        may_judge = obj is None or roles.may_read_notes(request, obj)
        return [each for each in fieldsets if each is not PROFILE or may_judge]

    def get_readonly_fields(self, request: HttpRequest, obj: Person | None = None) -> list[str]:
        if roles.is_admin(request):
            return ["person_id"]
        return [name for name in flatten_fieldsets(self.get_fieldsets(request, obj)) if name not in MANAGERS_FIELDS]

    def get_inlines(self, request: HttpRequest, obj: Person | None) -> Any:
        inlines: list[Any] = [LeaveInline, EscalationPathInline, WorkStateInline]
        if roles.is_admin(request):
            return [BindingInline, *inlines, ManagerNotesInline]
        return [ManagerNotesInline, *inlines] if obj and roles.may_read_notes(request, obj) else inlines
