import re
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from connectors.faults import for_the_reader
from connectors.feishu import bitable, tasks
from facts.admin import bitable_preview
from facts.models import Source, TrackerColumns, Write
from facts.trackers.registry import TRACKERS
from people.admin.base import SHORT_TEXT, ModelAdmin, StackedInline, fault_in
from stages.nudges import nudge

Kind = Source.Kind

HEALTH = ["last_success_at", "fault", "last_error_at", "due_at", "failed_write"]
ADDRESSES = {
    Kind.GITLAB: (r"\w[\w.-]*(/\w[\w.-]*)+", _("Give the project's path, such as shop/backend, without the host.")),
    Kind.APPROVAL: (r"[\w-]+", _("Give the form's approval_code, which has only letters, digits and hyphens.")),
    Kind.CHAT: (r"oc_\w+", _("Give the group's chat_id, which starts with oc_.")),
}


def usual_address(kind: str, address: str) -> str:
    """One spelling for each place, so that none is watched twice. A ValueError says what is wrong."""
    if kind == Kind.TASK_LIST:
        return tasks.list_guid(address)
    if kind == Kind.BITABLE:
        return str(bitable.table_link(address))
    if (rule := ADDRESSES.get(Kind(kind))) and not re.fullmatch(rule[0], address, re.ASCII):
        raise ValueError(rule[1])
    return address


def usual_poll_minutes(kind: str) -> int:
    """The directory takes many calls to read, and its changes come as events."""
    return 24 * 60 if kind == Kind.DIRECTORY else 60


class SourceForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Someone who may only view a source has no fields.
        if (interval := self.fields.get("poll_minutes")) and not self.instance.pk:
            interval.required, self.initial["poll_minutes"] = False, None
            interval.widget.attrs["placeholder"] = _("1440 for the directory, otherwise 60")

    def clean_poll_minutes(self) -> int:
        given: int | None = self.cleaned_data["poll_minutes"]
        return usual_poll_minutes(self.cleaned_data.get("kind", "")) if given is None else given

    def clean_is_written_to(self) -> bool:
        is_on, tracker = (
            self.cleaned_data["is_written_to"],
            TRACKERS.get(self.cleaned_data.get("kind", self.instance.kind)),
        )
        if is_on and not (tracker and tracker.writes_to):
            raise forms.ValidationError(_("Qinghai does not write to this kind of source."))
        return bool(is_on)

    def clean_address(self) -> str:
        kind, address = self.cleaned_data.get("kind"), str(self.cleaned_data["address"])
        try:
            return usual_address(kind, address) if kind and address else address
        except ValueError as error:
            # Or the model would add that there is no address at all.
            self.instance.address = address
            raise forms.ValidationError(str(error)) from error


class ColumnsForm(forms.ModelForm):  # type: ignore[type-arg]
    """Required for a Bitable. For any other kind it is hidden, and whatever was typed in it is passed over."""

    def __init__(self, *args: Any, source: Source, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.source = source

    def has_changed(self) -> bool:
        return self.source.kind == Kind.BITABLE and super().has_changed()

    def clean_progress(self) -> str:
        if self.source.is_written_to and not self.cleaned_data["progress"]:
            raise forms.ValidationError(_("To write answers back, name a text column. It will say on whose word."))
        return str(self.cleaned_data["progress"])

    def full_clean(self) -> None:
        self.empty_permitted = self.source.kind != Kind.BITABLE
        super().full_clean()


class ColumnsFormSet(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {**super().get_form_kwargs(index), "source": self.instance}


class TrackerColumnsInline(StackedInline):
    model = TrackerColumns
    form = ColumnsForm
    formset = ColumnsFormSet
    formfield_overrides = SHORT_TEXT
    min_num = max_num = 1
    can_delete = False
    hide_title = True


@admin.register(Source)
class SourceAdmin(ModelAdmin):
    form = SourceForm
    list_display = ["name", "kind", "is_enabled", "is_working", "last_success_at", "error"]
    list_filter = ["kind", "is_enabled"]
    actions = ["poll_now"]
    fault = fault_in("last_error", _("last error"))

    class Media:
        css = {"all": ["facts/source.css"]}
        js = ["facts/source.js"]

    def get_urls(self) -> list[URLPattern]:
        preview = self.admin_site.admin_view(require_POST(self.preview_view))
        return [path("preview/", preview, name="facts_source_preview"), *super().get_urls()]

    def preview_view(self, request: HttpRequest) -> HttpResponse:
        if not (self.has_add_permission(request) or self.has_change_permission(request)):
            raise PermissionDenied
        return bitable_preview.answer(request)

    @admin.display(description=_("working"), boolean=True)
    def is_working(self, source: Source) -> bool | None:
        """Neither, while it is switched off or has yet to be tried."""
        return source.is_fresh if source.is_enabled and (source.last_success_at or source.last_error) else None

    @admin.display(description=_("what is wrong"))
    def error(self, source: Source) -> str:
        return "" if source.working_since else for_the_reader(source.last_error)

    @admin.display(description=_("last write that failed"))
    def failed_write(self, source: Source) -> str:
        write = Write.objects.filter(item__origin=source, status=Write.Status.FAILED).order_by("pk").last()
        return (
            f"{timezone.localtime(write.asked_at):%Y-%m-%d %H:%M} {write.item_id}: {for_the_reader(write.error)}"
            if write
            else "-"
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Source | None = None) -> list[str]:
        return [*(["kind", "address"] if _is_settled(obj) else []), *HEALTH] if obj else []

    def get_fields(self, request: HttpRequest, obj: Source | None = None) -> list[Any]:
        return ["name", "kind", "address", "is_enabled", "is_written_to", "poll_minutes", *(HEALTH if obj else [])]

    def get_inlines(self, request: HttpRequest, obj: Source | None) -> list[Any]:
        return [] if obj and _is_settled(obj) and obj.kind != Kind.BITABLE else [TrackerColumnsInline]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        # Deleting in bulk skips Watched.delete, and would leave timers stale.
        return {name: action for name, action in super().get_actions(request).items() if name != "delete_selected"}

    def save_model(self, request: HttpRequest, obj: Source, form: Any, change: bool) -> None:
        obj.due_at = timezone.now()
        # A poll may have finished while the form was open.
        obj.save(update_fields=[*form.changed_data, "due_at"] if change else None)
        if obj.kind != Kind.BITABLE:
            TrackerColumns.objects.filter(source=obj).delete()

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        source = self.get_object(request, unquote(object_id))
        if source and self.has_delete_permission(request, source) and source.items.exists():
            why = _("This source cannot be deleted, because the history of its work items needs it. Switch it off.")
            self.message_user(request, why, messages.WARNING)
            return redirect("admin:facts_source_change", source.pk)
        return super().delete_view(request, object_id, extra_context)

    @admin.action(description=_("Poll now"), permissions=["change"])
    def poll_now(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        if sources.filter(is_enabled=True).update(due_at=timezone.now()):
            nudge()
            self.message_user(request, _("Qinghai will poll them in a moment."))
        if sources.filter(is_enabled=False).exists():
            self.message_user(request, _("A source that is switched off is not polled."), messages.WARNING)


def _is_settled(source: Source) -> bool:
    """From then on it stays what it is. Its items would otherwise pass for those of whatever it was pointed at next."""
    return bool(source.last_success_at or source.items.exists())
