"""The report's chart, drawn to be read on a phone."""

import math
from datetime import date
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from noto_cjk_sans_otc import FONT_PATH

from skills.builtin.office_ops.sql_report.totals import Totals

COLOURS = ("#0f766e", "#d97706", "#2563eb", "#be185d", "#7c3aed", "#6b7280")
MOST_LABELS = 12
LABEL_CHARACTERS = 12
STYLE: Any = {
    # The file holds a face for each region, and the first is Japanese.
    "font.family": "Noto Sans CJK SC",
    "font.size": 13,
    # Or two dollar signs in a label would make a formula of what lies between them.
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "ytick.left": False,
    "figure.constrained_layout.h_pad": 0.15,
    "figure.constrained_layout.w_pad": 0.15,
}


def draw_chart(path: Path, title: str, unit: str, places: list[Any], series: dict[str, Totals]) -> None:
    """`places` are the dates or the labels along the axis, in order. One that a series lacks counts as nought."""
    fontManager.addfont(FONT_PATH)
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(9, 5.4), dpi=140, layout="constrained")
        axes = figure.add_subplot()
        heights = [[float(totals.get(place, 0)) for place in places] for totals in series.values()]
        is_trend = isinstance(places[0], date) and len(places) > 1
        marks = _lines(axes, places, heights) if is_trend else _bars(axes, places, heights)
        axes.set_title(title, loc="left", fontsize=16, pad=14)
        axes.set_ylabel(unit)
        axes.yaxis.set_major_formatter(lambda value, _position: f"{value:,.4f}".rstrip("0").rstrip("."))
        axes.grid(axis="y", color="#e5e7eb")
        if any(series):
            names = [_short(name) for name in series]
            columns = len(names) if sum(map(len, names)) <= 24 else 3
            figure.legend(marks, names, loc="outside lower center", ncols=columns, frameon=False)
        figure.savefig(path)


def _lines(axes: Axes, days: list[date], heights: list[list[float]]) -> list[Any]:
    along, marker = [day.toordinal() for day in days], "o" if len(days) <= 31 else ""
    marks = [axes.plot(along, each, color=COLOURS[n], marker=marker, linewidth=2)[0] for n, each in enumerate(heights)]
    axes.set_ylim(bottom=min(0.0, *(1.1 * min(each) for each in heights)))
    labels = day_labels(days)
    axes.set_xticks([day.toordinal() for day in labels], list(labels.values()))
    return marks


def day_labels(days: list[date]) -> dict[date, str]:
    """Of days that have rows, and far enough apart to be read. Rows on the first of each month stand for months."""
    span, chosen = days[-1] - days[0], days[:1]
    for day in days:
        if day - chosen[-1] >= span / 7:
            chosen.append(day)
    pattern = "%Y-%m" if span.days >= 365 or all(day.day == 1 for day in days) else "%m-%d"
    return {day: f"{day:{pattern}}" for day in chosen}


def _bars(axes: Axes, places: list[Any], heights: list[list[float]]) -> list[Any]:
    width, marks = 0.8 / len(heights), []
    for n, each in enumerate(heights):
        middles = [at - 0.4 + (n + 0.5) * width for at in range(len(places))]
        marks.append(axes.bar(middles, each, width, color=COLOURS[n]))
    ticks = range(0, len(places), math.ceil(len(places) / (2 * MOST_LABELS)))
    names = [_short(str(places[tick])) for tick in ticks]
    is_crowded = len(names) * max(map(len, names)) > 3 * MOST_LABELS
    axes.set_xticks(ticks, names, rotation=45 if is_crowded else 0, ha="right" if is_crowded else "center")
    return marks


def _short(label: str) -> str:
    """The middle goes, because the names of branches differ at the end."""
    label, half = " ".join(label.split()), LABEL_CHARACTERS // 2
    return label if len(label) <= LABEL_CHARACTERS else f"{label[: half - 1]}…{label[-half:]}"
