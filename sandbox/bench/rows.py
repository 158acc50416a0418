"""Writing many rows to SQLite without making a model instance for each."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db import connection, models


def insert(model: type[models.Model], names: str, rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Each row gives the named fields, as the database stores them. Others come from `same`, or are the default."""
    given = [next(each for each in model._meta.concrete_fields if each.name == name) for name in names.split()]
    rest = [each for each in model._meta.concrete_fields if each not in given and not each.primary_key]
    sample = model(**same)
    constants = [each.get_db_prep_save(each.pre_save(sample, add=True), connection) for each in rest]
    quote = connection.ops.quote_name
    columns = [quote(str(each.column)) for each in (*given, *rest)]
    sql = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    connection.ensure_connection()
    connection.connection.executemany(sql, ((*row, *constants) for row in rows))


@contextmanager
def roomy_cache() -> Iterator[None]:
    """Keeps the indexes in memory while they grow. What is measured afterwards has the usual cache."""
    with connection.cursor() as cursor:
        usual = cursor.execute("PRAGMA cache_size").fetchone()[0]
        cursor.execute("PRAGMA cache_size = -600000")
        yield
        cursor.execute(f"PRAGMA cache_size = {usual}")


def stored(moment: datetime) -> str | None:
    return connection.ops.adapt_datetimefield_value(moment)
