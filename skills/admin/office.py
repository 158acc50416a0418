from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminPasswordWidget

from people.admin.base import ModelAdmin, layer
from skills.admin.base import AdminsOnly
from skills.models.office import DataSource, Report

# A stored password must not follow an edit to a server that it was never meant for.
DESTINATION = {"kind", "host", "port", "username", "machine"}


class DataSourceForm(forms.ModelForm):  # type: ignore[type-arg]
    # Not the model's own field, which the form would be given to show.
    new_password = forms.CharField(
        label=capfirst(_("password")),
        required=False,
        strip=False,
        max_length=255,
        widget=UnfoldAdminPasswordWidget(attrs={"autocomplete": "new-password"}),
        help_text=_("It is never shown again. Leave it empty to keep the one that is stored."),
    )

    def clean_new_password(self) -> str:
        password = str(self.cleaned_data["new_password"])
        if not password and self.instance.sealed_password and self.cleaned_data.get("kind") != DataSource.Kind.SQLITE:
            if DESTINATION.intersection(self.changed_data):
                raise forms.ValidationError(_("The connection has changed, so type the password again."))
            if self.instance.has_lost_its_key:
                raise forms.ValidationError(_("The stored password is under another data key, so type it again."))
        return password


@admin.register(DataSource)
class DataSourceAdmin(AdminsOnly, ModelAdmin):
    form = DataSourceForm
    list_display = ["name", "kind", "host", "database", "machine"]
    list_select_related = ["machine"]
    fields = ["name", "kind", "database", "host", "port", "username", "new_password", "machine"]

    def save_model(self, request: HttpRequest, obj: DataSource, form: Any, change: bool) -> None:
        if obj.kind == obj.Kind.SQLITE:
            obj.password = ""
        elif form.cleaned_data["new_password"]:
            obj.password = form.cleaned_data["new_password"]
        obj.save()


@admin.register(Report)
class ReportAdmin(AdminsOnly, ModelAdmin):
    list_display = ["name", "description", "source", "audience"]
    autocomplete_fields = ["departments"]
    fieldsets = [
        layer(None, "name", "description", "source", "sql", "usual_period"),
        layer(_("Total and chart"), "value_column", "axis_column", "series_column"),
        layer(_("Who may run it"), "is_for_everyone", "departments"),
        layer(_("Limits"), "most_rows", "most_seconds"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return Report.objects.select_related("source").prefetch_related("departments")

    @admin.display(description=_("Who may run it"))
    def audience(self, report: Report) -> str:
        names = ", ".join(map(str, report.departments.all()))
        return str(_("Every department") if report.is_for_everyone else names or _("Nobody yet"))
