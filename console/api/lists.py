"""Filtering and paging, the same for people, facts, concerns and outreach."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django_filters import Filter, FilterSet
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.generics import ListAPIView
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from console.api.base import ResultsAndNext, ScopedEndpoint
from console.api.fields import RowIdField
from console.api.serializers import Row
from facts.log import UNSTORABLE

PAGE_SIZE, MAX_PAGE_SIZE = 100, 500

Reader = serializers.Field[Any, Any, Any, Any]


class ReadBy(forms.Field):
    def __init__(self, reader: Reader, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.reader = reader

    def clean(self, value: Any) -> Any:
        try:
            return None if value is None else self.reader.run_validation(value)
        except ValidationError as error:
            raise forms.ValidationError([str(each) for each in error.detail]) from None


class By(Filter):  # type: ignore[misc]
    """Its value is read as one in a body is: by the same rules, with the same errors, and an empty one is refused."""

    field_class = ReadBy

    def __init__(self, reader: Reader, *lookup: str, **kwargs: Any) -> None:
        super().__init__(*lookup, reader=reader, **kwargs)
        extend_schema_field(reader)(self)


class Filters(FilterSet):  # type: ignore[misc]
    cursor = By(RowIdField(help_text="As given in `next`."), method="left_to_the_pages")
    limit = By(
        serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, help_text=f"{PAGE_SIZE} if not given."),
        method="left_to_the_pages",
    )

    def left_to_the_pages(self, rows: QuerySet[Row], name: str, value: object) -> QuerySet[Row]:
        return rows


class PagesById(ResultsAndNext, CursorPagination):
    """The cursor is the last id of the page before, so a page costs the same at any depth, and nothing is counted."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        asked = view.filterset_class(request.query_params, queryset).form
        asked.full_clean()
        self.ordering, self.page_size = view.ordering, asked.cleaned_data["limit"] or PAGE_SIZE
        self.after = asked.cleaned_data["cursor"]
        return super().paginate_queryset(queryset, request, view)

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        return []

    def decode_cursor(self, request: Request) -> Cursor:
        return Cursor(offset=0, reverse=False, position=self.after)

    def encode_cursor(self, cursor: Cursor) -> str:
        return replace_query_param(str(self.base_url), "cursor", str(cursor.position))


class Listing(ScopedEndpoint, ListAPIView[Row]):
    filterset_class: type[Filters]
    filter_backends = [DjangoFilterBackend]
    pagination_class = PagesById
    ordering = "-pk"

    def filter_queryset(self, queryset: Any) -> Any:
        """A misspelt filter would otherwise return everything."""
        known, faults = self.filterset_class.base_filters, {}
        for name, values in self.request.query_params.lists():
            if name not in known:
                faults[UNSTORABLE.sub("?", name)] = [f"Unknown filter. Known are: {', '.join(sorted(known))}."]
            elif len(values) > 1:
                faults[name] = ["Give each filter once."]
        if faults:
            raise ValidationError(faults)
        return super().filter_queryset(queryset)


def one_of(rows: QuerySet[Row], pk: str | int) -> Row:
    """What a user may not see looks the same as what does not exist."""
    if not UNSTORABLE.search(str(pk)) and (row := rows.filter(pk=pk).first()):
        return row
    raise NotFound("Nothing that you may see has this id.")
