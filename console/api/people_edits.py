"""Writing a person through the API."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from django.core.exceptions import ValidationError as ModelValidationError
from django.db import transaction
from rest_framework.serializers import ValidationError, as_serializer_error

from console.api.people_serializers import PersonSerializer
from people.models import ChannelBinding, EscalationStop, ManagerNotes, Person


@transaction.atomic
def save_person(person_id: str | None, data: Any, *, editor: str) -> Person:
    """Create a person, or change the fields given, all or none. Raises ValidationError."""
    known = Person.objects.select_for_update(no_key=True).get(pk=person_id) if person_id else None
    serializer = PersonSerializer(known, data=data, partial=known is not None)
    serializer.is_valid(raise_exception=True)
    if data.get("person_id", person_id) != person_id:
        raise ValidationError({"person_id": ["Qinghai gives each person their id, and it never changes."]})

    fields = dict(serializer.validated_data)
    related = {
        name: fields.pop(name) for name in ("collaborators", "escalation_path", "channel_bindings") & fields.keys()
    }
    notes = fields.pop("manager_notes", {})
    person = known or Person()
    if _assign(person, fields) or known is None:
        _check(person, serializer)
        person.save()
    if "collaborators" in related:
        person.collaborators.set(related["collaborators"])
    if "escalation_path" in related:
        _set_escalation_path(person, related["escalation_path"])
    if "channel_bindings" in related:
        _set_bindings(person, related["channel_bindings"])
    _set_notes(person, notes, editor)
    return person


def _assign(row: Person | ManagerNotes, fields: dict[str, Any]) -> bool:
    """Says whether anything changed, since saving what is already so would only clutter the history."""
    changes = {name: value for name, value in fields.items() if getattr(row, name) != value}
    for name, value in changes.items():
        setattr(row, name, value)
    return bool(changes)


def _check(person: Person, serializer: PersonSerializer) -> None:
    """The model's own rules, with each fault under the layer in which its field is written."""
    try:
        person.full_clean()
    except ModelValidationError as error:
        layer_of = {name: layer for layer, part in serializer.fields.items() for name in getattr(part, "fields", ())}
        faults: dict[str, Any] = {}
        for name, messages in as_serializer_error(error).items():
            if name in layer_of:
                faults.setdefault(layer_of[name], {})[name] = messages
            else:
                faults["non_field_errors" if name == NON_FIELD_ERRORS else name] = messages
        raise ValidationError(faults) from None


@contextmanager
def _faults_under(layer: str, name: str) -> Iterator[None]:
    try:
        yield
    except ModelValidationError as error:
        raise ValidationError({layer: {name: error.messages}}) from None


@_faults_under("org", "escalation_path")
def _set_escalation_path(person: Person, contacts: list[Person]) -> None:
    stops = list(person.escalation_path.all())
    if [stop.contact_id for stop in stops] == [contact.pk for contact in contacts]:
        return
    # One by one, so that each leaves its `Change`.
    for stop in stops:
        stop.delete()
    for position, contact in enumerate(contacts, 1):
        stop = EscalationStop(person=person, position=position, contact=contact)
        stop.full_clean()
        stop.save()


@_faults_under("identity", "channel_bindings")
def _set_bindings(person: Person, ids: dict[str, str]) -> None:
    # A binding is replaced, never edited: its chat belongs to the old account.
    for binding in person.channel_bindings.all():
        if ids.get(binding.channel) == binding.channel_id:
            del ids[binding.channel]
        else:
            binding.delete()
    for channel, channel_id in ids.items():
        binding = ChannelBinding(person=person, channel=channel, channel_id=channel_id)
        binding.full_clean()
        binding.save()


def _set_notes(person: Person, fields: dict[str, Any], editor: str) -> None:
    notes = ManagerNotes.objects.filter(person=person).first() or ManagerNotes(person=person)
    if _assign(notes, fields):
        notes.updated_by = editor
        notes.save()
