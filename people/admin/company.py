from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldBooleanWidget

from people import pilot
from people.admin.base import WatchedAdmin, layer
from people.models import (
    CalendarDay,
    Department,
    Policy,
)


class MayGoLiveForm(forms.ModelForm):  # type: ignore[type-arg]
    is_confirmed = forms.BooleanField(
        label=_("Yes, go live"),
        required=False,
        widget=UnfoldBooleanWidget,
        help_text=_("Needed only for a change that makes Qinghai write to more people."),
    )

    def require_yes(self, departments: list[Department]) -> None:
        if not self.cleaned_data["is_confirmed"]:
            who = " · ".join(map(str, departments)) or _("the whole company")
            message = _("Qinghai will then write to real people in %(who)s. Tick this box if you mean that.")
            self.add_error("is_confirmed", message % {"who": who})


class DepartmentForm(MayGoLiveForm):
    def clean(self) -> None:
        super().clean()
        if self.instance.pk and pilot.would_join(self.instance, self.cleaned_data.get("parent")):
            self.require_yes([self.instance])


class PolicyForm(MayGoLiveForm):
    def clean(self) -> None:
        super().clean()
        departments = list(self.cleaned_data.get("live_departments", []))
        if pilot.goes_further(self.instance, self.cleaned_data.get("mode", ""), departments):
            self.require_yes(departments)


@admin.register(Department)
class DepartmentAdmin(WatchedAdmin):
    form = DepartmentForm
    list_display = ["name", "parent", "skill_role"]
    list_select_related = ["parent"]
    search_fields = ["name"]
    autocomplete_fields = ["parent"]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        refusal = _("%(department)s is in the pilot. Take it out of the company policy first.")
        protected += [refusal % {"department": each} for each in objs if each.is_in_the_pilot]
        return deleted, counts, permissions, protected


class LinesField(forms.CharField):
    widget = UnfoldAdminTextareaWidget

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]


@admin.register(Policy)
class PolicyAdmin(WatchedAdmin):
    form = PolicyForm
    autocomplete_fields = ["live_departments", "sensitive_recipient"]
    fieldsets = [
        layer(_("Sending"), "mode", "live_departments", "is_confirmed"),
        layer(
            _("Working time"),
            *("calendar", "work_hours_start", "work_hours_end", "lunch_break_start", "lunch_break_end"),
        ),
        layer(
            _("What is noticed"),
            *("notice_overdue", "notice_reviews", "notice_approvals", "notice_incidents", "notice_silence"),
            *("notice_quiet", "notice_danger"),
            *("overdue_grace_hours", "day_off_grace_hours", "activity_quiet_hours"),
            *("review_wait_hours", "approval_wait_hours", "pipeline_red_minutes", "silence_hours"),
            *("quiet_hours", "lookahead_hours", "repeat_days", "backlog_days"),
        ),
        layer(_("The morning brief"), "brief_at", "due_soon_hours"),
        layer(
            _("Limits on contact"),
            "daily_outreach_limit",
            "daily_relay_limit",
            "cooldown_same_topic_hours",
            "merge_window_minutes",
            "model_wait_minutes",
        ),
        layer(
            _("What people may choose for themselves"),
            *("own_hours_allowed", "own_hours_minimum", "own_limit_minimum", "own_leave_days"),
        ),
        layer(
            _("Waiting for answers"),
            *("reply_timeout_hours", "take_quiet_hours", "on_it_hours", "waiting_hours", "approval_expiry_hours"),
        ),
        layer(
            _("Emergencies"),
            *("emergency_override", "emergency_timeout_minutes", "emergency_on_it_minutes", "daily_emergency_limit"),
        ),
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
