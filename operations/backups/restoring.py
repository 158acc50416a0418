"""Replacing the install's data with a backup's, whole or not at all."""

import tempfile
import time
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from facts.models import Fact, Source, WorkItem
from operations.backups import schema, tables
from operations.backups.archive import SECRET_KEY, SKILLS, Manifest, rows_of
from operations.backups.caution import hold_back
from people.models import Department, Person
from stages.heartbeats import REST
from stages.models import Heartbeat, Lease

NEXT_BEAT_WITHIN = REST + timedelta(seconds=10)


def has_data() -> bool:
    """A server that has only been started has rows too, but none of these."""
    return any(model._base_manager.exists() for model in (Person, Department, User, WorkItem, Fact, Source))


def has_skills() -> bool:
    return any(each.is_file() for each in (settings.QINGHAI_HOME / SKILLS).rglob("*"))


def require_stopped(alias: str) -> None:
    """After a recent sign of life, wait to see whether another follows."""
    latest = Heartbeat.objects.using(alias).order_by("-seen_at").values_list("seen_at", flat=True)
    if not (before := latest.first()):
        return
    seconds = min(before + NEXT_BEAT_WITHIN - timezone.now(), NEXT_BEAT_WITHIN).total_seconds()
    if seconds > 0:
        print(f"Waiting up to {seconds:.0f} s to be sure that Qinghai has stopped.", flush=True)
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(0.2)
        if latest.first() != before:
            raise CommandError("Qinghai is running on this data. Stop every part of it first.")


def restore(archive: ZipFile, manifest: Manifest, *, is_latest: bool) -> None:
    """The files are unpacked first and put in place last, so that a full disk cannot leave half a restore."""
    home = settings.QINGHAI_HOME
    with tempfile.TemporaryDirectory(dir=home, prefix=".restore-") as folder:
        new = Path(folder)
        (new / SKILLS).mkdir()
        for part in archive.infolist():
            if part.filename.startswith(f"{SKILLS}/") and not part.is_dir():
                Path(archive.extract(part, new)).chmod(part.external_attr >> 16 & 0o755 | 0o600)
        Path(archive.extract(SECRET_KEY, new)).chmod(0o600)
        load_database(archive, manifest, is_latest=is_latest)
        (new / SECRET_KEY).replace(home / SECRET_KEY)
        if (home / SKILLS).exists():
            (home / SKILLS).rename(new / "replaced")
        (new / SKILLS).rename(home / SKILLS)


def load_database(archive: ZipFile, manifest: Manifest, *, is_latest: bool) -> None:
    """An older version's rows go into the tables that it had, which are then migrated."""
    old_tables = schema.tables_after(manifest.migrations)
    is_older = set(manifest.migrations) != schema.applied(connection.alias)
    try:
        with connection.constraint_checks_disabled(), transaction.atomic():
            schema.make_empty(manifest.migrations, old_tables)
            for table in old_tables:
                _load_table(archive, manifest, table)
            connection.check_constraints()
            ContentType.objects.clear_cache()
            if is_older:
                schema.check_keys("IMMEDIATE")
                call_command("migrate", interactive=False, verbosity=0)
                schema.check_keys("DEFERRED")
            # They speak of processes that are gone.
            Heartbeat.objects.all().delete()
            Lease.objects.all().delete()
            if not is_latest:
                hold_back(manifest.taken_at)
    except DatabaseError as error:
        raise CommandError(f"The data does not fit together, so nothing was changed: {error}") from error
    finally:
        ContentType.objects.clear_cache()


def _load_table(archive: ZipFile, manifest: Manifest, table: tables.Table) -> None:
    name = table._meta.db_table
    try:
        contents = manifest.tables[name]
        with archive.open(rows_of(name)) as lines:
            if tables.load(table, contents.columns, lines) != contents.rows:
                raise ValueError("the number of rows is not what the manifest says")
        tables.go_on_after(table, contents.last_id)
    except (DatabaseError, ValidationError, KeyError, TypeError, ValueError) as error:
        raise CommandError(f"The table {name} cannot be loaded, so nothing was changed: {error}") from error
