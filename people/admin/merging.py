from typing import Any

from django import forms
from django.contrib.admin.utils import quote, unquote
from django.contrib.admin.widgets import AutocompleteSelect
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from people.admin.base import ModelAdmin
from people.merging import CannotMerge, check_merge, merge_people
from people.models import Person


class MergeForm(forms.Form):
    into = forms.ModelChoiceField(Person.objects.all(), label=_("The record to keep"))

    def __init__(self, data: Any, admin: ModelAdmin) -> None:
        super().__init__(data)
        field: Any = self.fields["into"]
        link: Any = Person._meta.get_field("report_to")
        field.widget = AutocompleteSelect(link, admin.admin_site, choices=field.choices)


class Merging(ModelAdmin):
    actions_detail = ["merge"]

    def has_merge_permission(self, request: HttpRequest, object_id: str | None = None) -> bool:
        return request.user.is_superuser

    @action(description=_("Merge into another record"), permissions=["merge"])  # type: ignore[untyped-decorator]
    def merge(self, request: HttpRequest, object_id: str) -> HttpResponse:
        """A GET chooses the record to keep and shows the two side by side. Only a POST merges them."""
        duplicate = get_object_or_404(Person, pk=unquote(object_id))
        form = MergeForm((request.POST if request.method == "POST" else request.GET) or None, self)
        pair = []
        if form.is_valid():
            kept = form.cleaned_data["into"]
            try:
                if request.method == "POST":
                    merge_people(kept.pk, duplicate.pk, by=request.user.get_username())
                    self.message_user(request, _("The two records are now one."))
                    return redirect("admin:people_person_change", quote(kept.pk))
                check_merge(kept, duplicate)
                pair = [kept, duplicate]
            except CannotMerge as refusal:
                form.add_error("into", str(refusal))
        context = self.admin_site.each_context(request) | {
            "title": _("Merge %(name)s into another record") % {"name": duplicate},
            "opts": self.opts,
            "form": form,
            "media": self.media + form.media,
            "pair": pair,
        }
        return TemplateResponse(request, "admin/people/person/merge.html", context)
