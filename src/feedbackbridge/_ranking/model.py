"""The model: weights that all of a source's scopes share, and the guard that decides whether to use them.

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
    prior_std: float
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
FROM_VENDOR = np.array([each.name.startswith("vendor") for each in FEATURES])
PARAMETERS = (*FEATURES, Feature("nothing helps", 1.0, 1.5), Feature("flipped votes", -2.5, 1.0))
NOTHING, FLIPPED = len(FEATURES), len(FEATURES) + 1
SIZE = len(PARAMETERS)

PRIOR = np.array([each.prior for each in PARAMETERS])
PRIOR_COVARIANCE = np.diag([each.prior_std**2 for each in PARAMETERS])
# A signed weight keeps this share of its prior, so that good evidence always counts for something.
_LEAST_SHARE, _LIMIT = 0.25, 10
_LOWEST = np.array([_LEAST_SHARE * each.prior if each.sign > 0 else -_LIMIT for each in PARAMETERS])
_HIGHEST = np.array([_LEAST_SHARE * each.prior if each.sign < 0 else _LIMIT for each in PARAMETERS])
# Each outcome gives back this share of the prior's variance, so that the weights never stop adapting.
_FORGETTING = 5e-4

_LEAST_OUTCOMES = 25  # with fewer, a z-score is not to be believed
_OPENS_AT, _OPEN_AT = 2.0, 3.0  # z-scores that chance reaches one time in 40, and one in 700
_GUARD_MEMORY = 0.9995  # about the last 2,000 outcomes
_CLOSING_RATE = 0.01  # slow, so that a run of bad luck does not shut the guard
_SHUT_BELOW = 0.02  # the confidence would otherwise only tend to zero
_MEAN_RATE = 0.01  # the running means follow about the last 100 thumbs
_THUMBS_ON_CREDIT, _THUMBS_TO_FADE = 12, 25  # of the rarer kind; honest ones open the guard by then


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
    def thumb_weight(self) -> float:
        """Says how much an unproven thumb counts. It runs out as good and bad ones pile up unproven."""
        return min(1.0, max(0.0, 1 - (min(self.good, self.bad) - _THUMBS_ON_CREDIT) / _THUMBS_TO_FADE))

    def with_thumb(self, prediction: float, good: bool, weight: float) -> tuple[Self, float]:
        """Also gives the thumb's agreement, which averages zero if thumbs carry no information."""
        seen = self.good + self.bad
        expected, got = prediction - self.mean_prediction, good - self.mean_outcome
        rate = max(_MEAN_RATE, weight / (seen + weight))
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
            confidence=confidence if confidence > _SHUT_BELOW else 0.0,
            outcomes=self.outcomes + weight,
            agreement=total,
            variance=variance,
        )


@dataclass(frozen=True)
class Model:
    weights: Array
    covariance: Array
    guard: Guard

    def observing(self, gradient: Array, error: float, variance: float) -> Self:
        """Takes a step of an extended Kalman filter, which needs fewer outcomes than gradient descent."""
        direction = self.covariance @ gradient
        total = variance + gradient @ direction
        return replace(
            self,
            weights=self.weights + direction * (error / total),
            covariance=self.covariance - np.outer(direction, direction) / total,
        )

    def settled(self, guard: Guard) -> Self:
        covariance = self.covariance + _FORGETTING * (PRIOR_COVARIANCE - self.covariance)
        return replace(self, weights=self.weights.clip(_LOWEST, _HIGHEST), covariance=covariance, guard=guard)


def chances(weights: Array, features: Array, eligible: Array) -> Array:
    """Gives the probability that each candidate is the one that helps. The rest is that none does."""
    logits = np.where(eligible, features @ weights[:NOTHING], -np.inf)
    top = logits.max(initial=weights[NOTHING])
    odds: Array = np.exp(logits - top)
    result: Array = odds / (odds.sum() + np.exp(weights[NOTHING] - top))
    return result


def flip_rate(weights: Array) -> float:
    return float(0.5 / (1 + np.exp(-weights[FLIPPED])))
