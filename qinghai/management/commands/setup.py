from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import translation

from connectors.feishu.scopes import ESSENTIAL, FEATURES
from qinghai import environment, interview
from qinghai.database import prepare_database

NEXT = """Next: start `qinghai run` in this folder. In Feishu's developer console, choose the long connection for events
and again for callbacks, switch on the above, and publish a version. Then run `qinghai doctor --card YOUR_NAME`."""


class Command(BaseCommand):
    help = "Ask for what a new install needs, write .env in this folder, and make the first admin. Safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--scopes", action="store_true", help="only print the Feishu scopes and events")

    @translation.override("en")
    def handle(self, *args: Any, scopes: bool, **options: Any) -> None:
        if scopes:
            self._print_scopes()
            return
        try:
            self._write_settings()
            prepare_database()
            self.stdout.write(interview.make_first_admin() + "\n\n")
            self.stdout.write(interview.choose_sensitive_recipient() + "\n\n")
        except KeyboardInterrupt:
            raise CommandError("Stopped. Run it again to go on.") from None
        self._print_scopes()
        self.stdout.write(f"\n{NEXT}")

    def _write_settings(self) -> None:
        path = Path.cwd() / ".env"
        self.stdout.write("Press Enter to skip a question, or to keep what is in brackets.")
        changes = interview.ask_settings()
        try:
            environment.save(path, changes)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {path}.")
        if overridden := sorted(changes.keys() & environment.INHERITED):
            self.stdout.write(f"The environment also sets {', '.join(overridden)}, and it wins over the file.")
        self.stdout.write("")

    def _print_scopes(self) -> None:
        self.stdout.write(f"To switch on in Feishu's developer console. Only “{ESSENTIAL.name}” is required.")
        for feature in FEATURES:
            self.stdout.write(feature.name)
            for kind, names in (("scope", feature.scopes), ("event", feature.events), ("callback", feature.callbacks)):
                for name in names:
                    self.stdout.write(f"  {kind:<9}{name}")
