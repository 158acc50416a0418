"""Feishu's monthly quota: what has been spent, and how the month will end."""

from dataclasses import dataclass

from django.conf import settings

from connectors.feishu import usage
from facts.models import Source


@dataclass(frozen=True)
class Quota:
    polls: int
    budget: int
    other_calls: int
    # Of polls and other calls together. None on the first day of counting.
    forecast: int | None
    slowed: list[Source]

    @property
    def is_spent(self) -> bool:
        return self.polls >= self.budget

    @property
    def outruns_the_free_plan(self) -> bool:
        """A budget above that plan's quota says that the company is not on it."""
        return self.budget <= usage.FREE_PLAN < (self.forecast or 0)


def quota() -> Quota:
    budget, polls, others = settings.FEISHU_MONTHLY_POLLS, usage.forecast(True), usage.forecast(False)
    return Quota(
        polls=usage.calls_this_month(is_polling=True),
        budget=budget,
        other_calls=usage.calls_this_month(is_polling=False),
        forecast=None if polls is None or others is None else min(polls, budget) + others,
        slowed=list(Source.objects.filter(is_enabled=True, slowed_to_minutes__gt=0)),
    )
