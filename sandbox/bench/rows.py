"""Writing many rows without making a model instance for each."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.core.management.color import no_style
from django.db import connection, models


def insert(model: type[models.Model], names: str, rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Each row gives the named fields, as the database stores them. Others come from `same`, or are the default."""
    given = [next(each for each in model._meta.concrete_fields if each.name == name) for name in names.split()]
    rest = [each for each in model._meta.concrete_fields if each not in given and not each.primary_key]
    sample = model(**same)
    constants = [each.get_db_prep_save(each.pre_save(sample, add=True), connection) for each in rest]
    quote = connection.ops.quote_name
    columns = [quote(str(each.column)) for each in (*given, *rest)]
    marks = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        sql = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns)}) VALUES ({marks})"
        cursor.executemany(sql, ((*row, *constants) for row in rows))  # type: ignore[arg-type]
        # PostgreSQL does not count the ids that it is given.
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


@contextmanager
def roomy_cache() -> Iterator[None]:
    """Keeps the indexes in memory while they grow. What is measured afterwards has the usual cache."""
    if connection.vendor != "sqlite":
        yield
        analyze()
        return
    with connection.cursor() as cursor:
        usual = cursor.execute("PRAGMA cache_size").fetchone()[0]
        cursor.execute("PRAGMA cache_size = -600000")
        yield
        cursor.execute(f"PRAGMA cache_size = {usual}")


def analyze() -> None:
    """PostgreSQL would get round to this by itself, but not within a benchmark."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


def stored(moment: datetime) -> str | None:
    return connection.ops.adapt_datetimefield_value(moment)
