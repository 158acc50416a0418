"""From a SQLite file to the PostgreSQL database of the settings."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.utils import timezone

from operations.backups import archive, restoring

SOURCE = "sqlite"


def move(file: Path) -> tuple[int, Path]:
    """Returns the number of rows, and the file's new name."""
    with tempfile.TemporaryDirectory(dir=settings.QINGHAI_HOME, prefix=".move-") as folder:
        copy = Path(folder, "copy.zip")
        with _connected_to(file):
            restoring.require_stopped(SOURCE)
            archive.write(copy, SOURCE)
        with archive.opened(copy) as (contents, manifest):
            restoring.load_database(contents, manifest, is_latest=True)
    # A process started without DATABASE_URL would otherwise send everything a second time.
    return manifest.rows, file.replace(file.with_name(f"{file.name}.moved-{timezone.localtime():%Y%m%d-%H%M%S}"))


@contextmanager
def _connected_to(file: Path) -> Iterator[None]:
    given = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": file}}
    connections[SOURCE] = DatabaseWrapper(connections.configure_settings(given)[DEFAULT_DB_ALIAS], SOURCE)
    try:
        yield
    except DatabaseError as error:
        raise CommandError(f"{file} cannot be read as Qinghai's database: {error}") from error
    finally:
        connections[SOURCE].close()
        del connections[SOURCE]
