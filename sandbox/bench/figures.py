"""One line of a report: a figure, its baseline, its target, and whether that holds."""

import math
from collections.abc import Iterable


def figure(what: str, measured: str, baseline: str, target: str, holds: bool) -> str:
    return f"{what}: {measured} | baseline: {baseline} | target: {target} | {'holds' if holds else 'DOES NOT HOLD'}"


def percentile(values: Iterable[float], share: int) -> float:
    """By nearest rank, so it is always a value that was measured."""
    ordered = sorted(values)
    return ordered[math.ceil(len(ordered) * share / 100) - 1]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.02 else f"{seconds * 1000:.1f} ms"


def mb(size: float) -> str:
    return f"{size / 1e6:.0f} MB"
