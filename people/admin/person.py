from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from people.admin.base import SHORT_TEXT, StackedInline, TabularInline, WatchedAdmin, layer
from people.admin.merging import Merging
from people.admin.rosters import Rosters
from people.models import (
    ChannelBinding,
    EscalationStop,
    Leave,
    ManagerNotes,
    Person,
    WorkState,
)


class BindingInline(TabularInline):
    """Whoever can edit a binding can read that person's cards and answer as them."""

    model = ChannelBinding
    extra = 0
    tab = hide_title = True

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_change_permission = has_delete_permission = has_add_permission


class LeaveInline(TabularInline):
    model = Leave
    extra = 0
    tab = hide_title = True


class EscalationPathInline(TabularInline):
    model = EscalationStop
    fk_name = "person"
    autocomplete_fields = ["contact"]
    extra = 0
    tab = hide_title = True


class ManagerNotesInline(StackedInline):
    model = ManagerNotes
    readonly_fields = ["updated_by"]
    formfield_overrides = SHORT_TEXT
    can_delete = False
    tab = hide_title = True


class WorkStateInline(StackedInline):
    model = WorkState
    fields = ["employment_state", "current_focus", "recent_progress_summary", "last_progress_at"]
    formfield_overrides = SHORT_TEXT
    can_delete = False
    tab = hide_title = True


@admin.register(Person)
class PersonAdmin(Rosters, Merging, WatchedAdmin):
    list_display = ["display_name", "department", "title", "org_level", "report_to", "status", "person_id"]
    list_filter = ["status", "org_level", "department"]
    list_select_related = ["department", "report_to"]
    search_fields = ["display_name", "aliases", "person_id", "title"]
    autocomplete_fields = ["department", "report_to", "delegate", "collaborators", "user"]
    formfield_overrides = SHORT_TEXT
    fieldsets = [
        layer(
            _("Place in the company"),
            *("org_level", "report_to", "delegate", "department", "team", "title", "company_role", "is_key_person"),
        ),
        layer(
            _("How to contact them"),
            *("allow_proactive_ping", "preferred_channel", "language", "tone_hint"),
            *("max_proactive_contacts_per_day", "reply_timeout_hours"),
        ),
        layer(_("Working time"), "timezone", "work_hours_start", "work_hours_end"),
        layer(_("Scope of work"), "responsibilities", "owned_projects", "decision_scope", "collaborators"),
        layer(
            _("Working profile"),
            *("work_style", "communication_style", "preferences", "strengths", "risks", "trust_level"),
        ),
    ]
    inlines = [BindingInline, LeaveInline, EscalationPathInline, WorkStateInline]

    def get_inlines(self, request: HttpRequest, obj: Person | None) -> Any:
        is_own_page = obj is not None and obj.user_id == request.user.pk
        return self.inlines if is_own_page and not request.user.is_superuser else [*self.inlines, ManagerNotesInline]

    def get_readonly_fields(self, request: HttpRequest, obj: Person | None = None) -> list[str]:
        return ["person_id"] if request.user.is_superuser else ["person_id", "user"]

    def get_fieldsets(self, request: HttpRequest, obj: Person | None = None) -> Any:
        # The id on an empty form is not the one that the person would be saved with.
        known_as = ["display_name", "person_id"] if obj else ["display_name"]
        return [layer(_("Identity"), *known_as, "aliases", "status", "user"), *self.fieldsets]

    def has_delete_permission(self, request: HttpRequest, obj: Person | None = None) -> bool:
        # The page that confirms it lists the person's work items, sensitive ones too.
        return request.user.is_superuser

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        if formset.model is ManagerNotes:
            for notes in formset.forms:
                notes.instance.updated_by = request.user.get_username()
        formset.save()
