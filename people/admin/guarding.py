"""Every admin form notices that its record has moved on, questions a slip, and acts once on two presses."""

import json
from copy import copy
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.contrib.admin.utils import unquote
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.forms import BaseForm, ModelForm, PasswordInput
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.crypto import salted_hmac
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from people.forms import stale
from people.forms.doubts import HELD, Careful, to_confirm
from people.forms.telling import author_of, not_saved, told

if TYPE_CHECKING:
    # Unfold ships no types, and its classes extend these.
    Themed = admin.ModelAdmin[Any]
    ThemedInline = admin.StackedInline[Any, Any]
    ThemedTable = admin.TabularInline[Any, Any]
else:
    from unfold.admin import ModelAdmin as Themed
    from unfold.admin import StackedInline as ThemedInline
    from unfold.admin import TabularInline as ThemedTable


class CarefulModelForm(Careful, ModelForm):  # type: ignore[type-arg]
    pass


class StackedInline(ThemedInline):
    form: Any = CarefulModelForm


class TabularInline(ThemedTable):
    form: Any = CarefulModelForm


class ModelAdmin(Themed):
    change_form_before_template = "admin/guards.html"

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = kwargs.get("form", self.form)
        return super().get_form(request, obj, change, **kwargs | {"form": type(form.__name__, (Careful, form), {})})

    def author_of(self, move: stale.Move, since: datetime) -> str:
        return author_of(move, since)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        view = super().changeform_view
        if request.method != "POST":
            page = view(request, object_id, form_url, extra_context)
            return _with(page, seen=stale.seen(*_forms_on(page))) if isinstance(page, TemplateResponse) else page
        with transaction.atomic():
            _lock(User.objects.filter(username=request.user.get_username()))
            if earlier := self._earlier_press(request):
                self.message_user(request, _("That was saved already."))
                return redirect(earlier.get_admin_url() or "admin:index")
            if object_id and (row := self.get_object(request, unquote(object_id))):
                _lock(self.model._base_manager.filter(pk=row.pk))
            looking = copy(request)
            looking.method = "GET"
            now = view(looking, object_id, form_url, extra_context)
            if not isinstance(now, TemplateResponse):
                return now
            seen, moved = stale.seen(*_forms_on(now)), self._merge(request, now) if object_id else []
            page = view(request, object_id, form_url, extra_context)
        if not isinstance(page, TemplateResponse) or "adminform" not in (page.context_data or {}):
            return page
        form, formsets = _forms_on(page)
        doubts = to_confirm(request.POST, [form, *(each for formset in formsets for each in formset)])
        return _with(page, seen=seen, moved=moved, to_confirm=doubts)

    def construct_change_message(self, request: HttpRequest, form: Any, formsets: Any, add: bool = False) -> Any:
        changes = super().construct_change_message(request, form, formsets, add)
        return [*changes, {"press": _press(request)}] if stale.SEEN in request.POST else changes

    def get_deleted_objects(self, objs: Any, request: Any) -> Any:
        """Django asks this to draw a confirmation, of one row or of many, and again before it acts on the yes."""
        moved = [line for row in objs for line in self._moved_since_asked(request, row)]
        if moved and request.POST.get("post"):
            again = _("This changed while your page was open, so nothing is deleted yet. Check it, and confirm again.")
            self.message_user(request, " ".join([*moved, again]), messages.WARNING)
            # Without its yes, Django asks again.
            request.POST = QueryDict()
        return super().get_deleted_objects(objs, request)

    def _moved_since_asked(self, request: HttpRequest, row: Any) -> list[str]:
        """What was shown is kept in the session, as the theme's confirmations have no room for an input of ours."""
        form, key = self.get_form(request, row, change=True)(instance=row), f"deleting:{self.opts.label}:{row.pk}"
        size = sum(super().get_deleted_objects([row], request)[1].values())
        seen, size_then = request.session.get(key, ("", size))
        request.session[key] = stale.seen(form), size
        lines = told(stale.moved(QueryDict(urlencode({stale.SEEN: seen})), form), self.author_of)
        if size > size_then:
            lines.append(_("More would be deleted with “%(name)s” now.") % {"name": row})
        return lines

    def _earlier_press(self, request: HttpRequest) -> LogEntry | None:
        mine = LogEntry.objects.filter(user=request.user.pk)
        return mine.filter(change_message__contains=_press(request)).first() if stale.SEEN in request.POST else None

    def _merge(self, request: Any, now: TemplateResponse) -> list[str]:
        merge = stale.merged(request.POST, *_forms_on(now))
        if merge.moves:
            merge.data[HELD] = "yes"
        request.POST = merge.data
        # A password is never written into a page.
        secrets = [each for each in _forms_on(now)[0] if isinstance(each.field.widget, PasswordInput)]
        retype = [_("Type the password again.") for each in secrets if merge.data.get(each.html_name)]
        return [*told(merge, self.author_of), not_saved(), *retype] if merge.moves else []


def _forms_on(page: Any) -> tuple[BaseForm, list[stale.Formset]]:
    inlines = page.context_data["inline_admin_formsets"]
    return page.context_data["adminform"].form, [each.formset for each in inlines if each.has_change_permission]


def _with(page: Any, **context: Any) -> HttpResponse:
    page.context_data |= context
    return page  # type: ignore[no-any-return]


def _lock(rows: QuerySet[Any]) -> None:
    list(rows.select_for_update(no_key=True).values_list("pk"))


def _press(request: Any) -> str:
    """The same for two presses on one page, if nothing was typed in between. Keyed, as a form may hold a password."""
    if not hasattr(request, "press"):
        sent = sorted((name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken")
        request.press = salted_hmac("press", json.dumps([request.path, sent]), algorithm="sha256").hexdigest()[:32]
    return str(request.press)
