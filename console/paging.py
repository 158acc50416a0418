from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest


def page_of(request: HttpRequest, name: str, rows: QuerySet[Any, Any], size: int) -> "Page[Any]":
    """One of several lists on a page. Each is turned by the query parameter of its name."""
    return Paginator(rows, size).get_page(request.GET.get(name))
