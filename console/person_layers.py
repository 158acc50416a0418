"""A person's record as a page shows it: the seven layers, each a list of labelled values."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Field, Model
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from people.context import build_person_context_slice
from people.models import ManagerNotes, Person, WorkState
from people.models.layers import Channel

# What managers think of someone, as against what is so.
JUDGEMENTS = {"risks", "trust_level", "recent_risk_flags"}
NAMING_PEOPLE = ("manager_person_id", "direct_reports", "collaborators", "escalation_path")
MODELS: dict[str, type[Model]] = {"work_state": WorkState, "manager_notes": ManagerNotes}
MOST_NAMES = 30


@dataclass(frozen=True)
class Layer:
    name: str
    title: str
    rows: list[tuple[str, Any]]


def record_of(person: Person, *, with_notes: bool, with_ids: bool) -> dict[str, dict[str, Any]]:
    """By layer, with other people by name. `with_ids` is for their accounts in channels and other systems."""
    whole = build_person_context_slice(person.pk, "dashboard")
    record = {name: layer for name, layer in whole.items() if name in _titles()}
    bindings = whole["channel_bindings"]
    record["identity"]["channel_bindings"] = [
        f"{Channel(each['channel']).label} {each['channel_id'] if with_ids else ''}".strip() for each in bindings
    ]
    record["interaction_policy"] |= {
        "delegate": person.delegate and str(person.delegate),
        **{name: getattr(person, name) for name in ("timezone", "work_hours_start", "work_hours_end")},
    }
    _name_people(record)
    hidden = (set() if with_notes else JUDGEMENTS | {"manager_notes"}) | (set() if with_ids else {"external_ids"})
    return {
        name: {field: value for field, value in layer.items() if field not in hidden}
        for name, layer in record.items()
        if name not in hidden
    }


def layers_of(record: dict[str, dict[str, Any]]) -> list[Layer]:
    """What is empty is left out."""
    return [
        Layer(
            name, title, [_row(name, *pair) for pair in record[name].items() if pair[1] not in (None, "", (), [], {})]
        )
        for name, title in _titles().items()
        if name in record
    ]


def _titles() -> dict[str, str]:
    return {
        "identity": _("Identity"),
        "org": _("Place in the company"),
        "profile": _("Working profile"),
        "work_scope": _("Scope of work"),
        "work_state": capfirst(_("work state")),
        "manager_notes": capfirst(_("manager's notes")),
        "interaction_policy": _("How to contact them"),
    }


def _name_people(record: dict[str, dict[str, Any]]) -> None:
    manager = record["org"]["manager_person_id"]
    record["org"]["manager_person_id"] = [manager] if manager else []
    places = [(layer, field) for layer in record.values() for field in NAMING_PEOPLE if field in layer]
    ids = {pk for layer, field in places for pk in layer[field]}
    names = dict(Person.objects.filter(pk__in=ids).values_list("pk", "display_name"))
    for layer, field in places:
        layer[field] = [names[pk] for pk in layer[field]]
    record["org"]["report_to"] = next(iter(record["org"].pop("manager_person_id")), None)


def _row(layer: str, name: str, value: Any) -> tuple[str, Any]:
    field = MODELS.get(layer, Person)._meta.get_field(name)
    if isinstance(field, Field):
        label, choices = str(field.verbose_name), dict(field.flatchoices)
    else:
        relations = {
            "channel_bindings": _("channel bindings"),
            "direct_reports": _("direct reports"),
            "escalation_path": _("own escalation path"),
        }
        label, choices = relations[name], {}
    return capfirst(label), choices.get(value, value) if choices else _shown(value)


def _shown(value: Any) -> Any:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, dict):
        value = [f"{system}: {key}" for system, key in value.items()]
    if isinstance(value, list | tuple):
        return "\n".join(map(str, value[:MOST_NAMES])) + ("\n…" if len(value) > MOST_NAMES else "")
    return value
