"""What the model has cost, in tokens."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby

from django.db.models import Count, F, Sum
from django.db.models.functions import TruncDate

from connectors.llm.budget import BUDGET_ZONE
from connectors.models import ModelCall

DAYS = 14


@dataclass(frozen=True)
class Use:
    purpose: str
    calls: int
    tokens: int


@dataclass(frozen=True)
class Day:
    day: date
    uses: list[Use]

    @property
    def tokens(self) -> int:
        return sum(use.tokens for use in self.uses)


def spending() -> list[Day]:
    """The latest day first. Days turn when the budget's do."""
    start = datetime.combine(datetime.now(BUDGET_ZONE) - timedelta(days=DAYS - 1), time(), BUDGET_ZONE)
    rows = (
        ModelCall.objects.filter(called_at__gte=start)
        .annotate(day=TruncDate("called_at", tzinfo=BUDGET_ZONE))
        .values("day", "purpose")
        .annotate(calls=Count("pk"), tokens=Sum(F("tokens_in") + F("tokens_out")))
        .order_by("-day", "-tokens", "purpose")
    )
    return [
        Day(day, [Use(row["purpose"], row["calls"], row["tokens"]) for row in uses])
        for day, uses in groupby(rows, key=lambda row: row["day"])
    ]
