"""Writing what a person is doing. Every write names its source."""

import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction

from people.models import PersonEvent, WorkState

WORK_STATE_FIELDS = {field.name for field in WorkState._meta.concrete_fields} - {"id", "person"}


def add_person_event(person_id: str, kind: str, *, source: str, content: dict[str, Any]) -> PersonEvent:
    if not source:
        raise ValueError("An event needs a source.")
    stored = json.loads(json.dumps(content, cls=DjangoJSONEncoder))
    return PersonEvent.objects.create(person_id=person_id, kind=kind, source=source[:100], content=stored)


def lock_work_state(person_id: str) -> WorkState:
    return WorkState.objects.select_for_update(no_key=True).get_or_create(person_id=person_id)[0]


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
