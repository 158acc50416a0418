"""Queries whose SQL is worked out once.

Django takes several times longer to build a query than the database takes to answer it, and a card needs dozens.
"""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet, Value

Row = TypeVar("Row")


@dataclass(frozen=True)
class Blank:
    position: int


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Makes a function that returns a queryset into one that returns its rows. Nothing but the SQL is kept.

    `build` runs once, with blanks for arguments, so all that varies must be an argument, the time included. Each is a
    text, a number, a date or a datetime, and never None.
    """
    query = _with_sql_kept(build)
    return lambda *values: list(query(*values))


def streamed(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., Iterator[Row]]:
    """As `prepared`, for more rows than should be in memory at once."""
    query = _with_sql_kept(build)
    return lambda *values: query(*values).iterator()


def _with_sql_kept(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., QuerySet[Any, Row]]:
    @cache
    def compiled(arguments: int) -> tuple[QuerySet[Any, Row], Any, str, tuple[Any, ...]]:
        queryset = build(*(Value(Blank(position)) for position in range(arguments)))
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        return queryset, compiler, sql, tuple(params)

    def run(*values: str | int | date) -> QuerySet[Any, Row]:
        template, shared, sql, params = compiled(len(values))
        connection = connections[DEFAULT_DB_ALIAS]
        given = [connection.ops.adapt_datetimefield_value(v) if isinstance(v, datetime) else v for v in values]
        filled = [given[each.position] if isinstance(each, Blank) else each for each in params]
        # Copies, because threads share the originals, and each has a connection of its own.
        queryset, compiler = template.all(), copy(shared)
        compiler.connection, compiler.as_sql = connection, lambda: (sql, filled)
        queryset.query.get_compiler = lambda *args, **kwargs: compiler  # type: ignore[method-assign]
        return queryset

    return run
