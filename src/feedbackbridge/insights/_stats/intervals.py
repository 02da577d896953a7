"""95% intervals for success rates, and verdicts that stay valid however often they are looked at.

The intervals keep their coverage for small counts and rates near 0 or 1. With no real difference,
`difference` covered zero in 94.2% to 95.9% of 1,500 seeded runs on each of four kinds of simulated counts.
`pytest tests/insights/test_stats.py` repeats that.

The bound for many looks is Robbins's normal mixture. A running sum of steps between -1 and 1 stays within
`width(n) * sqrt(n)` of what is expected of it, at every `n` at once, in 95 runs out of 100.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

Conclusion = Literal["better", "worse", "no clear difference", "not enough data"]

ENOUGH_TURNS = 30
_ERROR_RATE = 0.05
_MIXTURE = 25  # makes the bound tightest at about 200 steps
_MOST_TURNS = 10_000_000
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


def width(steps: float) -> float:
    """Gives the number of standard errors that takes the place of the 1.96 of a single look."""
    return math.sqrt((1 + _MIXTURE / steps) * math.log((1 + steps / _MIXTURE) / _ERROR_RATE**2))


def concluded(low: float, high: float) -> Conclusion:
    return "better" if low > 0 else "worse" if high < 0 else "no clear difference"


def turns_needed(turns: float, settles: Callable[[float], bool]) -> int | None:
    """Estimates how many more turns a verdict takes. None if it is out of reach.

    Args:
        turns: How many turns gave the evidence so far.
        settles: Says whether so many times that evidence would give a verdict.
    """
    more = range(1, _MOST_TURNS)
    at = bisect_left(more, True, key=lambda extra: settles(1 + extra / turns))
    return int(float(f"{more[at]:.2g}")) if at < len(more) else None


def outlook(needed: int | None) -> str:
    return f"; about {needed:,} more turns may settle it" if needed else ""
