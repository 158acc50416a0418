from typing import Any

from django.contrib import admin
from django.db.models import URLField
from django.http import HttpRequest
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from facts.models.awareness import MeetingNote, TierCount
from people.admin.base import ModelAdmin, ReadOnly, fault_in
from stages.nudges import nudge

GIVEN = ["name", "held_at", "url", "text"]


@admin.register(MeetingNote)
class MeetingNoteAdmin(ModelAdmin):
    list_display = ["name", "held_at", "status", "fault"]
    list_filter = ["status"]
    search_fields = ["name"]
    fault = fault_in("error", _("what is wrong"))
    formfield_overrides = {URLField: {"assume_scheme": "https"}}
    readonly_fields = ["status", "fault", "due_at", "found", "still_waiting", "unknown_names"]

    def get_fields(self, request: HttpRequest, obj: MeetingNote | None = None) -> list[Any]:
        if obj is None:
            return GIVEN
        if obj.status == MeetingNote.Status.READ:
            return ["name", "held_at", "url", "status", "found", "still_waiting", "unknown_names"]
        return ["status", "fault", "due_at", *GIVEN]

    def has_change_permission(self, request: HttpRequest, obj: MeetingNote | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.status == MeetingNote.Status.READ)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # The rows that go with a note are bookkeeping, with nothing to show an admin.
        return [str(note) for note in objs], {MeetingNote._meta.verbose_name_plural: len(objs)}, set(), []

    def save_model(self, request: HttpRequest, obj: MeetingNote, form: Any, change: bool) -> None:
        obj.status, obj.error, obj.tries, obj.due_at = MeetingNote.Status.WAITING, "", 0, timezone.now()
        obj.save()
        nudge()

    @admin.display(description=_("promises found"))
    def found(self, note: MeetingNote) -> str:
        rows = [
            (item.owner, item.title, date_format(timezone.localtime(item.due_at), "DATETIME_FORMAT"))
            for item in note.promises.exclude(due_at=None).select_related("owner").order_by("due_at")
        ]
        return format_html_join("", "<p>{} · {} · {}</p>", rows) or "-"

    @admin.display(description=_("remarks waiting for the model"))
    def still_waiting(self, note: MeetingNote) -> int:
        return note.remarks.count()


@admin.register(TierCount)
class TierCountAdmin(ReadOnly, ModelAdmin):
    list_display = ["day", "dropped", "rules", "model", "unread"]
