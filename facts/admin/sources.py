from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from facts.inbox import nudge
from facts.models import Source, TrackerColumns
from people.admin import SHORT_TEXT, ModelAdmin, StackedInline

HEALTH = ["last_success_at", "last_error", "last_error_at", "due_at"]


class TrackerColumnsInline(StackedInline):
    model = TrackerColumns
    formfield_overrides = SHORT_TEXT
    extra = 0


@admin.register(Source)
class SourceAdmin(ModelAdmin):
    list_display = ["name", "kind", "is_enabled", "is_working", "last_success_at", "last_error"]
    list_filter = ["kind", "is_enabled"]
    inlines = [TrackerColumnsInline]
    actions = ["poll_now"]

    @admin.display(description=_("working"), boolean=True)
    def is_working(self, source: Source) -> bool:
        return source.is_fresh

    def get_readonly_fields(self, request: HttpRequest, obj: Source | None = None) -> list[str]:
        # Its items would otherwise pass for those of whatever it was pointed at next.
        return [*(["kind", "address"] if obj.last_success_at else []), *HEALTH] if obj else []

    def save_model(self, request: HttpRequest, obj: Source, form: Any, change: bool) -> None:
        obj.due_at = timezone.now()
        # A poll may have finished while the form was open.
        obj.save(update_fields=[*form.changed_data, "due_at"] if change else None)

    @admin.action(description=_("Poll now"), permissions=["change"])
    def poll_now(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        sources.update(due_at=timezone.now())
        nudge()
        self.message_user(request, _("Qinghai will poll them in a moment."))
