from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import translation

from people.rosters.columns import RosterError
from people.rosters.importing import import_roster
from people.rosters.planning import plan_import
from people.rosters.reading import read_bytes
from qinghai.database import prepare_database


class Command(BaseCommand):
    help = "Import a roster in CSV or xlsx, whole or not at all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="check the file and count, but store nothing")

    @translation.override("en")
    def handle(self, *args: Any, file: Path, dry_run: bool, **options: Any) -> None:
        try:
            with file.open("rb") as opened:
                data = read_bytes(opened)
            prepare_database()
            plan = plan_import(data) if dry_run else import_roster(data)
        except (OSError, RosterError) as error:
            raise CommandError(f"Nothing was imported.\n{error}") from None
        if plan.ignored_columns:
            self.stderr.write(f"These columns were not read: {', '.join(plan.ignored_columns)}")
        self.stdout.write(f"{plan} Nothing was stored." if dry_run else str(plan))
