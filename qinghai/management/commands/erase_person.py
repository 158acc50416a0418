from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import translation

from console.erasing_admin import STILL_OPEN
from operations.erasure import CannotErase, check_erasure, erase
from operations.naming import find_person
from qinghai.asking import ask
from qinghai.database import prepare_database


class Command(BaseCommand):
    help = "Erase the data of someone who has left. It cannot be undone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("person", help="their person_id, open_id or full name")
        parser.add_argument("--yes", action="store_true", help="do not ask for confirmation")

    @translation.override("en")
    def handle(self, *args: Any, person: str, yes: bool, **options: Any) -> None:
        prepare_database()
        leaver = find_person(person)
        try:
            check_erasure(leaver)
            if not yes and ask(f"Erase {leaver} ({leaver.pk}) for good? Type yes").lower() != "yes":
                raise CommandError("Nothing was erased.")
            still_open = erase(leaver.pk, by="erase_person")
        except CannotErase as refusal:
            raise CommandError(f"{leaver}: {refusal}") from None
        self.stdout.write(f"The data of {leaver.pk} is erased. Backups made before now still hold it.")
        if still_open:
            self.stdout.write(STILL_OPEN % {"count": still_open})
