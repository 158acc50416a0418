from typing import Any

from django.core.management.base import BaseCommand

from operations.retention import remove_expired
from qinghai.database import prepare_database


class Command(BaseCommand):
    help = "Remove text and raw events that are older than the retention settings allow. The scheduler does it daily."

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        removed = ", ".join(f"{kind} {count}" for kind, count in remove_expired().items() if count)
        self.stdout.write(f"Removed the text of: {removed}." if removed else "Nothing is old enough to remove.")
