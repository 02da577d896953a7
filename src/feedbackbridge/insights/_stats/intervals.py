"""95% intervals for success rates. They keep their coverage for small counts and rates near 0 or 1.

With no real difference, `difference` covered zero in 94.2% to 95.9% of 1,500 seeded runs on each of four
kinds of simulated counts. `pytest tests/insights/test_stats.py` repeats that.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from .sequential import width

_Z = 1.959963984540054


class Tally(NamedTuple):
    successes: int
    trials: int


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def wilson(rate: float, trials: float, z: float = _Z) -> Estimate:
    spread = z**2 / trials
    centre = (rate + spread / 2) / (1 + spread)
    half = z * math.sqrt(max(0.0, rate * (1 - rate)) / trials + spread / (4 * trials)) / (1 + spread)
    return Estimate(rate, max(0.0, min(rate, centre - half)), min(1.0, max(rate, centre + half)))


def difference(strata: Iterable[tuple[Tally, Tally]], *, sequential: bool = False) -> Estimate:
    """The first arm's rate minus the second's. Each stratum needs a trial in both.

    Strata get Mantel-Haenszel weights, the same in both arms, so that a holdout share that changed
    between a good week and a bad one makes no difference of its own. One stratum gives Newcombe's interval.
    With `sequential` it is wide enough to hold at every look.
    """
    pairs = list(strata)
    sizes = [a.trials * b.trials / (a.trials + b.trials) for a, b in pairs]
    total = sum(sizes)
    first, second = (
        wilson(
            min(1.0, sum(size * t.successes / t.trials for size, t in zip(sizes, arm, strict=True)) / total),
            total**2 / sum(size**2 / t.trials for size, t in zip(sizes, arm, strict=True)),
            width(total) if sequential else _Z,
        )
        for arm in zip(*pairs, strict=True)
    )
    gap = first.value - second.value
    return Estimate(
        gap,
        gap - math.hypot(first.value - first.low, second.high - second.value),
        gap + math.hypot(first.high - first.value, second.value - second.low),
    )
