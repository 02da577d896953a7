"""What answers show of their reader, the language model: its habits, and whether it chooses at all.

The reader recognises the memory that helps with some probability, if that is shown. Otherwise it falls
back on a habit: the first memory, another one, or none. Only the recognised uses say anything.

The constants were chosen by hand, on the streams of docs/benchmarks.md.
"""

import math
from typing import NamedTuple

import numpy as np

from .meaning import Array
from .switches import OFF, Mechanism

LEAST_ANSWERS = 30
FEW_USES = 0.1
"""A share of answers that misreading alone can give."""
_DECAY = 0.999  # the sums follow about the last 1,000 answers, so that a change of model is noticed
# Of its choosiness. A reader that chooses gives about 1. Answers that are mistaken for a look-alike of the
# first memory give up to about 0.6.
_OPENS_AT, _OPEN_AT = 0.72, 0.82
_LEAST_USE = 0.35  # a share of answers; bounds how far a slope from few uses is scaled up
_STANDARD_ERRORS = 2.0  # taken off the slope, so that chance does not open the guard
# A long page holds many look-alikes of its first memory. Unless later places have this share of the uses,
# on a page of 20, the slope that opens the guard is discounted, down to the second figure.
_LATER_USES, _LEAST_KEPT = 0.4, 0.6


def share_of_use(used: Array) -> Array:
    """Gives the share of an answer's use that each shown memory had, and last, that none had."""
    shares: Array = np.append(used, not used.any()) / max(1, used.sum())
    return shares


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
    passed_over: float = 0.0
    """How much more often each later place was used than the first."""

    @property
    def habits(self) -> Habits:
        if Mechanism.HABITS in OFF:
            return Habits()
        by_habit = self.first + self.other + self.none + 3e-3
        recognises = (self.recognised + 1e-3) / (self.recognised + self.missed + 2e-3)
        # Or always using the second memory would pass for a habit, and teach nothing.
        other = min(self.other, self.first)
        return Habits(recognises, (self.first + 1e-3) / by_habit, (other + 1e-3) / by_habit)

    def proof(self, confidence: float) -> float:
        """Says to a guard with that confidence whether the reader chooses: not at 0, and surely at 1."""
        return (self._choosiness(confidence) - _OPENS_AT) / (_OPEN_AT - _OPENS_AT)

    def _choosiness(self, confidence: float) -> float:
        """Gives a lower bound on how much likelier a memory is to be used if it is likely to help."""
        if self.answers < LEAST_ANSWERS or self.with_use < FEW_USES * self.answers:
            return 0.0
        doubt = (1 - confidence) * _STANDARD_ERRORS
        # A slope needs variety. Where the first is nearly always passed over, that is proof by itself.
        lead, share = self.passed_over / self.answers, self.with_use / self.answers
        least = lead - doubt * math.sqrt(max(share - lead**2, 0) / self.answers)
        least *= Mechanism.PASSED_OVER not in OFF
        if (spread := self.predicted_squared - self.predicted**2 / (self.places + 1e-9)) > 1e-6:
            rate = self.used / self.places
            slope = (self.predicted_used - self.predicted * rate) / spread
            least = max(least, slope - doubt * math.sqrt(max(rate * (1 - rate), 0) / spread))
        # Where answers are hard to read, all uses are fewer, and so is the slope.
        return max(least, 0) / max(share, _LEAST_USE) * max(confidence, self._beyond_misreading)

    @property
    def _beyond_misreading(self) -> float:
        if Mechanism.MISREADING in OFF:
            return 1.0
        expected = _LATER_USES * min(1.0, math.sqrt(self.places / self.answers / 19))
        return min(1.0, max(_LEAST_KEPT, self.used / self.with_use / expected))

    def after(self, chance: Array, seen: Array, weight: float) -> "Reader":
        """Counts one answer. `seen` is the share of its use that each shown memory had, and last, none."""
        habits = self.habits
        recognised = seen[:-1] * habits.recognises * chance / habits.uses(chance)[:-1]
        by_habit = seen[:-1] - recognised
        if len(chance) > 1:
            # Only a use in place of the first counts, or a reader that takes whatever comes first would pass.
            predicted, used = chance[1:], (seen[1:-1] > 0) & (seen[0] == 0)
        else:
            predicted, used = chance, seen[:1] > 0
        added = (
            *(1, 1 - seen[-1], recognised.sum(), habits.credit(chance, seen).sum() - recognised.sum()),
            *(by_habit[0], by_habit[1:].sum(), seen[-1]),
            *(len(used), predicted.sum(), used.sum(), float(predicted @ predicted), float(predicted @ used)),
            used.mean() - (seen[0] > 0),
        )
        return Reader(*(float(_DECAY * old + weight * new) for old, new in zip(self, added, strict=True)))
