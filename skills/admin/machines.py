import shlex
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from redis import RedisError
from unfold.widgets import UnfoldAdminTextareaWidget

from people.admin.base import WatchedAdmin, layer
from people.admin.company import LinesField
from skills.admin.base import AdminsOnly
from skills.catalog import registry
from skills.machines import link, naming
from skills.models.machines import Machine, split_command

SYSTEMS = {"linux": "Linux", "macos": "macOS", "windows": "Windows"}
REPORTED = ["is_online", "last_seen_at", "system_name", "own_skills", "program_names"]


class CommandsField(LinesField):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(" ".join(map(_quoted, each)) for each in value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [_arguments(line) for line in super().to_python(value)]


def _arguments(line: str) -> list[str]:
    try:
        arguments = split_command(line)
    except ValueError:
        raise forms.ValidationError(_("A quote is not closed in: %s") % line) from None
    if {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>&1"}.intersection(arguments):
        raise forms.ValidationError(_("No shell runs these, so pipes and redirections do not work: %s") % line)
    return arguments


def _quoted(argument: str) -> str:
    is_plain = argument and not any(each.isspace() or each in "'\"" for each in argument)
    return argument if is_plain else shlex.quote(argument)


def _lines(kind: type[LinesField], label: Any, help_text: Any) -> LinesField:
    widget = UnfoldAdminTextareaWidget(attrs={"rows": 3})
    return kind(label=capfirst(label), required=False, help_text=help_text, widget=widget)


class MachineForm(forms.ModelForm):  # type: ignore[type-arg]
    aliases = _lines(LinesField, pgettext_lazy("machine", "other names"), _("What people also call it, one a line."))
    allowed_folders = _lines(
        LinesField, _("allowed folders"), _("Full paths, one a line. File skills reach nothing outside them.")
    )
    allowed_commands = _lines(
        CommandsField,
        _("allowed commands"),
        _("One a line, with its arguments. These run without a confirmation card."),
    )

    def clean_name(self) -> str:
        name = str(self.cleaned_data["name"])
        self._refuse_taken([name])
        return name

    def clean_aliases(self) -> list[str]:
        aliases = list(self.cleaned_data["aliases"])
        self._refuse_taken(aliases)
        return aliases

    def clean_allowed_folders(self) -> list[str]:
        folders = list(self.cleaned_data["allowed_folders"])
        system = _system_of(self.instance)
        for folder in folders:
            suits_windows = system in ("", "windows") and PureWindowsPath(folder).is_absolute()
            if not (suits_windows or (system != "windows" and PurePosixPath(folder).is_absolute())):
                raise forms.ValidationError(_("%s is not a full path on this machine.") % folder)
        return folders

    def clean_is_default(self) -> bool:
        is_default = bool(self.cleaned_data["is_default"])
        if self.instance.is_default and not is_default:
            raise forms.ValidationError(_("Make another machine the default instead."))
        if is_default and not self.cleaned_data["is_enabled"] and not self.instance.is_server:
            raise forms.ValidationError(_("The default machine has to be enabled."))
        return is_default

    def _refuse_taken(self, names: list[str]) -> None:
        Machine.server()
        for other in Machine.objects.exclude(pk=self.instance.pk).only("name", "aliases"):
            for name in names:
                if naming.key(name) in map(naming.key, [other.name, *other.aliases]):
                    text = _("%(name)s already means machine %(other)s.")
                    raise forms.ValidationError(text % {"name": name, "other": other})


@admin.register(Machine)
class MachineAdmin(AdminsOnly, WatchedAdmin):
    form = MachineForm
    list_display = ["name", "other_names", "is_enabled", "is_online", "is_default", "system_name", "last_seen_at"]

    def has_delete_permission(self, request: HttpRequest, obj: Machine | None = None) -> bool:
        return request.user.is_superuser and not (obj and (obj.is_server or obj.is_default))

    def get_queryset(self, request: HttpRequest) -> Any:
        Machine.server()
        return super().get_queryset(request)

    def get_readonly_fields(self, request: HttpRequest, obj: Machine | None = None) -> list[str]:
        if obj is None:
            return []
        # An office machine's name is the one that its worker was started with.
        return ["system_name"] if obj.is_server else ["name", *REPORTED]

    def get_fieldsets(self, request: HttpRequest, obj: Machine | None = None) -> Any:
        reported = [name for name in self.get_readonly_fields(request, obj) if name != "name"]
        return [
            layer(None, "name", "aliases", "is_enabled", "is_default"),
            layer(_("What skills may do here"), "allowed_folders", "allowed_commands", "may_capture_screen"),
            *([layer(_("What it reported"), *reported)] if reported else []),
        ]

    @admin.display(description=pgettext_lazy("machine", "other names"))
    def other_names(self, machine: Machine) -> str:
        return ", ".join(machine.aliases)

    @admin.display(description=_("online"), boolean=True)
    def is_online(self, machine: Machine) -> bool | None:
        try:
            return machine.is_server or bool(link.worker_on(machine.name))
        except RedisError:
            return None

    @admin.display(description=_("operating system"))
    def system_name(self, machine: Machine) -> str:
        return SYSTEMS.get(_system_of(machine), "-")

    @admin.display(description=_("its own skills"))
    def own_skills(self, machine: Machine) -> str:
        return ", ".join(skill["name"] for skill in machine.skills) or "-"

    @admin.display(description=_("programs"))
    def program_names(self, machine: Machine) -> str:
        count = _("%d on its PATH") % len(machine.programs)
        return format_html("<details><summary>{}</summary>{}</details>", count, " ".join(machine.programs))


def _system_of(machine: Machine) -> str:
    return registry.this_system() if machine.is_server else machine.system
