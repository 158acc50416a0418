from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from connectors import llm
from outreach.language.evaluation.cases import DraftCase, ReplyCase, draft_cases, reply_cases
from outreach.language.evaluation.scoring import Result, score, summary
from qinghai.database import prepare_database

OUTAGES_IN_A_ROW = 5


class Command(BaseCommand):
    help = "Score the configured model on the language test set. With -v 2, list the cases that it got wrong."

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        if not llm.is_configured():
            raise CommandError("No model is set. Set QINGHAI_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY.")
        prepare_database()
        cases: list[ReplyCase | DraftCase] = [*reply_cases(), *draft_cases()]
        results = self._run(cases)
        self.stdout.write(f"{settings.QINGHAI_MODEL} on {len(results)} model-labelled cases\n\n")
        self.stdout.write("\n".join(summary(results)))
        if verbosity > 1:
            for result in results:
                if not (result.right or result.outage):
                    self.stdout.write(f"\n{result.kind}: {result.subject}\n  {result.got}")
        if len(results) < len(cases):
            raise CommandError(f"Stopped after {OUTAGES_IN_A_ROW} outages in a row. {results[-1].outage}")

    def _run(self, cases: list[ReplyCase | DraftCase]) -> list[Result]:
        results = []
        outages = 0
        with tqdm(cases, unit="case") as progress:
            for case in progress:
                results.append(result := score(case))
                # Moderation may well stop a run of sensitive cases, and says nothing about the next one.
                outages = outages + 1 if isinstance(result.outage, llm.ModelDown | llm.OverBudget) else 0
                if outages == OUTAGES_IN_A_ROW:
                    break
        return results
