"""The weights that all of a source's scopes share: where they start, and how a lesson moves them.

No starting weight or constant here was fitted. They were chosen by hand, near the weights on which the
streams of docs/benchmarks.md settle, with a wider spread where those differ.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from .._model.text import stored_hash
from .features import FEATURES, Feature
from .meaning import Array
from .switches import OFF, Mechanism


class Parameter(NamedTuple):
    """A weight that belongs to no feature."""

    name: str
    prior: float
    prior_std: float
    origin: str = "none"
    sign: int = 0


PARAMETERS: tuple[Feature[Any] | Parameter, ...] = (
    *FEATURES,
    Parameter("nothing helps", 1.0, 1.5),
    Parameter("flipped votes", -2.5, 1.0),
    Parameter("fallback share", -4.0, 2.0),
)
NOTHING, FLIPPED, FALLBACK, SIZE = range(len(FEATURES), len(PARAMETERS) + 1)
ORIGINS = np.array([each.origin for each in PARAMETERS])
FROM_SIGNALS = ORIGINS == "signals"

PRIOR = np.array([each.prior for each in PARAMETERS])
_PRIOR_STD, _SIGNS = np.array([(each.prior_std, each.sign) for each in PARAMETERS]).T
PRIOR_COVARIANCE = np.diag(_PRIOR_STD**2)
ANCHOR = np.where(np.isin(ORIGINS, ("outcomes", "signals")), 0, PRIOR)
"""The starting weights, less those of outcomes and signals. Reports are judged against them."""
WITHOUT_ANCHOR = np.where(np.isin(ORIGINS, ("vendor", "reranker", "text")), 0, PRIOR)
"""The starting weights, less those of the vendor, the reranker and the text."""

# A signed weight keeps this share of its prior, so that no feedback can turn the vendor's order on its
# head, or make good evidence count against a memory. Outcomes keep less, since answers repeat much of them.
_LEAST_SHARE = np.where(ORIGINS == "outcomes", 0.1, 0.25)
_FURTHEST = 4  # standard deviations from the prior; honest data stays well inside
_LOWEST = np.where(_SIGNS > 0, _LEAST_SHARE * PRIOR, PRIOR - _FURTHEST * _PRIOR_STD)
_HIGHEST = np.where(_SIGNS < 0, _LEAST_SHARE * PRIOR, PRIOR + _FURTHEST * _PRIOR_STD)
_OF_MATCH = np.isin(ORIGINS, ("vendor", "text")) & (_SIGNS > 0)
_OF_FORM = (ORIGINS == "text") & (_SIGNS == 0)
_NO_MATCH = 0.4  # as a share of the match's starting weights
_TETHER = 2  # standard deviations from the prior, for each such share beyond that
# Each lesson gives back this share of the prior's variance, so that the weights never stop adapting.
# Answers are many and each says little, so they must be remembered for longer than outcomes.
OUTCOMES_FADE, ANSWERS_FADE = 5e-4, 5e-5
_LEAST_CHANCE = 1e-3  # keeps one very unexpected observation from throwing the weights far
_HEDGE, _HEDGE_OVER = -1.0, 120  # the log odds of the fallback share, and the weight of thumbs that it takes


class Estimate(NamedTuple):
    """The weights, and how well they are known."""

    weights: Array = PRIOR
    covariance: Array = PRIOR_COVARIANCE

    def observing(self, chances: Array, gradients: Array, seen: Array, weight: float) -> Self:
        """Learns which of several things happened, given the chance of each and its gradient.

        This is a step of an extended Kalman filter, which needs far fewer lessons than gradient descent.
        """
        directions = gradients @ self.covariance
        spread = directions @ gradients.T + np.diag(np.maximum(chances, _LEAST_CHANCE) / weight)
        gain = np.linalg.solve(spread, directions)
        return type(self)(self.weights + (seen - chances) @ gain, self.covariance - directions.T @ gain)

    def hedged(self, weight: float) -> Self:
        """Raises the fallback share a little, for a lesson that could hardly have shown it to be too low."""
        weights = self.weights.copy()
        weights[FALLBACK] += weight / _HEDGE_OVER * max(0.0, _HEDGE - weights[FALLBACK])
        return self._replace(weights=weights)

    def settled(self, fade: float) -> Self:
        """Ends a lesson: keeps the weights within their bounds, and forgets a little."""
        fade *= Mechanism.FADING not in OFF
        symmetric = (self.covariance + self.covariance.T) / 2
        return type(self)(
            _nearest_bounded(self.weights, symmetric),
            symmetric + fade * (PRIOR_COVARIANCE - symmetric),
        )


def bounded(weights: Array) -> Array:
    return weights.clip(_LOWEST, _HIGHEST)


def tethered(weights: Array) -> Array:
    """Lets length and the like count only as far as the match with the query still does.

    Feedback that follows any steady rule, such as "the shortest is best", can be learned and predicted.
    What gives it away is that the match with the query stops mattering.
    """
    if Mechanism.TETHER in OFF:
        return weights
    match = weights[_OF_MATCH].sum() / PRIOR[_OF_MATCH].sum()
    reach = _TETHER * max(0.0, match - _NO_MATCH) * _PRIOR_STD
    return np.where(_OF_FORM, weights.clip(PRIOR - reach, PRIOR + reach), weights)


def _nearest_bounded(weights: Array, covariance: Array) -> Array:
    """Brings weights within their bounds, and lets those that go with them make up for it."""
    excess = weights - bounded(weights)
    [beyond] = excess.nonzero()
    if not len(beyond) or Mechanism.MAKING_UP in OFF:
        return bounded(weights)
    columns = covariance[:, beyond]
    return bounded(weights - columns @ np.linalg.solve(columns[beyond], excess[beyond]))


def combined(first: Estimate, second: Estimate) -> Array:
    """Gives the weights that one estimate would have if it had learned from the lessons of both."""
    if np.array_equal(first.covariance, PRIOR_COVARIANCE):
        return second.weights  # the first has learned nothing, and this spares three inversions
    one, other = np.linalg.inv(np.array([first.covariance, second.covariance]))
    pull = one @ (first.weights - PRIOR) + other @ (second.weights - PRIOR)
    covariance = np.linalg.inv(one + other - np.diag(_PRIOR_STD**-2))
    return _nearest_bounded(PRIOR + covariance @ pull, covariance)


# Weights are stored with tags of their names, so a release can add or drop a feature. One that the stored
# bytes lack starts afresh, and one that this release does not know is left out.


def tags_of(names: Iterable[str]) -> bytes:
    return np.array([stored_hash(name) % 2**16 for name in names], "<u2").tobytes()


TAGS = tags_of(each.name for each in PARAMETERS)
# Weights that were learned without an outcome feature have made up for it, so it starts at 0 beside them.
_IF_NOT_STORED = np.where(ORIGINS == "outcomes", 0, PRIOR)


@lru_cache(maxsize=16)
def matched(tags: bytes) -> tuple[Array, Array]:
    """Finds the parameters that both have: their places in this release, and in the stored bytes."""
    stored, known = (np.frombuffer(each, "<u2").tolist() for each in (tags, TAGS))
    ours = [place for place, tag in enumerate(known) if tag in stored]
    return np.array(ours), np.array([stored.index(known[place]) for place in ours])


def weights_by_name(tags: bytes, stored: Array) -> Array:
    weights, (ours, theirs) = _IF_NOT_STORED.copy(), matched(tags)
    weights[ours] = stored[theirs]
    return weights
