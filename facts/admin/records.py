import json
import re
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet, URLField
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextInputWidget

from facts import inbox
from facts.items import put_item
from facts.models import Fact, InboxEntry, WorkItem
from facts.models.items import MOST_DEPENDENCIES
from facts.phrases import has_sensitive_phrase
from facts.trackers.registry import TRACKERS
from people.admin.base import ModelAdmin, ReadOnly
from people.forms.stale import Move
from people.models import Policy


def sensitive_items() -> QuerySet[WorkItem]:
    """Items with a sensitive phrase in their title, or on which a sensitive topic has come up."""
    return WorkItem.objects.filter(has_sensitive_phrase(Policy.current()) | Q(concerns__sensitive_topic__gt=""))


class DiscreetAdmin(ModelAdmin):
    """Leaves out a sensitive item unless a superuser is looking."""

    path_to_item = "item"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = super().get_queryset(request)
        return rows if request.user.is_superuser else rows.exclude(**{f"{self.path_to_item}__in": sensitive_items()})


class IdsField(forms.CharField):
    """A list of ids, typed with spaces or commas between them."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        ids = list(dict.fromkeys(re.findall(r"[^\s,，、]+", value or "")))
        if len(ids) > MOST_DEPENDENCIES:
            raise forms.ValidationError(_("Give at most %(most)s ids.") % {"most": MOST_DEPENDENCIES})
        return ids


@admin.register(WorkItem)
class WorkItemAdmin(DiscreetAdmin):
    path_to_item = "pk"
    list_display = ["id", "title", "kind", "owner", "due", "priority", "state"]
    list_display_links = ["id", "title"]
    list_filter = ["state", "kind", "priority"]
    list_select_related = ["owner"]
    search_fields = ["id", "title", "project", "owner__display_name"]
    autocomplete_fields = ["owner"]
    formfield_overrides = {URLField: {"assume_scheme": "https"}}
    fields = [
        *("id", "title", "kind", "owner", "due_at", "due_on", "priority", "state", "stage"),
        *("project", "note", "depends_on", "url", "confidence"),
    ]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "depends_on":
            texts = {"label": capfirst(db_field.verbose_name), "help_text": db_field.help_text}
            return IdsField(required=False, widget=UnfoldAdminTextInputWidget, **texts)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    @admin.display(description=_("due"))
    def due(self, item: WorkItem) -> object:
        return item.due

    @admin.display(description=_("source"))
    def kept_by(self, item: WorkItem) -> str:
        return _("This item is kept in “%(name)s”. What cannot be edited here is changed there.") % {
            "name": item.origin
        }

    def get_fields(self, request: HttpRequest, obj: WorkItem | None = None) -> list[Any]:
        first = ["kept_by"] if obj and _owned_by_source(obj) else []
        return list(dict.fromkeys([*first, *self.fields, *self.get_readonly_fields(request, obj)]))

    def get_readonly_fields(self, request: HttpRequest, obj: WorkItem | None = None) -> list[str]:
        if obj is None:
            return []
        noted = [name for name in ("missing_since", "flagged_at", "flagged_in") if getattr(obj, name)]
        owned = ["kept_by", *sorted(names)] if (names := _owned_by_source(obj)) else []
        return ["id", *owned, "waiting_since", "first_seen_at", "last_activity_at", *noted]

    def author_of(self, move: Move, since: datetime) -> str:
        """An item is mostly changed by its source."""
        news = Fact.objects.filter(item=move.row.pk if move.row else None, fact_type=Fact.Type.ITEM)
        fact = news.filter(recorded_at__gte=since, content__has_key=move.name).last()
        return fact.source.removeprefix("admin:") if fact else ""

    def has_delete_permission(self, request: HttpRequest, obj: WorkItem | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: WorkItem, form: Any, change: bool) -> None:
        names = form.changed_data if change else form.cleaned_data.keys() - {"id"}
        put_item(obj.pk, {name: getattr(obj, name) for name in names}, source=f"admin:{request.user.get_username()}")


def _owned_by_source(item: WorkItem) -> frozenset[str]:
    """The fields that the next poll would put back."""
    tracker = TRACKERS.get(item.origin.kind) if item.origin and item.origin.is_enabled else None
    return tracker.owns if tracker else frozenset()


class FactAdmin(ReadOnly, DiscreetAdmin):
    list_display = ["id", "fact_type", "item", "person", "source", "occurred_at"]
    list_display_links = ["id", "fact_type"]
    list_filter = ["fact_type"]
    list_select_related = ["item", "person"]
    search_fields = ["item__id", "item__title", "person__display_name"]
    ordering = ["-pk"]
    # It would count the whole log a second time.
    show_full_result_count = False
    fields = readonly_fields = ("fact_type", "item", "person", "source", "occurred_at", "recorded_at", "readable")

    @admin.display(description=_("content"))
    def readable(self, fact: Fact) -> str:
        # The theme would show Chinese as escape codes.
        text = json.dumps(fact.content, ensure_ascii=False, indent=2)
        return format_html('<pre class="fact-content">{}</pre>', text)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Fact]:
        facts = super().get_queryset(request)
        if request.user.is_superuser:
            return facts
        # These name no item, so there is no telling whether they are sensitive.
        return facts.exclude(fact_type__in=[Fact.Type.MESSAGE, Fact.Type.PRESS, Fact.Type.EVENT])


@admin.register(InboxEntry)
class InboxEntryAdmin(ReadOnly, ModelAdmin):
    list_display = ["fact", "due_at", "failures", "error"]
    list_select_related = ["fact"]
    ordering = ["pk"]
    actions = ["try_again"]

    def has_view_permission(self, request: HttpRequest, obj: InboxEntry | None = None) -> bool:
        # An error can quote the words that caused it.
        return request.user.is_superuser

    @admin.action(description=_("Try again"), permissions=["view"])
    def try_again(self, request: HttpRequest, entries: QuerySet[InboxEntry]) -> None:
        inbox.try_again(entries)
        self.message_user(request, _("Qinghai will try again in a moment."))
