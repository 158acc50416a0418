from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest


def page_of(request: HttpRequest, name: str, rows: QuerySet[Any, Any] | list[Any], size: int) -> "Page[Any]":
    """A page may hold several lists, so each is turned by the query parameter of its name."""
    return Paginator(rows, size).get_page(request.GET.get(name))
