from argparse import SUPPRESS
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from connectors import llm
from facts.awareness.rules import Tier
from outreach.language.evaluation import promises
from outreach.language.evaluation.cases import (
    DraftCase,
    ReplyCase,
    draft_cases,
    english_cases,
    promise_cases,
    reply_cases,
)
from outreach.language.evaluation.scoring import Result, score, share, summary
from qinghai.database import prepare_database
from sandbox.conversations import conversations, faults_of
from sandbox.isolation import run_apart

Case = TypeVar("Case")
Scored = TypeVar("Scored", Result, promises.Outcome)

OUTAGES_IN_A_ROW = 5


class Command(BaseCommand):
    help = "Score the configured model on the language test set. With -v 2, list the cases that it got wrong."

    def add_arguments(self, parser: CommandParser) -> None:
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--english", action="store_true", help="score the short set of English replies and drafts")
        which.add_argument("--rules", action="store_true", help="score only the rules for promises, with no model")
        which.add_argument(
            "--conversations", action="store_true", help="play whole conversations, and score who hears what"
        )
        parser.add_argument("--isolated", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, verbosity: int, rules: bool, english: bool, **options: Any) -> None:
        if not (rules or llm.is_configured()):
            raise CommandError("No model is set. Set QINGHAI_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY.")
        if options["conversations"]:
            if options["isolated"]:
                self._conversations()
            else:
                run_apart("eval", "--conversations")
            return
        if not rules:
            prepare_database()
            self._replies_and_drafts(english_cases() if english else [*reply_cases(), *draft_cases()], verbosity)
        if not english:
            self._promises(verbosity, with_model=not rules)

    def _conversations(self) -> None:
        prepare_database()
        faults = {each.name: faults_of(each) for each in tqdm(conversations(), unit="conversation")}
        self.stdout.write(
            f"{settings.QINGHAI_MODEL} on model-labelled conversations: {share([not each for each in faults.values()])}"
        )
        self._print(f"{name}: {fault}" for name, found in faults.items() for fault in found)

    def _replies_and_drafts(self, cases: list[ReplyCase | DraftCase], verbosity: int) -> None:
        results = _run(cases, score)
        self.stdout.write(f"{settings.QINGHAI_MODEL} on {len(results)} model-labelled cases\n\n")
        self._print(summary(results))
        if verbosity > 1:
            wrong = [result for result in results if not (result.right or result.outage)]
            self._print(f"{result.kind}: {result.subject}\n  {result.got}" for result in wrong)
        _require_all(results, len(cases))

    def _promises(self, verbosity: int, with_model: bool) -> None:
        outcomes = [promises.by_rules(case) for case in promise_cases()]
        self._print([f"Promises in {len(outcomes)} model-labelled remarks", *promises.traffic(outcomes)])
        self._print(promises.summary("Rules alone", outcomes))
        doubtful = [outcome.case for outcome in outcomes if outcome.tier is Tier.MODEL and with_model]
        read = _run(doubtful, promises.with_model) if doubtful else []
        _require_all(read, len(doubtful))
        if read:
            outcomes = [outcome for outcome in outcomes if outcome.tier is not Tier.MODEL] + read
            self._print(promises.summary("With the model", outcomes))
        if verbosity > 1:
            wrong = [outcome for outcome in outcomes if not (outcome.right or outcome.outage)]
            self._print(f"{each.case.kind}: {each.case.text}\n  {each.tier}: {each.meaning}" for each in wrong)

    def _print(self, lines: Iterable[str]) -> None:
        self.stdout.write("\n".join(lines) + "\n\n")


def _run(cases: Sequence[Case], judge: Callable[[Case], Scored]) -> list[Scored]:
    results = []
    outages = 0
    with tqdm(cases, unit="case") as progress:
        for case in progress:
            results.append(result := judge(case))
            # Moderation may well stop a run of sensitive cases, and says nothing about the next one.
            outages = outages + 1 if isinstance(result.outage, llm.ModelDown | llm.OverBudget) else 0
            if outages == OUTAGES_IN_A_ROW:
                break
    return results


def _require_all(results: Sequence[Scored], wanted: int) -> None:
    if len(results) < wanted:
        raise CommandError(f"Stopped after {OUTAGES_IN_A_ROW} outages in a row. {results[-1].outage}")
