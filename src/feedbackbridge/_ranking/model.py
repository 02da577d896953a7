"""The blend: weights that all of a source's scopes share, and the guard that decides whether to use them.

The model says that one candidate, or none, is the one that helps, with odds of exp(features @ weights).
A rater reports that truthfully, or the opposite with a probability that is learned too.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from .meaning import Array


class Feature(NamedTuple):
    name: str
    prior: float
    doubt: float
    """The prior's standard deviation."""
    sign: int = 0
    """The sign that the weight must keep, if any."""


FEATURES = (
    Feature("vendor position", 0.1, 0.2),
    Feature("vendor score", 0.15, 0.3),
    Feature("vendor margin", 1.0, 0.4),
    Feature("shared words", 0.7, 0.4),
    Feature("shared letters", 0.6, 0.5),
    Feature("same subject", 0.2, 0.5),
    Feature("length", 0.0, 0.25),
    Feature("is a question", 0.0, 0.4),
    Feature("similar successes", 0.8, 0.5, +1),
    Feature("similar credit", 0.9, 0.5, +1),
    Feature("closest success", 1.5, 0.8, +1),
    Feature("similar failures", -1.0, 0.6, -1),
    Feature("similar surprise", 2.3, 1.0, +1),
    # A memory that is rated often collects similar successes by chance. These correct for that.
    Feature("all successes", -0.6, 0.4),
    Feature("all credit", -0.7, 0.5),
    Feature("all failures", -0.5, 0.4, -1),
)
VENDOR_FEATURES = 3
_PARAMETERS = (*FEATURES, Feature("nothing helps", 1.0, 1.5), Feature("flipped votes", -2.5, 1.0))
NOTHING, FLIPPED = len(FEATURES), len(FEATURES) + 1
SIZE = len(_PARAMETERS)

_PRIOR = np.array([each.prior for each in _PARAMETERS])
_PRIOR_COVARIANCE = np.diag([each.doubt**2 for each in _PARAMETERS])
_LOWEST = np.array([0.25 * each.prior if each.sign > 0 else -10 for each in _PARAMETERS])
_HIGHEST = np.array([0.25 * each.prior if each.sign < 0 else 10 for each in _PARAMETERS])
# Each outcome gives back this share of the prior's doubt, so that the weights never stop adapting.
_FORGETTING = 5e-4

_LEAST_OUTCOMES = 25
_OPENS_AT, _OPEN_AT = 2.0, 3.0
_GUARD_MEMORY = 0.9995
_CLOSING_RATE = 0.01


class Guard(NamedTuple):
    """A running test of whether predictions, each made before its outcome, go with the outcomes."""

    confidence: float = 0.0
    outcomes: float = 0.0
    agreement: float = 0.0
    variance: float = 0.0
    good: float = 0.0
    bad: float = 0.0
    mean_prediction: float = 0.0
    mean_outcome: float = 0.0

    @property
    def benefit_of_doubt(self) -> float:
        """For unproven thumbs. It runs out as good and bad ones pile up without opening the guard."""
        return min(1.0, max(0.0, 1 - (min(self.good, self.bad) - 12) / 25))

    def with_thumb(self, prediction: float, good: bool, weight: float) -> tuple[Self, float]:
        """Also gives the thumb's agreement, which averages zero if thumbs carry no information."""
        seen = self.good + self.bad
        expected, got = prediction - self.mean_prediction, good - self.mean_outcome
        rate = max(0.01, weight / (seen + weight))
        updated = self._replace(
            good=self.good + weight * good,
            bad=self.bad + weight * (not good),
            mean_prediction=self.mean_prediction + rate * expected,
            mean_outcome=self.mean_outcome + rate * got,
        )
        return updated, expected * got if seen else 0.0

    def with_agreement(self, agreement: float, weight: float) -> Self:
        total = self.agreement * _GUARD_MEMORY + weight * agreement
        variance = self.variance * _GUARD_MEMORY**2 + (weight * agreement) ** 2
        z = total / (variance + 1e-9) ** 0.5 if self.outcomes >= _LEAST_OUTCOMES else 0.0
        earned = min(1.0, max(0.0, (z - _OPENS_AT) / (_OPEN_AT - _OPENS_AT)))
        confidence = max(earned, self.confidence + _CLOSING_RATE * (earned - self.confidence))
        return self._replace(
            confidence=confidence if confidence > 0.02 else 0.0,
            outcomes=self.outcomes + weight,
            agreement=total,
            variance=variance,
        )


@dataclass(frozen=True)
class Model:
    weights: Array
    covariance: Array
    guard: Guard

    @classmethod
    def from_bytes(cls, state: bytes | None) -> Self:
        if not state:
            return cls(_PRIOR, _PRIOR_COVARIANCE, Guard())
        numbers = np.frombuffer(state, "<f8")
        guard = Guard(*numbers[SIZE + SIZE**2 :].tolist())
        return cls(numbers[:SIZE], numbers[SIZE : SIZE + SIZE**2].reshape(SIZE, SIZE), guard)

    def to_bytes(self) -> bytes:
        return np.concatenate([self.weights, self.covariance.ravel(), self.guard], dtype="<f8").tobytes()

    def observing(self, gradient: Array, error: float, variance: float) -> Self:
        """One step of an extended Kalman filter, which needs far fewer outcomes than gradient descent."""
        direction = self.covariance @ gradient
        total = variance + gradient @ direction
        return replace(
            self,
            weights=self.weights + direction * (error / total),
            covariance=self.covariance - np.outer(direction, direction) / total,
        )

    def settled(self, guard: Guard) -> Self:
        covariance = self.covariance + _FORGETTING * (_PRIOR_COVARIANCE - self.covariance)
        return replace(self, weights=self.weights.clip(_LOWEST, _HIGHEST), covariance=covariance, guard=guard)


def chances(weights: Array, features: Array, eligible: Array) -> Array:
    """The probability that each candidate is the one that helps. The remainder is that none does."""
    logits = np.where(eligible, features @ weights[:NOTHING], -np.inf)
    top = logits.max(initial=weights[NOTHING])
    odds: Array = np.exp(logits - top)
    result: Array = odds / (odds.sum() + np.exp(weights[NOTHING] - top))
    return result


def flip_rate(weights: Array) -> float:
    return float(0.5 / (1 + np.exp(-weights[FLIPPED])))
