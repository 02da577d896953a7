"""Verdicts that stay valid however often they are looked at.

The bound is Robbins's normal mixture. A running sum of steps between -1 and 1 stays within
`width(n) * sqrt(n)` of what is expected of it, at every `n` at once, in 95 runs out of 100.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import Literal

Conclusion = Literal["better", "worse", "no clear difference", "not enough data"]

ENOUGH_TURNS = 30
_ERROR_RATE = 0.05
_MIXTURE = 25  # makes the bound tightest at about 200 steps
_MOST_TURNS = 10_000_000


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
