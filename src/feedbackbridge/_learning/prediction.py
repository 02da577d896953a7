"""What the model expects of a pool.

It says that one candidate, or none, is the one that helps, with odds of exp(features @ weights). But for a
learned share of queries all that is beside the point, as when the right answer has changed. Those fall back
on the vendor's order.
"""

import math

import numpy as np

from .features import COLUMN, FEATURES
from .meaning import Array
from .model import FALLBACK, FLIPPED, NOTHING, SIZE
from .switches import OFF, Mechanism

_NEVER = 1e-300  # odds; above 0, for a pool in which nothing is eligible
# Of 30 candidates, the vendor's first gets about 0.7 of the fallback's chance, unless it has failed before.
_IN_FALLBACK = {"vendor position": 2.0, "similar failures": -1.0}
_FALLBACK_WEIGHTS = np.array([_IN_FALLBACK.get(each.name, 0) for each in FEATURES])
# Non-uses count here only beyond what an ordinary text can collect. Otherwise nothing could take a very
# long first result off the page, though no answer uses it.
_ORDINARY_NON_USES, _IN_VAIN = 1.85, 2
_NON_USES = COLUMN["all non-uses"]


class Prediction:
    """The chances of one pool's candidates, and how they would change with the weights."""

    def __init__(self, weights: Array, features: Array, eligible: Array) -> None:
        self.weights, self._features = weights, features
        self._share = share = 1e-12 if Mechanism.FALLBACK in OFF else _logistic(weights[FALLBACK])
        self._learned = _shared_out(
            1 - share, features.dot(weights[:NOTHING]), eligible, math.exp(weights[NOTHING])
        )
        ordinary = math.inf if Mechanism.IN_VAIN in OFF else _ORDINARY_NON_USES
        self._in_vain = np.maximum(features[:, _NON_USES] - ordinary, 0.0)
        logits = features.dot(_FALLBACK_WEIGHTS) + self._in_vain * (_IN_VAIN * weights[_NON_USES])
        self._fallback = _shared_out(share, logits, eligible, _NEVER)
        self.chances: Array = self._learned + self._fallback + 1e-12
        """The probability that each candidate is the one that helps. The rest is that none does."""

    def fallback_gain(self) -> Array:
        """Gives what the fallback adds to the logarithm of each candidate's chance."""
        return np.log1p(self._fallback / (self._learned + 1e-30))

    def gradients(self, group: list[int]) -> Array:
        """Gives, for each candidate of the group, the gradient of its chance by the weights."""
        rest, learned = 1 - self._share, self._learned[group]
        gradients = np.zeros((len(group), SIZE))
        gradients[:, :NOTHING] = self._features[group] - self._learned @ self._features / rest
        gradients[:, NOTHING] = self._learned.sum() / rest - 1
        gradients *= learned[:, None]
        non_uses = _IN_VAIN * self._in_vain
        gradients[:, _NON_USES] += self._fallback[group] * (
            non_uses[group] - self._fallback @ non_uses / self._share
        )
        gradients[:, FALLBACK] = rest * self._fallback[group] - self._share * learned
        return gradients


def chances(weights: Array, features: Array, eligible: Array) -> Array:
    """Gives the probability that each candidate is the one that helps."""
    return Prediction(weights, features, eligible).chances


def _shared_out(share: float, logits: Array, eligible: Array, odds_of_none: float) -> Array:
    """A softmax. Features and weights are bounded, so the odds cannot overflow."""
    odds: Array = np.exp(logits) * eligible
    return odds * (share / (sum(odds.tolist()) + odds_of_none))


def _logistic(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def flip_rate(weights: Array) -> float:
    """Gives the share of votes that say the opposite of the truth."""
    return 0.5 * _logistic(weights[FLIPPED])
