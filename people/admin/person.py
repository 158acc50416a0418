from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from simple_history.utils import bulk_update_with_history

from people.admin.base import SHORT_TEXT, StackedInline, TabularInline, WatchedAdmin, layer
from people.admin.merging import Merging
from people.admin.rosters import Rosters
from people.directory import unbound_people
from people.models import (
    ChannelBinding,
    EscalationStop,
    Leave,
    ManagerNotes,
    Person,
    WorkState,
)


class PartOfPerson:
    """A tab that only an admin edits. Whoever is given it by `get_inlines` may read it."""

    tab = hide_title = True

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_change_permission = has_delete_permission = has_add_permission


class BindingInline(PartOfPerson, TabularInline):
    """Whoever can edit a binding can read that person's cards, answer as them and log in as them."""

    model = ChannelBinding
    extra = 0


class LeaveInline(PartOfPerson, TabularInline):
    model = Leave
    extra = 0


class EscalationPathInline(PartOfPerson, TabularInline):
    model = EscalationStop
    fk_name = "person"
    autocomplete_fields = ["contact"]
    extra = 0


class ManagerNotesInline(PartOfPerson, StackedInline):
    model = ManagerNotes
    fk_name = "person"
    readonly_fields = ["updated_by"]
    formfield_overrides = SHORT_TEXT
    can_delete = False
    has_add_permission = has_change_permission = PartOfPerson.has_view_permission


class WorkStateInline(PartOfPerson, StackedInline):
    model = WorkState
    fields = ["employment_state", "current_focus", "recent_progress_summary", "last_progress_at"]
    readonly_fields = ["last_progress_at"]
    formfield_overrides = SHORT_TEXT
    can_delete = False


PROFILE = layer(
    _("Working profile"),
    *("work_style", "communication_style", "preferences", "strengths", "risks", "trust_level"),
)


class UnboundFilter(admin.SimpleListFilter):
    title = _("channel bindings")
    parameter_name = "unbound"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Active, with no account"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Person]) -> QuerySet[Person]:
        return queryset.filter(pk__in=unbound_people()) if self.value() else queryset


def _giving(role: str, label: Any) -> Any:
    @transaction.atomic
    def give(model_admin: "PersonAdmin", request: HttpRequest, chosen: QuerySet[Person]) -> None:
        changed = list(Person.objects.filter(pk__in=chosen).exclude(skill_role=role).select_for_update(no_key=True))
        for person in changed:
            person.skill_role = role
        bulk_update_with_history(changed, Person, ["skill_role"], batch_size=500, default_user=request.user)
        model_admin.message_user(request, _("People whose skill role has changed: %(n)d.") % {"n": len(changed)})

    give.__name__ = f"skills_{role or 'default'}"
    return admin.action(give, permissions=["roster"], description=format_lazy("{}: {}", _("Skills"), label))


class PersonAdmin(Rosters, Merging, WatchedAdmin):
    """The layout. The console registers it, adding who may see and edit whom."""

    list_display = ["display_name", "department", "title", "org_level", "report_to", "status", "person_id"]
    list_filter = ["status", "org_level", ("department", admin.RelatedOnlyFieldListFilter)]
    actions = [_giving(role, label) for role, label in [*Person.SkillRole.choices, ("", _("As their department"))]]
    list_select_related = ["department", "report_to"]
    search_fields = ["display_name", "aliases", "person_id", "title"]
    autocomplete_fields = ["department", "report_to", "delegate", "collaborators", "user"]
    formfield_overrides = SHORT_TEXT
    fieldsets = [
        layer(
            _("Place in the company"),
            *("org_level", "report_to", "delegate", "department", "team", "title", "company_role", "is_key_person"),
        ),
        layer(
            _("How to contact them"),
            *("allow_proactive_ping", "preferred_channel", "language", "tone_hint"),
            *("max_proactive_contacts_per_day", "reply_timeout_hours"),
        ),
        layer(_("Working time"), "timezone", "work_hours_start", "work_hours_end", "wants_brief", "brief_at"),
        layer(_("Scope of work"), "responsibilities", "owned_projects", "decision_scope", "collaborators"),
        PROFILE,
    ]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        # Deleting in bulk skips Watched.delete, and would leave timers stale.
        return {name: action for name, action in super().get_actions(request).items() if name != "delete_selected"}

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [*self.list_filter, *([UnboundFilter, "skill_role"] if request.user.is_superuser else [])]

    def get_fieldsets(self, request: HttpRequest, obj: Person | None = None) -> Any:
        # The id on an empty form is not the one that the person would be saved with.
        known_as = ["display_name", "person_id"] if obj else ["display_name"]
        return [layer(_("Identity"), *known_as, "aliases", "status", "user", "skill_role"), *self.fieldsets]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Naming the records would show whether the person was ever asked about silence.
        doomed, counts, forbidden, protected = super().get_deleted_objects(objs, request)
        in_use = [_("Work, messages or colleagues refer to this person. Mark them as having left instead.")]
        return doomed, counts, forbidden, in_use if protected else []

    def histories(self, request: HttpRequest, obj: Person) -> list[QuerySet[Any]]:
        parts = [inline.model.history.filter(person=obj) for inline in self.get_inlines(request, obj)]
        merged = [
            content["person_id"] for content in obj.events.filter(kind="merged").values_list("content", flat=True)
        ]
        return [Person.history.filter(person_id__in=[obj.pk, *merged]), *parts]

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        if formset.model is ManagerNotes:
            for notes in formset.forms:
                notes.instance.updated_by = request.user.get_username()
        formset.save()
