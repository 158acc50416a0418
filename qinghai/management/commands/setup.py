from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils import translation

from connectors.errors import TryLater
from connectors.feishu.scopes import ESSENTIAL, FEATURES, feature_called
from facts.models import WorkItem
from operations.checkup import admins
from people.models import Policy
from qinghai import environment, feishu_setup, interview
from qinghai.database import prepare_database


class Command(BaseCommand):
    help = "Ask for what a new install needs, write .env in this folder, and make the first admin. Safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--scopes", action="store_true", help="only print the Feishu scopes and events")
        parser.add_argument(
            "--add", nargs="+", metavar="FEATURE", help="only add these features' scopes to the app, by QR code"
        )

    @translation.override("en")
    def handle(self, *args: Any, scopes: bool, add: list[str] | None, **options: Any) -> None:
        try:
            if scopes:
                self._print_scopes()
            elif add:
                self._add(add)
            else:
                self._interview()
        except KeyboardInterrupt:
            raise CommandError("Stopped. Run it again to go on.") from None

    def _interview(self) -> None:
        self.stdout.write("Press Enter to skip a question, or to keep what is in brackets.")
        app, owner = interview.ask_for_the_app()
        # At once, so that stopping at a later question does not lose a new app.
        self._save(app)
        self._save(interview.ask_for_the_model() | interview.ask_for_the_address())
        self.stdout.write(f"Wrote {Path.cwd() / '.env'}.\n\n")
        prepare_database()
        if not (admins().exists() or WorkItem.objects.exists()):
            Policy.current().look_ahead()
            self.stdout.write(
                "Quiet work, work in danger and the morning brief are on. They start as drafts, like the rest."
            )
        self.stdout.write(interview.make_first_admin() + "\n\n")
        self.stdout.write(interview.choose_sensitive_recipient() + "\n\n")
        if not owner:
            self._print_scopes()
        base_url = app.get("FEISHU_BASE_URL", settings.FEISHU_BASE_URL)
        self.stdout.write("\n" + feishu_setup.remaining_steps(base_url, app["FEISHU_APP_ID"], owner))

    def _add(self, names: list[str]) -> None:
        if not settings.FEISHU_APP_ID:
            raise CommandError("There is no app yet. Run `qinghai setup` first.")
        try:
            app = feishu_setup.add_to_app([feature_called(name) for name in names], settings.FEISHU_APP_ID)
        except (ValueError, TryLater) as error:
            raise CommandError(f"Nothing was added. {error}") from error
        if (other := app.settings["FEISHU_APP_ID"]) != settings.FEISHU_APP_ID:
            raise CommandError(f"That changed the app {other}, but Qinghai is {settings.FEISHU_APP_ID}.")
        self._save(app.settings)
        self.stdout.write("Feishu took the request. Publish a version if it asks, then check with `qinghai doctor`.")

    def _save(self, answers: dict[str, str]) -> None:
        path = Path.cwd() / ".env"
        changes = {name: value for name, value in answers.items() if value != environment.text(name)}
        try:
            environment.save(path, changes)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from error
        if overridden := sorted(changes.keys() & environment.INHERITED):
            self.stdout.write(f"The environment also sets {', '.join(overridden)}, and it wins over the file.")

    def _print_scopes(self) -> None:
        self.stdout.write(f"To switch on in Feishu's developer console. Only “{ESSENTIAL.name}” is required.")
        for feature in FEATURES:
            self.stdout.write(feature.name)
            for kind, names in (("scope", feature.scopes), ("event", feature.events), ("callback", feature.callbacks)):
                for name in names:
                    self.stdout.write(f"  {kind:<9}{name}")
