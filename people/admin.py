"""The admin pages for people and policy, and the base classes that the other apps' pages share."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget

from people.models import (
    CalendarDay,
    ChannelBinding,
    Department,
    EscalationStop,
    Leave,
    ManagerNotes,
    Person,
    Policy,
    WorkState,
)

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


def _layer(title: Any, *fields: str) -> Any:
    return title, {"fields": fields}


@admin.register(Person)
class PersonAdmin(WatchedAdmin):
    list_display = ["display_name", "department", "title", "org_level", "report_to", "status", "person_id"]
    list_filter = ["status", "org_level", "department"]
    list_select_related = ["department", "report_to"]
    search_fields = ["display_name", "aliases", "person_id", "title"]
    autocomplete_fields = ["department", "report_to", "delegate", "collaborators", "user"]
    formfield_overrides = SHORT_TEXT
    fieldsets = [
        _layer(
            _("Place in the company"),
            *("org_level", "report_to", "delegate", "department", "team", "title", "company_role", "is_key_person"),
        ),
        _layer(
            _("How to contact them"),
            *("allow_proactive_ping", "preferred_channel", "language", "tone_hint"),
            *("max_proactive_contacts_per_day", "reply_timeout_hours"),
        ),
        _layer(_("Working time"), "timezone", "work_hours_start", "work_hours_end"),
        _layer(_("Scope of work"), "responsibilities", "owned_projects", "decision_scope", "collaborators"),
        _layer(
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
        return [_layer(_("Identity"), *known_as, "aliases", "status", "user"), *self.fieldsets]

    def has_delete_permission(self, request: HttpRequest, obj: Person | None = None) -> bool:
        # The page that confirms it lists the person's work items, sensitive ones too.
        return request.user.is_superuser

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        if formset.model is ManagerNotes:
            for notes in formset.forms:
                notes.instance.updated_by = request.user.get_username()
        formset.save()


@admin.register(Department)
class DepartmentAdmin(WatchedAdmin):
    list_display = ["name", "parent"]
    list_select_related = ["parent"]
    search_fields = ["name"]
    autocomplete_fields = ["parent"]


class LinesField(forms.CharField):
    widget = UnfoldAdminTextareaWidget

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]


@admin.register(Policy)
class PolicyAdmin(WatchedAdmin):
    autocomplete_fields = ["live_departments", "sensitive_recipient"]
    fieldsets = [
        _layer(_("Sending"), "mode", "live_departments"),
        _layer(
            _("Working time"),
            *("calendar", "work_hours_start", "work_hours_end", "lunch_break_start", "lunch_break_end"),
        ),
        _layer(
            _("What is noticed"),
            *("notice_overdue", "notice_reviews", "notice_approvals", "notice_incidents", "notice_silence"),
            *("overdue_grace_hours", "day_off_grace_hours", "activity_quiet_hours"),
            *("review_wait_hours", "approval_wait_hours", "pipeline_red_minutes", "silence_hours", "backlog_days"),
        ),
        _layer(_("Limits on contact"), "daily_outreach_limit", "cooldown_same_topic_hours", "merge_window_minutes"),
        _layer(_("Waiting for answers"), "reply_timeout_hours", "take_quiet_hours", "approval_expiry_hours"),
        _layer(_("Emergencies"), "emergency_override", "emergency_timeout_minutes", "daily_emergency_limit"),
        _layer(_("Sensitive topics"), "sensitive_phrases", "sensitive_recipient"),
    ]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> forms.Field | None:
        if db_field.name == "sensitive_phrases":
            return LinesField(label=capfirst(db_field.verbose_name), required=False, help_text=_("One phrase a line."))
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:people_policy_change", Policy.current().pk)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_add_permission


@admin.register(CalendarDay)
class CalendarDayAdmin(WatchedAdmin):
    list_display = ["day", "is_working_day", "note"]
