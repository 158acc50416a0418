"""Any model's rows as lines of JSON, in a form that both databases share.

Django's fixtures would round times to milliseconds, and save row by row through each model's signals.
"""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from django.db import connection, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils.duration import duration_iso_string

Table = type[models.Model]

# Few, because a row may hold a file.
BATCH = 200


def columns(table: Table) -> list["models.Field[Any, Any]"]:
    return [field for field in table._meta.local_concrete_fields if not field.generated]


def dump(table: Table, alias: str) -> Iterator[bytes]:
    rows = table._base_manager.using(alias).order_by("pk").values_list(*(each.attname for each in columns(table)))
    for row in rows.iterator(BATCH):
        yield json.dumps(row, default=_spelled).encode() + b"\n"


def _spelled(value: Any) -> str:
    """As the field's own `to_python` reads it."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def load(table: Table, names: list[str], lines: Iterable[bytes]) -> int:
    by_name, quote = {field.column: field for field in columns(table)}, connection.ops.quote_name
    fields, target = [by_name[name] for name in names], connections[connection.alias]
    listed, blanks = ", ".join(map(quote, names)), ", ".join(["%s"] * len(names))
    rows = ([_stored(*pair, target) for pair in zip(fields, json.loads(line), strict=True)] for line in lines)
    count = 0
    with target.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(f"INSERT INTO {quote(table._meta.db_table)} ({listed}) VALUES ({blanks})", batch)
            count += len(batch)
    return count


def _stored(field: "models.Field[Any, Any]", value: Any, target: BaseDatabaseWrapper) -> Any:
    if value is None:
        # A column that cannot be NULL held JSON's null.
        return None if field.null else field.get_db_prep_value(None, target)
    return field.get_db_prep_save(field.to_python(value), target)


def last_id(table: Table, alias: str) -> int:
    """The last id given out. It is above the highest in use when the newest rows have been deleted."""
    source, name = connections[alias], table._meta.db_table
    if not (serial := table._meta.auto_field):
        return 0
    with source.cursor() as cursor:
        if source.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [name])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [source.ops.quote_name(name), serial.column],
            )
        return int(cursor.fetchone()[0] or 0)


def go_on_after(table: Table, last: int) -> None:
    """Never backwards: PostgreSQL would not undo that if the restore then failed."""
    name, serial = table._meta.db_table, table._meta.auto_field
    if not serial or last <= last_id(table, connection.alias):
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [name, last])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [connection.ops.quote_name(name), serial.column, last],
            )
