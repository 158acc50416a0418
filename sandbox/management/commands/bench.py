import subprocess
import sys
from argparse import SUPPRESS, ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from qinghai.database import prepare_database
from sandbox import servers
from sandbox.bench import BENCHMARKS
from sandbox.bench.live import WORKERS
from sandbox.isolation import isolated_environment

FEWEST_PEOPLE = 20


class Command(BaseCommand):
    help = "Run benchmarks, each in a throwaway database. Your own data is not touched."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)}; all if none is named")
        parser.add_argument("--people", type=int, default=10_000, help="the company's size; default 10000")
        parser.add_argument(
            "--production", action="store_true", help=f"start a private PostgreSQL and Redis, and {WORKERS} workers"
        )
        parser.add_argument("--isolated", action="store_true", help=SUPPRESS)

    def handle(
        self, *args: Any, names: list[str], people: int, production: bool, isolated: bool, **options: Any
    ) -> None:
        if unknown := [name for name in names if name not in BENCHMARKS]:
            raise CommandError(f"There is no benchmark named {unknown[0]}. Choose from: {', '.join(BENCHMARKS)}.")
        if people < FEWEST_PEOPLE:
            raise CommandError(f"--people must be at least {FEWEST_PEOPLE}.")
        if production and not servers.are_installed():
            raise CommandError("--production needs PostgreSQL's initdb and redis-server to be installed.")
        try:
            for name in names or BENCHMARKS:
                if isolated:
                    self._run(name, people)
                elif status := _run_apart(name, people, production):
                    sys.exit(status)
        except servers.ServerError as error:
            raise CommandError(error) from error

    def _run(self, name: str, people: int) -> None:
        prepare_database()
        self.stdout.write(f"# {name}")
        for line in BENCHMARKS[name](people):
            self.stdout.write(line)
            self.stdout.flush()


def _run_apart(name: str, people: int, production: bool) -> int:
    """Settings are read once in a process, so a throwaway database takes a new one."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(TemporaryDirectory(prefix="qinghai-bench-")))
        environment = isolated_environment(home) | {"QINGHAI_SEARCH_MODEL": str(settings.QINGHAI_SEARCH_MODEL)}
        if production:
            environment["DATABASE_URL"] = stack.enter_context(servers.Postgres(home, max_connections="200")).url
            environment["REDIS_URL"] = stack.enter_context(servers.Redis(home)).url
        return subprocess.call([*servers.QINGHAI, "bench", "--isolated", f"--people={people}", name], env=environment)
