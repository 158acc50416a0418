import json
from typing import Any

from django.core.management.base import BaseCommand

from people.rosters.exporting import as_records
from qinghai.database import prepare_database


class Command(BaseCommand):
    help = "Print everyone as a JSON list, sorted by name."

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        self.stdout.write(json.dumps(as_records(), ensure_ascii=False, indent=2))
