from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget

from people.admin.base import WatchedAdmin, layer
from people.models import (
    CalendarDay,
    Department,
    Policy,
)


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
        layer(_("Sending"), "mode", "live_departments"),
        layer(
            _("Working time"),
            *("calendar", "work_hours_start", "work_hours_end", "lunch_break_start", "lunch_break_end"),
        ),
        layer(
            _("What is noticed"),
            *("notice_overdue", "notice_reviews", "notice_approvals", "notice_incidents", "notice_silence"),
            *("overdue_grace_hours", "day_off_grace_hours", "activity_quiet_hours"),
            *("review_wait_hours", "approval_wait_hours", "pipeline_red_minutes", "silence_hours", "backlog_days"),
        ),
        layer(
            _("Limits on contact"),
            "daily_outreach_limit",
            "daily_relay_limit",
            "cooldown_same_topic_hours",
            "merge_window_minutes",
        ),
        layer(
            _("What people may choose for themselves"),
            *("own_hours_allowed", "own_hours_minimum", "own_limit_minimum", "own_leave_days"),
        ),
        layer(_("Waiting for answers"), "reply_timeout_hours", "take_quiet_hours", "approval_expiry_hours"),
        layer(_("Emergencies"), "emergency_override", "emergency_timeout_minutes", "daily_emergency_limit"),
        layer(_("Sensitive topics"), "sensitive_phrases", "sensitive_recipient"),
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
