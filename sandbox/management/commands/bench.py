import subprocess
import sys
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from qinghai.database import prepare_database
from sandbox.bench import BENCHMARKS
from sandbox.isolation import isolated_environment

FEWEST_PEOPLE = 20


class Command(BaseCommand):
    help = "Run benchmarks, each in a throwaway database. Your own data is not touched."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)}; all if none is named")
        parser.add_argument("--people", type=int, default=10_000, help="the company's size, with 100 facts a person")
        parser.add_argument("--isolated", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, names: list[str], people: int, isolated: bool, **options: Any) -> None:
        if unknown := [name for name in names if name not in BENCHMARKS]:
            raise CommandError(f"There is no benchmark named {unknown[0]}. Choose from: {', '.join(BENCHMARKS)}.")
        if people < FEWEST_PEOPLE:
            raise CommandError(f"--people must be at least {FEWEST_PEOPLE}.")
        for name in names or BENCHMARKS:
            if isolated:
                self._run(name, people)
                continue
            # Settings are read once in a process, so a throwaway database takes a new one.
            with TemporaryDirectory(prefix="qinghai-bench-") as home:
                command = [sys.executable, "-m", "django", "bench", "--isolated", f"--people={people}", name]
                if status := subprocess.call(command, env=isolated_environment(Path(home))):
                    sys.exit(status)

    def _run(self, name: str, people: int) -> None:
        prepare_database()
        self.stdout.write(f"# {name}")
        for line in BENCHMARKS[name](people):
            self.stdout.write(line)
            self.stdout.flush()
