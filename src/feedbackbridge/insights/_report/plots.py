"""Lays out the report's plot of success over time. The template draws it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from .._access import moment
from .._stats.arms import ArmStats, Cell, sum_up

_MOST_POINTS = 32
_LABELS = 7


class Step(NamedTuple):
    across: float
    """From 0 at the left edge to 1 at the right."""
    when: str


class Timeline(NamedTuple):
    period: str
    """What one point covers."""
    labels: list[Step]
    series: dict[str, list[tuple[Step, ArmStats]]]


def timeline(cells: Sequence[Cell]) -> Timeline | None:
    if not (rated := [cell for cell in cells if cell.rated]):
        return None
    first, last = min(cell.hour for cell in rated), max(cell.hour for cell in rated)
    hours, period = _period(last - first + 1)
    first, last = first // hours, last // hours
    spelling = "%d %b %H:%M" if hours < 24 else "%d %b" if hours < 24 * 14 else "%d %b %Y"

    def step(number: int) -> Step:
        when = moment(number * hours * 3600).strftime(spelling).lstrip("0")
        return Step((number - first + 0.5) / (last - first + 1), when)

    grouped = defaultdict(list)
    for cell in rated:
        grouped[cell.arm, cell.hour // hours].append(cell)
    series = defaultdict(list)
    for (arm, number), own in sorted(grouped.items()):
        series[arm].append((step(number), sum_up(own)))
    labelled = range(first, last + 1, math.ceil((last - first + 1) / _LABELS))
    return Timeline(period, [step(number) for number in labelled], dict(series))


def _period(span: int) -> tuple[int, str]:
    for hours, name in ((1, "hour"), (6, "six hours"), (24, "day"), (72, "three days"), (168, "seven days")):
        if span <= hours * _MOST_POINTS:
            return hours, name
    days = math.ceil(span / 24 / _MOST_POINTS)
    return days * 24, f"{days} days"
