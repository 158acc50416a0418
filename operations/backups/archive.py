"""The backup file: a zip of a manifest, a file of rows for each table, the secret key and the skills folder."""

import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.utils import timezone
from pydantic import BaseModel

from operations.backups import schema, tables

MANIFEST, SECRET_KEY, SKILLS = "manifest.json", "secret_key", "skills"


class Contents(BaseModel):
    columns: list[str]
    rows: int
    last_id: int


class Manifest(BaseModel):
    format: Literal[1] = 1
    taken_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Contents]
    files: list[str]

    @property
    def rows(self) -> int:
        return sum(each.rows for each in self.tables.values())


def rows_of(table_name: str) -> str:
    return f"tables/{table_name}.jsonl"


def write(path: Path, alias: str = DEFAULT_DB_ALIAS) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".qinghai-") as folder:
        draft = Path(folder, "backup.zip")
        draft.touch(0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
                manifest = _fill(archive, alias)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return manifest


def _fill(archive: ZipFile, alias: str) -> Manifest:
    with _snapshot(alias):
        taken_at, migrations = timezone.now(), schema.applied(alias)
        contents = {each._meta.db_table: _add_table(archive, each, alias) for each in schema.tables_after(migrations)}
    archive.writestr(SECRET_KEY, settings.SECRET_KEY)
    for file in sorted((settings.QINGHAI_HOME / SKILLS).rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            archive.write(file, file.relative_to(settings.QINGHAI_HOME))
    manifest = Manifest(taken_at=taken_at, migrations=sorted(migrations), tables=contents, files=archive.namelist())
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _add_table(archive: ZipFile, table: tables.Table, alias: str) -> Contents:
    with archive.open(rows_of(table._meta.db_table), "w", force_zip64=True) as file:
        count = sum(bool(file.write(line)) for line in tables.dump(table, alias))
    names = [str(field.column) for field in tables.columns(table)]
    return Contents(columns=names, rows=count, last_id=tables.last_id(table, alias))


@contextmanager
def _snapshot(alias: str) -> Iterator[None]:
    """Every table as it was at one moment, without holding up those who write."""
    source: Any = connections[alias]
    source.ensure_connection()
    if source.vendor == "sqlite":
        # Our transactions begin by taking the write lock. This one only reads.
        usual, source.transaction_mode = source.transaction_mode, "DEFERRED"
    with transaction.atomic(alias), source.cursor() as cursor:
        if source.vendor == "sqlite":
            source.transaction_mode = usual
        else:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


@contextmanager
def opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Every part has been read and has matched its checksum."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            wanted = {SECRET_KEY, *manifest.files, *map(rows_of, manifest.tables)}
            if part := archive.testzip() or min(wanted - set(archive.namelist()), default=""):
                raise BadZipFile(f"{part} is spoilt or missing")
        except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError) as error:
            cause = str(error).partition("\n")[0]
            raise CommandError(f"{path} is damaged or is not a backup, so nothing was changed: {cause}") from None
        yield archive, manifest
