"""What answers show of their reader, the language model: its habits, and whether it chooses at all.

The reader recognises the memory that helps with some probability, if that is shown. Otherwise it falls
back on a habit: the first memory, another one, or none. Only the recognised uses say anything.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from .guard import followed
from .meaning import Array

LEAST_ANSWERS = 30
_MEMORY = 0.999  # about the last 1,000 answers, so that a change of model is noticed
# The slope of use on predicted chance. Misread answers alone give less than the first, and a reader
# that chooses gives over twice the second.
_OPENS_AT, _OPEN_AT = 0.12, 0.22
_STANDARD_ERRORS = 2.0  # taken off the slope, so that chance does not open the guard


class Habits(NamedTuple):
    recognises: float = 0.7
    first: float = 0.5
    other: float = 0.1
    """Where it recognises nothing, the chances that it uses the first memory, and any other."""

    def fallback(self, shown: int) -> Array:
        """Gives the chance of using each shown memory out of habit, and last, of using none."""
        chances = np.full(shown + 1, self.other / max(shown - 1, 1))
        chances[0] = self.first
        chances[-1] = 1 - chances[:-1].sum()
        return chances

    def uses(self, chance: Array) -> Array:
        """Gives the chance of using each shown memory, and last, none, from the chance that each helps."""
        uses: Array = self.fallback(len(chance)) * (1 - self.recognises * chance.sum())
        uses[:-1] += self.recognises * chance
        return uses

    def use_gradients(self, gradients: Array) -> Array:
        """Gives the gradients of `uses`, from those of the chances."""
        result: Array = -np.outer(self.fallback(len(gradients)), gradients.sum(axis=0))
        result[:-1] += gradients
        return self.recognises * result

    def credit(self, chance: Array, seen: Array) -> Array:
        """Gives the chance that each shown memory helps, given the share of the use that each one had."""
        odds = seen / self.uses(chance)
        by_habit = (1 - self.recognises) * (odds @ self.fallback(len(chance)))
        credit: Array = chance * (self.recognises * odds[:-1] + by_habit)
        return credit


class Reader(NamedTuple):
    """Running sums over recent answers. They start from ten imagined ones with the usual habits."""

    confidence: float = 0.0
    answers: float = 0.0
    with_use: float = 0.0
    recognised: float = 3.5
    missed: float = 1.5
    first: float = 2.5
    other: float = 0.5
    none: float = 2.0
    # The regression of whether a memory was used on its predicted chance, for places after the first.
    places: float = 0.0
    predicted: float = 0.0
    used: float = 0.0
    predicted_squared: float = 0.0
    predicted_used: float = 0.0

    @property
    def habits(self) -> Habits:
        by_habit = self.first + self.other + self.none + 3e-3
        recognises = (self.recognised + 1e-3) / (self.recognised + self.missed + 2e-3)
        return Habits(recognises, (self.first + 1e-3) / by_habit, (self.other + 1e-3) / by_habit)

    @property
    def choosiness(self) -> float:
        """Gives a lower bound on how much likelier a memory is to be used if it is likely to help."""
        spread = self.predicted_squared - self.predicted**2 / (self.places + 1e-9)
        if self.answers < LEAST_ANSWERS or spread < 1e-6:
            return 0.0
        rate = self.used / self.places
        slope = (self.predicted_used - self.predicted * rate) / spread
        return slope - _STANDARD_ERRORS * math.sqrt(max(rate * (1 - rate), 0) / spread)

    def after(self, chance: Array, seen: Array, weight: float) -> Self:
        """Counts one answer. `seen` is the share of its use that each shown memory had, and last, none."""
        habits = self.habits
        recognised = seen[:-1] * habits.recognises * chance / habits.uses(chance)[:-1]
        by_habit = seen[:-1] - recognised
        # A reader that takes whatever comes first would pass if the first place counted.
        start = 1 if len(chance) > 1 else 0
        predicted, used = chance[start:], seen[start:-1] > 0
        added = (
            *(0, 1, 1 - seen[-1], recognised.sum(), habits.credit(chance, seen).sum() - recognised.sum()),
            *(by_habit[0], by_habit[1:].sum(), seen[-1]),
            *(len(used), predicted.sum(), used.sum(), predicted @ predicted, predicted @ used),
        )
        summed = type(self)(
            *(float(_MEMORY * old + weight * new) for old, new in zip(self, added, strict=True))
        )
        earned = (summed.choosiness - _OPENS_AT) / (_OPEN_AT - _OPENS_AT)
        return summed._replace(confidence=followed(self.confidence, earned))
