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
from people.models import Person, PersonEvent


class MergeForm(forms.Form):
    into = forms.ModelChoiceField(Person.objects.all(), label=_("The record to keep"))

    def __init__(self, data: Any, admin: ModelAdmin) -> None:
        super().__init__(data)
        field: Any = self.fields["into"]
        link: Any = Person._meta.get_field("report_to")
        field.widget = AutocompleteSelect(link, admin.admin_site, choices=field.choices)


def _merged_already(person_id: str) -> PersonEvent | None:
    merges = PersonEvent.objects.filter(kind="merged", content__person_id=person_id)
    return None if Person.objects.filter(pk=person_id).exists() else merges.last()


def _versions(*people: Person) -> str:
    return " ".join(str(each.history.values_list("pk", flat=True).first()) for each in people)


class Merging(ModelAdmin):
    actions_detail = ["merge"]

    def has_merge_permission(self, request: HttpRequest, object_id: str | None = None) -> bool:
        return request.user.is_superuser

    @action(description=_("Merge into another record"), permissions=["merge"])  # type: ignore[untyped-decorator]
    def merge(self, request: HttpRequest, object_id: str) -> HttpResponse:
        """A GET chooses the record to keep and shows the two side by side. Only a POST merges them."""
        if request.method == "POST" and (merged := _merged_already(unquote(object_id))):
            self.message_user(request, _("The two records are now one."))
            return redirect("admin:people_person_change", quote(merged.person_id))
        duplicate = get_object_or_404(Person, pk=unquote(object_id))
        form = MergeForm((request.POST if request.method == "POST" else request.GET) or None, self)
        pair = []
        if form.is_valid():
            kept = form.cleaned_data["into"]
            try:
                versions = _versions(kept, duplicate)
                if request.POST.get("versions", versions) != versions:
                    form.add_error("into", _("One of the records has changed meanwhile. Compare them again."))
                elif request.method == "POST":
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
            "versions": _versions(*pair),
        }
        return TemplateResponse(request, "admin/people/person/merge.html", context)
