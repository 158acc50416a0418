from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from people.admin.base import ModelAdmin, ReadOnly
from skills.admin.base import AdminsOnly
from skills.models.schedules import Schedule
from skills.schedules import keeping


class InForceFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "in_force"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("In force")), ("no", _("No longer in force"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(due_at__isnull=self.value() == "no") if self.value() else queryset


@admin.register(Schedule)
class ScheduleAdmin(ReadOnly, AdminsOnly, ModelAdmin):
    list_display = ["id", "person", "when", "start_of_text", "due_at", "last_outcome", "ending"]
    list_display_links = ["id", "person"]
    list_filter = [InForceFilter, "last_outcome"]
    list_select_related = ["person"]
    search_fields = ["person__display_name", "text"]
    ordering = ["-pk"]
    fields = ["person", "text", "when", "created_at", "due_at", "last_at", "last_outcome", "ending"]
    actions = ["stop"]

    @admin.display(description=_("how often"))
    def when(self, schedule: Schedule) -> str:
        zone = schedule.person.timezone
        return f"{schedule.rhythm}" + ("" if zone == settings.TIME_ZONE else f" ({zone})")

    @admin.display(description=pgettext_lazy("schedule", "request"))
    def start_of_text(self, schedule: Schedule) -> str:
        return Truncator(schedule.text).chars(30)

    @admin.action(description=_("Stop these schedules"), permissions=["view"])
    def stop(self, request: HttpRequest, chosen: QuerySet[Schedule]) -> None:
        for schedule in chosen.filter(ending=""):
            keeping.end(schedule, Schedule.Ending.STOPPED)
            self.log_change(request, schedule, str(Schedule.Ending.STOPPED.label))
        messages.success(request, _("They will not run again. Their owners have not been told."))
