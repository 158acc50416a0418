import os
import shutil
import tempfile
import time
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from sandbox.faults import trial
from sandbox.faults.plans import LONG, SHORT
from sandbox.isolation import unproxied_hosts
from sandbox.servers import ServerError, are_installed

PROMISED_SECONDS = 30
FEWEST_MATTERS = 28


class Command(BaseCommand):
    help = "Crash a throwaway Qinghai while it works, and count what reaches the stand-in. Your own is not touched."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="*", metavar="SETUP", help="embedded or production; both if none is named")
        parser.add_argument("--seed", type=int, default=1, help="orders the matters, the crashes and the mishaps")
        parser.add_argument("--matters", type=int, help="1000, or 28 in the short form")
        parser.add_argument("--short", action="store_true", help="one round of crashes, no model, and no time limit")

    def handle(self, *args: Any, names: list[str], seed: int, matters: int | None, short: bool, **options: Any) -> None:
        plans = SHORT if short else LONG
        if unknown := [name for name in names if name not in plans]:
            raise CommandError(f"There is no set-up named {unknown[0]}. Choose from: {', '.join(plans)}.")
        if matters is not None and matters < FEWEST_MATTERS:
            raise CommandError(f"--matters must be at least {FEWEST_MATTERS}.")
        if "production" in (names or plans) and not are_installed():
            raise CommandError("The production set-up needs PostgreSQL and redis-server installed.")
        os.environ["no_proxy"] = unproxied_hosts()
        failures = []
        for name in names or plans:
            plan = replace(plans[name], matters=matters or plans[name].matters)
            self.stdout.write(f"# {name}: {plan.matters} matters, seed {seed}")
            self.stdout.flush()
            folder, began = Path(tempfile.mkdtemp(prefix="qinghai-faults-")), time.monotonic()
            try:
                result = trial.run(plan, folder, seed)
            except ServerError as error:
                raise CommandError(f"{error}\nThe logs are in {folder}.") from None
            self._describe(result, time.monotonic() - began)
            slowest = max([*result.seconds_to_resend, *(each.seconds_to_work for each in result.rounds)])
            if any(result.breaches.values()) or (slowest > PROMISED_SECONDS and not short):
                failures.append(f"The {name} set-up broke a promise. Its logs are in {folder}.")
            else:
                shutil.rmtree(folder)
        if failures:
            raise CommandError(" ".join(failures))

    def _describe(self, result: trial.Result, seconds: float) -> None:
        lines = []
        for each in result.rounds:
            crash = f"{', '.join(each.crashed)} crashed with {each.unanswered} matters unanswered"
            lines.append(f"{crash}: working after {each.seconds_to_work:.1f} s")
        if result.seconds_to_resend:
            lines.append(f"a send that was cut short: tried again after at most {max(result.seconds_to_resend):.1f} s")
        lines += [f"{name}: {figure}" for name, figure in result.figures.items()]
        for name, breaches in result.breaches.items():
            lines += [f"{name}: {len(breaches)}", *(f"  {each}" for each in breaches[:10])]
        self.stdout.write("\n".join([*lines, f"took {seconds:.0f} s"]))
        self.stdout.flush()
