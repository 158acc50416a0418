"""Writing what a person is doing. Every write names its source."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models, transaction

from people.models import PersonEvent, WorkState

WORK_STATE_FIELDS = {field.name for field in WorkState._meta.concrete_fields} - {"id", "person"}


def add_person_event(person_id: str, kind: str, *, source: str, content: dict[str, Any]) -> PersonEvent:
    if not source:
        raise ValueError("An event needs a source.")
    stored = json.loads(json.dumps(content, cls=DjangoJSONEncoder))
    return PersonEvent.objects.create(person_id=person_id, kind=kind, source=source[:100], content=stored)


def lock_work_state(person_id: str) -> WorkState:
    row = WorkState.objects.select_for_update(no_key=True).filter(person=person_id)
    if state := row.first():
        return state
    _start(person_id)
    return row.get()


def _start(person_id: str, **fields: Any) -> None:
    """In bulk, so that a row which nobody has edited is not listed among the edits."""
    WorkState.objects.bulk_create([WorkState(person_id=person_id, **fields)], ignore_conflicts=True)


@transaction.atomic
def update_work_state(person_id: str, *, source: str, **fields: Any) -> WorkState:
    """Change just the fields given; the lists are lists of text. A change leaves an event that names its fields."""
    if unknown := fields.keys() - WORK_STATE_FIELDS:
        raise ValueError(f"Not part of a person's work state: {', '.join(sorted(unknown))}.")
    state = lock_work_state(person_id)
    if changed := sorted(name for name, value in fields.items() if getattr(state, name) != value):
        for name in changed:
            setattr(state, name, fields[name])
        state.save(update_fields=changed)
        add_person_event(person_id, "work_state", source=source, content={"fields": changed})
    return state


def list_active_items(person_id: str, titles: list[str]) -> None:
    """This follows every change to a work item, whose fact is its record."""
    WorkState.objects.filter(pk=lock_work_state(person_id).pk).update(active_items=titles)


def note_progress(person_id: str, at: datetime) -> None:
    """This runs for every commit and comment, so it is one query as a rule, and the fact itself is its record."""
    state = WorkState.objects.filter(person=person_id)
    older = state.filter(models.Q(last_progress_at=None) | models.Q(last_progress_at__lt=at))
    if not older.update(last_progress_at=at):
        _start(person_id, last_progress_at=at)


def fill_gaps(row: models.Model, values: Mapping[str, Any]) -> bool:
    """Set the fields that still hold their defaults, without saving. False if that changed nothing."""
    blank = type(row)()
    gaps = {name: value for name, value in values.items() if value != getattr(row, name) == getattr(blank, name)}
    for name, value in gaps.items():
        setattr(row, name, value)
    return bool(gaps)
