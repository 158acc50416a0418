import os
import threading
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import translation

from connectors.feishu.calls import watching
from operations.doctor import calls, card, model, records, services
from operations.doctor.verdicts import Verdict, fault, note
from qinghai.database import prepare_database
from qinghai.logs import describe, redact

Check = Callable[[], Iterator[Verdict]]

# Each call has a time-out of its own. This is for a server that drips its answer, or a lock that is never let go.
LONGEST_CHECK = 150
NEED_THE_DATABASE: dict[str, Check] = {
    "Feishu": services.feishu,
    "Model": model.model,
    "Parts": records.parts,
    "Console": records.console,
    "Org chart": records.org_chart,
    "Sources": records.sources,
    "Passwords": records.passwords,
    "Calendar": records.calendar,
}


class Command(BaseCommand):
    help = "Check the set-up, and say how to mend each fault. The exit status is 1 if there is any."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--card", metavar="PERSON", help="send a test card to this name, person_id or open_id")
        parser.add_argument(
            "--all", action="store_true", help="with --card: also send one of each kind, and report on each Feishu call"
        )
        parser.add_argument("--wait", type=int, default=120, help="seconds to wait for its press, by default 120")

    @translation.override("en")
    def handle(self, *args: Any, **options: Any) -> None:
        if options["all"] and not options["card"]:
            raise CommandError("--all needs --card PERSON, to say who gets the cards.")
        database_faults = self._run("Database", partial(services.database, prepare_database))
        faults = database_faults + self._run("Broker", services.broker)
        if database_faults:
            self._say("The rest", note("Not checked, as it needs the database."))
        else:
            with watching() as outcomes:
                faults += sum(self._run(name, check) for name, check in NEED_THE_DATABASE.items())
                if options["card"]:
                    wait = max(0, options["wait"])
                    trip = partial(card.round_trip, options["card"], wait, options["all"])
                    faults += self._run("Test card", trip, LONGEST_CHECK + wait)
            if options["all"]:
                faults += self._run("Calls", partial(calls.report, outcomes))
        if faults:
            raise CommandError(f"Faults found: {faults}.")
        self.stdout.write("No faults found.")

    def _run(self, name: str, check: Check, seconds: int = 0) -> int:
        """Returns the number of faults."""
        watchdog, faults = threading.Timer(seconds or LONGEST_CHECK, self._give_up, [name]), 0
        watchdog.start()
        try:
            for verdict in _guarded(check):
                self._say(name, verdict)
                faults += verdict.grade == "FAULT"
        finally:
            watchdog.cancel()
        return faults

    def _give_up(self, name: str) -> None:
        self._say(name, fault("No answer came in time.", "See whether it hangs or is locked, then run this again."))
        os._exit(1)

    def _say(self, name: str, verdict: Verdict) -> None:
        self.stdout.write(redact(f"{verdict.grade:<6}{name:<11}{' '.join(verdict.finding.split())}"))
        if verdict.remedy:
            self.stdout.write(redact(f"{'':<17}-> {verdict.remedy}"))
        self.stdout.flush()


def _guarded(check: Check) -> Iterator[Verdict]:
    """One check that breaks must not hide what the others would find."""
    try:
        yield from check()
    except Exception as error:
        yield fault(f"The check failed: {describe(error)}", "Check the settings of this part.")
