"""Runs in a child process, on the machine that can reach the database. rules.py has already checked the arguments."""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skills.kit import Context, Result
from skills.running.words import _

if TYPE_CHECKING:
    from skills.builtin.office_ops.sql_report.query import Rows

NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|\[\]\x00-\x1f]')
ROWS_FOR_MODEL = 10
MOST_PLACES = 400


def list_reports(context: Context) -> str:
    """The reports that the person may run, and the values that each needs."""
    lines = [
        "  ".join(filter(None, [f"- {name}", description, *(f"{each}=…" for each in needs)]))
        for name, description, needs in context.settings["reports"]
    ]
    return "\n".join(lines) or _("No report is open to you. An admin can define one in the console.")


def run_report(context: Context, report: str, period: str = "", values: list[str] | None = None) -> Result:
    """Run a report, and send the person its Excel file and its chart."""
    from skills.builtin.office_ops.sql_report.query import fetch
    from skills.builtin.office_ops.sql_report.workbook import write_workbook

    given = context.settings
    shape, days = given["report"], {name: date.fromisoformat(day) for name, day in given["days"].items()}
    found = fetch(given["source"], shape, given["values"] | days, context.timezone)
    title = f"{shape['name']} {given['period'] or given['today']}"
    if not found.rows:
        return Result(_("%(title)s has no rows.") % {"title": title})
    stem = NOT_IN_NAMES.sub("_", title.replace(" ~ ", "~").replace(" ", "_"))
    files = [context.folder / f"{stem}.xlsx"]
    write_workbook(files[0], NOT_IN_NAMES.sub("_", shape["name"]), found, shape["value_column"])
    text = _("%(title)s: %(count)d rows.") % {"title": title, "count": len(found.rows)}
    sample = [[str(value)[:50] for value in row] for row in found.rows[:ROWS_FOR_MODEL]]
    if not shape["value_column"]:
        return Result(text, files, {"columns": found.columns, "first_rows": sample})
    summary = _summary(found, shape, title, context.folder / f"{stem}.png")
    data = summary.data | {"columns": found.columns, "first_rows": sample}
    return Result(f"{text}\n{summary.text}", files + summary.files, data)


def _summary(found: "Rows", shape: dict[str, Any], title: str, picture: Path) -> Result:
    """The model gets every sum ready made, so that it has no arithmetic to get wrong."""
    from skills.builtin.office_ops.sql_report import totals

    unit, axis, split = shape["value_column"], shape["axis_column"], shape["series_column"]
    numbers = totals.amounts(found, unit)
    text = _("Total %(name)s: %(total)s") % {"name": unit, "total": totals.figure(sum(numbers, Decimal()))}
    if not axis:
        return Result(text)
    places: list[Any] = totals.days_or_labels(found.column(axis))
    names = totals.labels(found.column(split)) if split else [""] * len(places)
    sums = {column: totals.totals_by(keys, numbers) for column, keys in ((axis, places), (split, names)) if column}
    is_dated = isinstance(places[0], date)
    if not is_dated and len(sums[axis]) > MOST_PLACES:
        return Result(text + "\n" + _("There are too many values of %(name)s for a chart.") % {"name": axis})

    from skills.builtin.office_ops.sql_report.chart import draw_chart

    order = sorted(sums[axis]) if is_dated else list(sums[axis])
    draw_chart(picture, title, unit, order, totals.series_of(places, names, numbers))
    few = {column: each for column, each in sums.items() if len(each) <= 31}
    data = {column: {str(key): totals.figure(total) for key, total in each.items()} for column, each in few.items()}
    return Result(text, [picture], {"totals_by": data})
