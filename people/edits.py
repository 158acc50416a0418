"""Who changed what and when, read from the versions that django-simple-history keeps."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from simple_history.models import HistoricalRecords

DELETED = "-"


@dataclass(frozen=True)
class Difference:
    field: Any
    old: Any
    new: Any


@dataclass(frozen=True)
class Edit:
    at: datetime
    user: Any
    subject: str
    action: str
    differences: list[Difference]


def edits_in(histories: Iterable[QuerySet[Any]]) -> list[Edit]:
    """Newest first. A save that changed nothing is left out."""
    edits = [edit for versions in histories for edit in _edits(versions)]
    return sorted(edits, key=lambda edit: edit.at)[::-1]


def _edits(versions: QuerySet[Any]) -> Iterator[Edit]:
    model = versions.model.instance_type
    fields = [field for field in model._meta.fields if field.editable and not field.primary_key]
    fields = [field for field in fields if field.name not in ("person", *versions.model._history_excluded_fields)]
    links = [field.name for field in fields if field.is_relation]
    members = {field: _members(versions, field) for field in versions.model._history_m2m_fields}
    latest: dict[Any, dict[Any, Any]] = {}
    for version in versions.select_related("history_user__person", *links).order_by("history_date", "history_id"):
        row = getattr(version, model._meta.pk.attname)
        values = {field: _value(version, field) for field in fields}
        values |= {field: by_version[version.pk] for field, by_version in members.items()}
        if version.history_type == DELETED:
            before, after = values, {}
        else:
            before, after = latest.get(row, {}), values
        latest[row] = after
        if differences := _differences(before, after):
            action = version.get_history_type_display()
            yield Edit(version.history_date, version.history_user, model._meta.verbose_name, action, differences)


def _value(version: Any, field: Any) -> Any:
    if field.is_relation:
        # What it pointed to may be gone.
        return getattr(version, field.name, None) or getattr(version, field.attname)
    value = getattr(version, field.name)
    return dict(field.flatchoices).get(value, value) if field.choices else value


def _members(versions: QuerySet[Any], field: Any) -> dict[int, list[Any]]:
    """What a many-to-many field held in each version."""
    link, members = field.m2m_reverse_field_name(), defaultdict(list)
    rows = HistoricalRecords.m2m_models[field].objects.filter(history__in=versions.values("pk"))
    for row in rows.select_related(link).order_by(f"{link}_id"):
        members[row.history_id].append(_value(row, row._meta.get_field(link)))
    return members


def _differences(before: dict[Any, Any], after: dict[Any, Any]) -> list[Difference]:
    pairs = ((field, _shown(before.get(field)), _shown(after.get(field))) for field in before | after)
    return [Difference(field, old, new) for field, old, new in pairs if old != new]


def _shown(value: Any) -> Any:
    if isinstance(value, dict):
        value = [f"{key}: {each}" for key, each in value.items()]
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else value
