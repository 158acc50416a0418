from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DEFAULT_DB_ALIAS, DatabaseError
from django.utils import timezone

from operations.backups import archive, restoring
from operations.doctor import records
from qinghai import environment
from qinghai.database import prepare_database

PAUSED = """Qinghai is paused, because it knows nothing of what was sent or answered since then.
Start it, let the sources catch up, look through /team/ and /health/, and set the mode again in /health/."""


class Command(BaseCommand):
    help = "Load a backup into the database and data folder of the settings. Stop Qinghai first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a file from `qinghai backup`")
        parser.add_argument("--replace", action="store_true", help="delete the data that is there")
        parser.add_argument(
            "--resume", action="store_true", help="do not pause: Qinghai has not run since before the backup"
        )

    def handle(self, *args: Any, path: Path, replace: bool, resume: bool, **options: Any) -> None:
        try:
            with archive.opened(path) as (contents, manifest):
                prepare_database()
                if not replace and (restoring.has_data() or restoring.has_skills()):
                    raise CommandError("This install holds data. Add --replace to delete it and load the backup.")
                restoring.require_stopped(DEFAULT_DB_ALIAS)
                restoring.restore(contents, manifest, is_latest=resume)
                has_other_key = contents.read(archive.SECRET_KEY) != settings.SECRET_KEY.encode()
        except OSError as error:
            raise CommandError(f"Cannot restore {path}: {error}") from error
        except DatabaseError as error:
            remedy = "If it is damaged, move its files away or set DATABASE_URL to an empty one."
            raise CommandError(f"The present database cannot be used: {error}. {remedy}") from error
        self.stdout.write(f"Restored {manifest.rows} rows, as of {timezone.localtime(manifest.taken_at):%F %T %Z}.")
        if has_other_key and environment.text("QINGHAI_SECRET_KEY"):
            self.stdout.write("QINGHAI_SECRET_KEY is not the backup's key. Unset it to use the one that was restored.")
        for lost in records.passwords():
            self.stdout.write(f"{lost.finding} {lost.remedy}")
        if not resume:
            self.stdout.write(PAUSED)
