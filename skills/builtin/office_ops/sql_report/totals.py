"""Adding up a report's column."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from skills.builtin.office_ops.sql_report.query import Rows
from skills.kit import SkillError
from skills.running.words import _

MOST_SERIES = 6
# Python would also take the order number 20260316001 for a moment.
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
Totals = dict[Any, Decimal]


def amounts(found: Rows, column: str) -> list[Decimal]:
    try:
        numbers = [Decimal(str(value or 0)) for value in found.column(column)]
        if all(number.is_finite() for number in numbers):
            return numbers
    except ArithmeticError:
        pass
    raise SkillError(_("The column %(name)s holds something that is not a number.") % {"name": column})


def totals_by(keys: list[Any], numbers: list[Decimal]) -> Totals:
    totals: Totals = defaultdict(Decimal)
    for key, number in zip(keys, numbers, strict=True):
        totals[key] += number
    return dict(totals)


def labels(values: list[Any]) -> list[str]:
    return [_("(empty)") if value in (None, "") else str(value) for value in values]


def days_or_labels(values: list[Any]) -> list[date] | list[str]:
    """SQLite has its dates as text."""
    with suppress(ValueError):
        if all(ISO_DAY.match(str(value)) for value in values):
            return [datetime.fromisoformat(str(value)).date() for value in values]
    return labels(values)


def series_of(places: list[Any], names: list[str], numbers: list[Decimal]) -> dict[str, Totals]:
    """The largest first. Past the number of colours that can be told apart, the rest make one."""
    sizes = totals_by(names, numbers)
    ranked = sorted(sizes, key=lambda name: -abs(sizes[name]))
    kept, others = ranked if len(ranked) <= MOST_SERIES else ranked[: MOST_SERIES - 1], _("All others")
    series: dict[str, Totals] = {name: {} for name in kept}
    for place, name, number in zip(places, names, numbers, strict=True):
        totals = series.setdefault(name if name in kept else others, {})
        totals[place] = totals.get(place, Decimal()) + number
    return series


def figure(number: Decimal) -> str:
    return f"{number:,.2f}".removesuffix(".00")
