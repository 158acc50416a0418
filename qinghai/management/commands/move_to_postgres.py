from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DEFAULT_DB_ALIAS, connection

from operations.backups import moving, restoring
from qinghai.database import prepare_database


class Command(BaseCommand):
    help = "Copy the SQLite database into the PostgreSQL database of DATABASE_URL. Stop Qinghai first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        usual = settings.QINGHAI_HOME / "qinghai.sqlite3"
        parser.add_argument("file", nargs="?", type=Path, default=usual, help="by default the one in the data folder")
        parser.add_argument("--replace", action="store_true", help="delete the data that is in PostgreSQL")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the PostgreSQL database first.")
        if not file.is_file():
            raise CommandError(f"There is no SQLite database at {file}.")
        prepare_database()
        if restoring.has_data() and not replace:
            raise CommandError("The PostgreSQL database holds data. Add --replace to delete it.")
        restoring.require_stopped(DEFAULT_DB_ALIAS)
        rows, kept = moving.move(file)
        self.stdout.write(f"Moved {rows} rows. The old database is now {kept}; delete it once all is well.")
