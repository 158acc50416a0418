from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from concerns.models import Concern, Decision
from facts.admin.records import DiscreetAdmin
from people.admin.base import ReadOnly


@admin.register(Concern)
class ConcernAdmin(ReadOnly, DiscreetAdmin):
    list_display = ["item", "owner", "holder", "state", "reason", "opened_at", "timeline"]
    list_filter = ["state"]
    list_select_related = ["item", "owner", "holder"]
    search_fields = ["item__id", "item__title", "owner__display_name"]
    ordering = ["-pk"]
    fields = [
        *("item", "timeline", "owner", "holder", "topic", "state", "reason", "sensitive_topic"),
        *("opened_at", "due_at", "closed_at"),
    ]

    @admin.display(description=_("Timeline"))
    def timeline(self, concern: Concern) -> str:
        address = reverse("concern", args=[concern.pk])
        return format_html('<a class="text-primary-600" href="{}">{}</a>', address, _("Read the timeline"))


@admin.register(Decision)
class DecisionAdmin(ReadOnly, DiscreetAdmin):
    list_display = fields = ("at", "item", "action", "reason", "person", "until")
    list_filter = ["action"]
    list_select_related = ["item", "person"]
    search_fields = ["item__id", "item__title", "person__display_name"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Decision]:
        """Those about notices would show who was asked about silence."""
        return super().get_queryset(request).exclude(item=None)
