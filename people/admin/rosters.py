import base64
import hashlib
from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action
from unfold.widgets import UnfoldAdminFileFieldWidget

from people.admin.base import ModelAdmin
from people.rosters import exporting, reading
from people.rosters.columns import CHOICES, HEADERS, RosterError, spelling
from people.rosters.importing import PlanChanged, import_roster
from people.rosters.planning import Entry, Plan, plan_import

PREVIEWED_ROWS = 200
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class UploadForm(forms.Form):
    file = forms.FileField(label=_("Roster file"), widget=UnfoldAdminFileFieldWidget)


class Rosters(ModelAdmin):
    actions_list = ["import_roster", "export_xlsx", "export_csv"]

    def has_roster_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    @action(description=_("Import"), url_path="import", permissions=["roster"])  # type: ignore[untyped-decorator]
    def import_roster(self, request: HttpRequest) -> HttpResponse:
        context = self.admin_site.each_context(request) | {
            "title": _("Import a roster"),
            "opts": self.opts,
            "form": UploadForm(),
            "columns": ", ".join(_header(column) for column in HEADERS),
            "megabytes": reading.MOST_MEGABYTES,
            "most_rows": reading.MOST_ROWS,
        }
        try:
            if "confirm" in request.POST:
                data = _previewed(request)
                try:
                    plan = import_roster(data, cast(User, request.user), expected=request.POST.get("plan"))
                except PlanChanged as refusal:
                    context |= _preview(request, data) | {"problems": refusal.problems}
                else:
                    self.message_user(request, str(plan))
                    return redirect("admin:people_person_changelist")
            elif upload := request.FILES.get("file"):
                context |= _preview(request, reading.read_bytes(upload))
        except RosterError as refusal:
            context["problems"] = refusal.problems
        return TemplateResponse(request, "admin/people/person/import.html", context)

    @action(description=_("Export xlsx"), url_path="export.xlsx", permissions=["roster"])  # type: ignore[untyped-decorator]
    def export_xlsx(self, request: HttpRequest) -> HttpResponse:
        return _download(exporting.as_xlsx(), "people.xlsx", XLSX)

    @action(description=_("Export CSV"), url_path="export.csv", permissions=["roster"])  # type: ignore[untyped-decorator]
    def export_csv(self, request: HttpRequest) -> HttpResponse:
        return _download(exporting.as_csv(), "people.csv", "text/csv; charset=utf-8")


def _download(data: bytes, name: str, content_type: str) -> HttpResponse:
    return HttpResponse(data, content_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def _preview(request: HttpRequest, data: bytes) -> dict[str, Any]:
    """The file waits in the login's session. Its digest keeps one tab from confirming what another uploaded."""
    plan, digest = plan_import(data), hashlib.sha256(data).hexdigest()
    entries = [*plan.updated, *plan.added]
    if entries:
        request.session["roster"] = {digest: base64.b64encode(data).decode()}
    rows = [(entry, _changes(entry, plan)) for entry in entries[:PREVIEWED_ROWS]]
    return {"plan": plan, "digest": digest, "rows": rows, "more": len(entries) - len(rows)}


def _previewed(request: HttpRequest) -> bytes:
    if request.POST["confirm"] not in request.session.get("roster", {}):
        raise RosterError(str(_("This preview is out of date. Choose the file again.")))
    return base64.b64decode(request.session.pop("roster")[request.POST["confirm"]])


def _header(column: str) -> str:
    return spelling(HEADERS[column])


def _changes(entry: Entry, plan: Plan) -> list[tuple[str, str, str]]:
    def shown(column: str, value: str) -> str:
        if value in CHOICES.get(column, ()):
            return spelling(CHOICES[column][value])
        return plan.names.get(value, value) if column == "manager" else value

    before = entry.before or {}
    columns = [column for column in entry.changed if before or column not in ("name", "person_id")]
    return [(_header(each), shown(each, before.get(each, "")), shown(each, entry.after[each])) for each in columns]
