"""What drf-spectacular cannot read from the views."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import get_lib_doc_excludes

from console.api.people_serializers import RecordSerializer
from console.api.serializers import StrictSerializer

FAULTS = {
    "description": "The fault: under the name of its field or filter, or else under `detail` or `non_field_errors`.",
    "content": {"application/json": {"schema": {"type": "object", "additionalProperties": {}}}},
}
HEALTH = {
    "type": "object",
    "properties": {"status": {"type": "string"}},
    "required": ["status"],
}


class SchemaWithFaults(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            operation["responses"]["4XX"] = FAULTS
        return operation

    def get_paginated_name(self, serializer_name: str) -> str:
        return f"{type(self.view).__name__}Page"


def base_classes() -> list[type]:
    """Their docstrings are about the code, and would be shown as the description of all that inherit from them."""
    return [*get_lib_doc_excludes(), StrictSerializer, RecordSerializer]  # type: ignore[no-untyped-call]


def add_healthz(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """It is a plain Django view, outside the API's authentication."""
    answers = {"200": "Ready.", "503": "The database is not ready."}
    content = {"application/json": {"schema": HEALTH}}
    responses = {status: {"description": text, "content": content} for status, text in answers.items()}
    result["paths"]["/healthz"] = {"get": {"operationId": "healthz", "tags": ["health"], "responses": responses}}
    return result
