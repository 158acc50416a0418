"""What the API accepts. The simulator feeds its scenarios through `save_item` and `save_policy` too."""

from collections.abc import Mapping
from copy import copy
from datetime import datetime
from typing import Any, TypeVar

from django.core.exceptions import ValidationError as ModelValidationError
from django.core.validators import URLValidator
from django.db import models, transaction
from django.utils import translation
from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.serializers import ValidationError, as_serializer_error

from console.api.fields import ClockField, DueField, LunchBreakField, NumberField, PastTimeField, PersonField
from facts.items import put_item
from facts.log import UNSTORABLE
from facts.models import Fact, WorkItem
from facts.models.items import MOST_DEPENDENCIES
from people.models import Department, Policy

Row = TypeVar("Row", bound=models.Model)


class StrictSerializer(serializers.ModelSerializer[Row]):
    """Refuses a field it does not know, since a misspelt one would otherwise look accepted."""

    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.FloatField: NumberField,
        models.TimeField: ClockField,
    }

    def run_validation(self, data: Any = None) -> Any:
        if data is empty and self.parent:
            return super().run_validation(data)
        if self.parent and not isinstance(data, Mapping):
            raise ValidationError(["Give a JSON object."])
        faults = {
            UNSTORABLE.sub("?", str(name)): [fault]
            for name, value in as_object(data).items()
            if (fault := _fault_in(value, self.fields[name]) if name in self.fields else "Unknown field.")
        }
        if faults:
            raise ValidationError(faults)
        return super().run_validation(data)


def as_object(body: object) -> Mapping[str, Any]:
    if not isinstance(body, Mapping):
        raise ValidationError({"non_field_errors": ["The body must be a JSON object."]})
    return body


def _fault_in(value: object, field: object) -> str | None:
    if isinstance(field, StrictSerializer):
        return None
    if isinstance(field, serializers.DictField) and isinstance(value, Mapping):
        value = [*value.keys(), *value.values()]
    for part in value if isinstance(value, list) else [value]:
        if isinstance(part, list | Mapping):
            return "This value is nested too deeply."
        if isinstance(part, str) and UNSTORABLE.search(part):
            return "Text may not hold a NUL character or a lone surrogate."
    return None


class ItemSerializer(StrictSerializer[WorkItem]):
    owner = PersonField(allow_null=True)
    due = DueField(required=False, allow_null=True)
    waiting_since = PastTimeField(required=False)
    depends_on = serializers.ListField(
        child=serializers.CharField(max_length=200), max_length=MOST_DEPENDENCIES, required=False
    )

    class Meta:
        model = WorkItem
        fields = [
            *("id", "kind", "title", "owner", "due", "priority", "state", "url", "confidence"),
            *("project", "note", "depends_on", "stage"),
            *("waiting_since", "first_seen_at", "last_activity_at", "resumed_at"),
        ]
        read_only_fields = ["id"]
        # DRF swaps the model's URL validator for one that allows more schemes.
        extra_kwargs = {"url": {"validators": [URLValidator(["http", "https"])]}}

    def validate_owner(self, owner: object) -> object:
        if owner is None and self.instance is None:
            raise ValidationError("A new item needs an owner.")
        return owner

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "due" in attrs:
            due = attrs.pop("due")
            attrs["due_at"], attrs["due_on"] = (due, None) if isinstance(due, datetime) else (None, due)
        return attrs


class ActivitySerializer(StrictSerializer[Fact]):
    person = PersonField()
    at = PastTimeField(source="occurred_at", required=False, allow_null=True)

    class Meta:
        model = Fact
        fields = ["item", "person", "at"]
        read_only_fields = ["item"]


class PolicySerializer(StrictSerializer[Policy]):
    lunch_break = LunchBreakField(allow_null=True)
    live_departments = serializers.SlugRelatedField(slug_field="name", many=True, queryset=Department.objects.all())
    sensitive_phrases = serializers.ListField(child=serializers.CharField(max_length=100))
    sensitive_recipient = PersonField(allow_null=True)
    doubts = serializers.SerializerMethodField(help_text="Questions about settings that are allowed but seldom meant.")

    class Meta:
        model = Policy
        exclude = ["id", "lunch_break_start", "lunch_break_end"]

    def get_doubts(self, policy: Policy) -> list[str]:
        return list(policy.doubts().values())

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "lunch_break" in attrs:
            attrs["lunch_break_start"], attrs["lunch_break_end"] = attrs.pop("lunch_break") or (None, None)
        return attrs


def check_item_id(item_id: str) -> None:
    try:
        WorkItem._meta.get_field("id").clean(item_id, None)
        WorkItem(pk=item_id).clean()
    except ModelValidationError as error:
        raise ValidationError({"id": error.messages}) from None


@translation.override("en")
def save_item(item_id: str, data: Any, *, source: str) -> tuple[WorkItem, bool]:
    """Create the item or change the fields given, and say whether it is new. Raises ValidationError."""
    check_item_id(item_id)
    known = WorkItem.objects.filter(pk=item_id).first()
    serializer = ItemSerializer(known, data=data, partial=known is not None)
    serializer.is_valid(raise_exception=True)
    if str(data.get("id", item_id)) != item_id:
        raise ValidationError({"id": ["The id in the body differs from the one in the address."]})
    return put_item(item_id, serializer.validated_data, source=source)


@translation.override("en")
@transaction.atomic
def save_policy(data: Any) -> Policy:
    """Change the settings given, all or none. Raises ValidationError."""
    policy = Policy.objects.select_for_update().get(pk=Policy.current().pk)
    serializer = PolicySerializer(policy, data=data, partial=True)
    serializer.is_valid(raise_exception=True)
    wanted = copy(policy)
    for name in serializer.validated_data.keys() - {"live_departments"}:
        setattr(wanted, name, serializer.validated_data[name])
    try:
        # Some rules span a setting given now and one stored earlier.
        wanted.full_clean()
    except ModelValidationError as error:
        raise ValidationError(as_serializer_error(error)) from None
    return serializer.save()
