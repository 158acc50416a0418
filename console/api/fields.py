"""Fields that refuse what the database, or arithmetic on dates, would choke on later."""

import math
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import BigIntegerField
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from facts.models.items import YEARS
from people.models import Person

CLOCK_SKEW = timedelta(minutes=1)


def parse_day_or_time(value: object) -> date | datetime:
    """A time with no zone is in the company's. YAML hands over dates and times already parsed."""
    if isinstance(value, str):
        for kind in (date, datetime):
            with suppress(ValueError):
                return parse_day_or_time(kind.fromisoformat(value))
    if not isinstance(value, date):
        raise serializers.ValidationError("Not a real date or time in ISO 8601, such as 2026-03-16T18:00:00+08:00.")
    if value.year not in YEARS:
        raise serializers.ValidationError(f"The year must be from {YEARS[0]} to {YEARS[-1]}.")
    if isinstance(value, datetime) and timezone.is_naive(value):
        return timezone.make_aware(value)
    return value


@extend_schema_field({"type": "string", "description": "A date or a time, in ISO 8601."})
class DueField(serializers.Field[Any, Any, str, Any]):
    def to_internal_value(self, data: object) -> date | datetime:
        return parse_day_or_time(data)

    def to_representation(self, value: date | datetime) -> str:
        return (timezone.localtime(value) if isinstance(value, datetime) else value).isoformat()


class PastTimeField(serializers.DateTimeField):
    def to_internal_value(self, value: object) -> datetime:
        moment, now = parse_day_or_time(value), timezone.now()
        if not isinstance(moment, datetime):
            raise serializers.ValidationError("Give a time of day as well as the date.")
        if moment > now + CLOCK_SKEW:
            raise serializers.ValidationError("This time is in the future.")
        return min(moment, now)


class MomentField(serializers.DateTimeField):
    """A date means the start of that day."""

    def to_internal_value(self, value: object) -> datetime:
        moment = parse_day_or_time(value)
        return moment if isinstance(moment, datetime) else timezone.make_aware(datetime.combine(moment, time.min))


@extend_schema_field({"type": "string", "example": "09:00"})
class ClockField(serializers.TimeField):
    default_error_messages = {"invalid": 'Give a time of day in quotes, such as "09:00".'}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(format="%H:%M", input_formats=["%H:%M", "%H:%M:%S"], **kwargs)


@extend_schema_field({"type": "array", "items": {"type": "string"}, "example": ["12:00", "13:00"]})
class LunchBreakField(serializers.Field[Any, Any, list[str], Any]):
    def to_internal_value(self, data: object) -> list[time]:
        ends = data.split("-") if isinstance(data, str) else data
        if not isinstance(ends, list) or len(ends) != 2:
            raise serializers.ValidationError('Give null, or a start and an end such as ["12:00", "13:00"].')
        return [ClockField().run_validation(end) for end in ends]

    def get_attribute(self, instance: Any) -> list[time] | None:
        return [instance.lunch_break_start, instance.lunch_break_end] if instance.lunch_break_start else None

    def to_representation(self, value: list[time]) -> list[str]:
        return [f"{end:%H:%M}" for end in value]


class NumberField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        # NaN is neither below a minimum nor above a maximum, so it would pass both.
        if isinstance(data, bool) or not math.isfinite(number):
            self.fail("invalid")
        return number


class RowIdField(serializers.IntegerField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=1, max_value=BigIntegerField.MAX_BIGINT, **kwargs)


@extend_schema_field(str)
class PersonField(serializers.PrimaryKeyRelatedField[Person]):
    default_error_messages = {"does_not_exist": 'Nobody has the person_id "{pk_value}".'}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(queryset=Person.objects.all(), pk_field=serializers.CharField(), **kwargs)


class EscalationPathField(serializers.ListField):
    child = PersonField()

    def to_representation(self, data: Any) -> list[str]:
        return [stop.contact_id for stop in data.all()]


class BindingsField(serializers.DictField):
    child = serializers.CharField()

    def to_representation(self, value: Any) -> dict[str, str]:
        return {binding.channel: binding.channel_id for binding in value.all()}
