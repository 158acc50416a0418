import json
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from people.admin.base import ModelAdmin, ReadOnly, layer
from skills.admin.base import AdminsOnly
from skills.models import Run


def as_written(text: str) -> str:
    return format_html('<div class="as-written">{}</div>', text or "-")


class ScheduledFilter(admin.SimpleListFilter):
    title = _("how it was asked for")
    parameter_name = "asked"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("chat", _("In the chat")), ("schedule", _("By a schedule"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(request__is_scheduled=self.value() == "schedule") if self.value() else queryset


@admin.register(Run)
class RunAdmin(ReadOnly, AdminsOnly, ModelAdmin):
    list_display = ["created_at", "person", "skill", "shortcut", "machine", "status", "took"]
    list_display_links = ["created_at", "person"]
    list_filter = ["status", "skill", "machine", ScheduledFilter, "created_at"]
    list_select_related = ["person"]
    search_fields = ["person__display_name", "skill", "shortcut", "request__text", "result"]
    fieldsets = [
        layer(None, "person", "words", "asked", "status"),
        layer(_("The call"), "skill", "shortcut", "arguments", "shown", "machine", "sha256"),
        layer(_("What came of it"), "answer", "files"),
        layer(_("Times"), "created_at", "confirmed_at", "started_at", "ended_at"),
    ]

    @admin.display(description=_("took"))
    def took(self, run: Run) -> str:
        return f"{(run.ended_at - run.started_at).total_seconds():.1f} s" if run.started_at and run.ended_at else "-"

    @admin.display(description=pgettext_lazy("schedule", "request"))
    def words(self, run: Run) -> str:
        return as_written(run.request.text)

    @admin.display(description=_("how it was asked for"))
    def asked(self, run: Run) -> str:
        return str(_("By a schedule") if run.request.is_scheduled else _("In the chat"))

    @admin.display(description=_("arguments"))
    def arguments(self, run: Run) -> str:
        return as_written(json.dumps(run.args, ensure_ascii=False, indent=2) if run.args else "")

    @admin.display(description=_("shown with the arguments"))
    def shown(self, run: Run) -> str:
        return as_written(run.details)

    @admin.display(description=_("SHA-256 of the skill's files"))
    def sha256(self, run: Run) -> str:
        return as_written(run.digest)

    @admin.display(description=_("result"))
    def answer(self, run: Run) -> str:
        return as_written(run.result)

    @admin.display(description=_("files"))
    def files(self, run: Run) -> str:
        return as_written("\n".join(run.file_names))
