from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from filelock import FileLock

MIGRATION_LOCK = int.from_bytes(b"qinghai")


def prepare_database() -> None:
    """Create the database or bring it up to date, so that any command works on an empty data folder."""
    try:
        with _one_process_at_a_time():
            call_command("migrate", interactive=False, verbosity=0)
    except OperationalError as error:
        raise CommandError(f"The database cannot be used: {' '.join(str(error).split())}") from error


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    """The parts of a production install start together, and each of them migrates."""
    if connection.vendor != "postgresql":
        with FileLock(settings.QINGHAI_HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
