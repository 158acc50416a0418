"""Filtering and paging, the same for people, facts, concerns and outreach."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from console.api.fields import RowIdField
from console.api.serializers import Row
from facts.log import UNSTORABLE

PAGE_SIZE, MAX_PAGE_SIZE = 100, 500


class Filters(serializers.Serializer[Any]):
    """A list's query string. The `source` of each filter is the lookup that applies it.

    A page starts from the last id of the one before, so it costs the same at any depth, and nothing is counted.
    """

    ordering = "-pk"

    cursor: serializers.Field[Any, Any, Any, Any] = RowIdField(source="pk__lt", help_text="As given in `next`.")
    limit = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, help_text=f"{PAGE_SIZE} if not given.")

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        fields = super().get_fields()
        for field in fields.values():
            field.required = False
        return fields

    def narrow(self, rows: QuerySet[Any], lookups: dict[str, Any]) -> QuerySet[Any]:
        return rows.filter(**lookups)

    def page(self, request: Request, rows: QuerySet[Row]) -> tuple[list[Row], str | None]:
        """The rows asked for, and the address of the next page."""
        lookups = self._read(request)
        limit = lookups.pop("limit", PAGE_SIZE)
        found = list(self.narrow(rows, lookups).order_by(self.ordering)[: limit + 1])
        if len(found) <= limit:
            return found, None
        return found[:limit], replace_query_param(request.build_absolute_uri(), "cursor", found[limit - 1].pk)

    def _read(self, request: Request) -> dict[str, Any]:
        faults = {}
        for name, values in request.query_params.lists():
            if name not in self.fields:
                faults[UNSTORABLE.sub("?", name)] = [f"Unknown filter. Known are: {', '.join(sorted(self.fields))}."]
            elif len(values) > 1:
                faults[name] = ["Give each filter once."]
        if faults:
            raise ValidationError(faults)
        return dict(self.run_validation(request.query_params.dict()))


def page_response(results: Any, next_page: str | None) -> Response:
    return Response({"results": results, "next": next_page})


def one_of(rows: QuerySet[Row], pk: str | int) -> Row:
    """What a user may not see looks the same as what does not exist."""
    if not UNSTORABLE.search(str(pk)) and (row := rows.filter(pk=pk).first()):
        return row
    raise NotFound("Nothing that you may see has this id.")


def describe_list(name: str, row: type[serializers.Serializer[Any]], query: Any) -> Callable[[Any], Any]:
    fields = {"results": row(many=True), "next": serializers.URLField(allow_null=True)}
    page = inline_serializer(f"{name.title()}Page", fields)
    return extend_schema(operation_id=f"{name}_list", parameters=[query], responses=page)
