from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DEFAULT_DB_ALIAS, DatabaseError
from django.utils import timezone

from operations.backups import archive, schema
from people.models import Person
from qinghai.database import prepare_database


class Command(BaseCommand):
    help = "Write the database, the secret key and the skills folder to one file. Qinghai may go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", nargs="?", type=Path, default=Path(), help="a new file, or a folder to put one in")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if path.is_dir():
            path /= f"qinghai-{timezone.localtime():%Y%m%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} exists. Choose another name.")
        try:
            # A database that has tables is not migrated, so that this can be the backup from before an upgrade.
            if not schema.applied(DEFAULT_DB_ALIAS):
                prepare_database()
            manifest = archive.write(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error}") from error
        except DatabaseError as error:
            raise CommandError(f"The database cannot be read: {error}") from error
        if not manifest.tables[Person._meta.db_table].rows:
            # From cron, say, which starts in another folder and would go on saving an empty install.
            name = settings.DATABASES[DEFAULT_DB_ALIAS]["NAME"]
            self.stderr.write(f"The database {name} has no people. Was this run in the folder that holds your .env?")
        self.stdout.write(f"Wrote {manifest.rows} rows. The file holds secrets and messages, so keep it safe:\n{path}")
