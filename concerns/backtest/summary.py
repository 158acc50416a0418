"""A backtest's figures in words, for the terminal and the console alike."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from concerns.backtest.figures import NEEDLESS_WITHIN, STALL, Figures, Share
from concerns.backtest.trials import Backtest


@dataclass(frozen=True)
class Bar:
    label: str
    text: str
    detail: str
    # From 0 to 100.
    length: float


@dataclass(frozen=True)
class Measure:
    title: str
    meaning: str
    # One for each trial.
    bars: list[Bar]


def measures(result: Backtest) -> list[Measure]:
    def shares(of: Callable[[Figures], Share]) -> list[Bar]:
        found = [(trial.label, of(trial.figures)) for trial in result.trials]
        return [
            Bar(label, f"{each.percent}%" if each.whole else "-", f"{each.part}/{each.whole}", each.percent or 0)
            for label, each in found
        ]

    most = max(trial.figures.asks_a_week for trial in result.trials) or 1
    load = [
        Bar(
            trial.label,
            f"{trial.figures.asks_a_week:.2f}",
            _("at most %(n)d") % {"n": trial.figures.busiest_week},
            100 * trial.figures.asks_a_week / most,
        )
        for trial in result.trials
    ]
    return [
        Measure(
            _("Asks per person and week"),
            _("Over the weeks in which a person had open work. Low priority and work with no owner reach nobody."),
            load,
        ),
        Measure(
            _("Needless asks"),
            _("The item moved by itself within %(n)d working day of the ask.") % {"n": NEEDLESS_WITHIN},
            shares(lambda figures: figures.needless),
        ),
        Measure(
            _("Stalls caught"),
            _("Work with no due date stood still for %(n)d working days, and drew an ask by then.") % {"n": STALL},
            shares(lambda figures: figures.stalls_caught),
        ),
        Measure(
            _("Late work foreseen"),
            _("It was in its owner's brief before it fell due."),
            shares(lambda figures: figures.late_foreseen),
        ),
        Measure(
            _("Warnings that were right"),
            _("It was in a brief as due soon, and did turn out late."),
            shares(lambda figures: figures.warnings_right),
        ),
    ]
