"""What a pool's past outcomes say about the present query."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from .._model.records import Member
from .codec import read_windows
from .evidence import BUCKET_SIZES, GOOD, LOW_TRUST, NAMED, text_tag
from .fingerprint import ALIKE, Comparison, beyond
from .meaning import Array

_UNRELATED = 0.1  # the broad similarity that two queries have by chance
_SUPERSEDED = 0.15  # evidence gives way by this much to each newer piece about the same query
_AT_ONCE, _LEAST_AT_ONCE = 2.0, 0.4  # their product outweighs the gap between the first two places
_NO_CLOSE_QUERY = 0.05  # bounds how far the evidence of distant queries is scaled up
# The amounts of evidence at which a feature turns from linear to logarithmic; fitted to the benchmarks.
_SUCCESS_UNIT, _FAILURE_UNIT, _ALL_FAILURES_UNIT, _SURPRISE_UNIT = 0.1, 0.2, 3, 0.3

_FLAGS = np.array(
    [[bucket & flag > 0 for bucket in range(len(BUCKET_SIZES))] for flag in (GOOD, NAMED, LOW_TRUST)],
    np.float32,
)


class History:
    """All the evidence of a pool as flat arrays, each memory's oldest first. Flags are 0.0 or 1.0."""

    def __init__(self, fingerprint: bytes, pool: Sequence[Member], windows: Sequence[bytes]) -> None:
        past, counts = read_windows(windows)
        self.entries, self.queries = past["entry"], Comparison(fingerprint, past["fingerprint"])
        self._size, self.owner = len(pool), np.arange(len(pool)).repeat(counts)
        self._last = np.cumsum(counts)[self.owner] - 1
        tags = np.array([text_tag(member) for member in pool])[self.owner]

        self.good, self.named, self.low_trust = _FLAGS.take(self.entries["bucket"], axis=1)
        self.weight = self._column("weight")
        tag = self.entries["text"]
        self.weight[(tag != tags) & (tag != 0)] = 0
        self._any_low_trust = self.low_trust.any()
        if self._any_low_trust:
            # Where a trusted rater has named a memory for a like query, no number of others can gainsay it.
            ruling = (
                self.weight * self.named * (1 - self.low_trust) * (self.queries.strict_similarity >= ALIKE)
            )
            in_favour, against = self._total(ruling * self.good), self._total(ruling * (1 - self.good))
            opposed = np.where(self.good > 0, against[self.owner], in_favour[self.owner])
            self.weight[self.low_trust * opposed > 0] = 0

    def features(self, weights: Mapping[str, float]) -> dict[str, Array]:
        """Gives each feature's values by its name. `weights` are the model's."""
        share, credit, similar = self._column("share"), self._column("credit"), self.weight_in_model()
        success, failure = share * self.good, share * (1 - self.good)
        successes, failures = self._total(similar * success), self._total(similar * failure)
        closest = np.zeros(self._size)
        np.maximum.at(closest, self.owner, (similar * success).astype(float))
        surprise = self._total(similar * self._column("surprise"))
        unechoed = self.weight * (1 - self._column("echoed"))

        def overall(name: str, values: Array) -> Array:
            # A vote that the vendor counts too is left out of a term that would push the same way again.
            return self._total(values * (unechoed if weights[name] > 0 else self.weight))

        return {
            "similar successes": np.log1p(successes / _SUCCESS_UNIT),
            "similar credit": np.log1p(self._total(similar * credit) / _SUCCESS_UNIT),
            "closest success": np.sqrt(closest),
            "similar failures": np.log1p(failures / _FAILURE_UNIT),
            "similar surprise": surprise / (successes + failures + _SURPRISE_UNIT),
            "all successes": np.log1p(overall("all successes", success)),
            "all credit": np.log1p(overall("all credit", credit)),
            "all failures": np.log1p(self._total(unechoed * failure) / _ALL_FAILURES_UNIT),
        }

    def weight_in_model(self) -> Array:
        """Says how much each piece of evidence counts in the model's features."""
        ramp = np.maximum(beyond(self.queries.broad_similarity, _UNRELATED), 0)
        kernel = ramp * ramp * ramp * self.weight
        # Where no past query is close, the closest ones count for more.
        return self._fading(kernel) / math.sqrt(kernel.max() + _NO_CLOSE_QUERY)

    def weight_at_once(self) -> Array:
        """Says how much each piece counts at once: from a like query, enough to move its memory a place."""
        ramp = beyond(self.queries.strict_similarity, ALIKE)
        return self._fading((ramp >= 0) * (_LEAST_AT_ONCE + (1 - _LEAST_AT_ONCE) * ramp) * self.weight)

    def at_once(self) -> Array:
        """Gives the terms that need no learning: a row from named outcomes, and one from whole recalls."""
        return self._by_kind(_AT_ONCE * self.weight_at_once() * self._column("at_once"))

    def valence(self, step: float) -> Array:
        """The delta rule over all of a memory's evidence, split like `at_once`."""
        size = self.weight * (1 - self._column("echoed")) * np.abs(self._column("at_once"))
        rate = np.minimum(step * size, 0.999)
        return self._by_kind((2 * self.good - 1) * rate * np.exp(self._newer(np.log1p(-rate))))

    def _column(self, name: str) -> Array:
        return self.entries[name].astype(np.float32)

    def _by_kind(self, values: Array) -> Array:
        named = values * self.named
        return np.array([self._total(named), self._total(values - named)])

    def _fading(self, counts: Array) -> Array:
        newer = self._newer(counts)
        if self._any_low_trust:
            # An end user's evidence must not wear down an operator's.
            newer = np.where(self.low_trust, newer, self._newer(counts * (1 - self.low_trust)))
        faded: Array = counts * np.exp(-_SUPERSEDED * newer)
        return faded

    def _newer(self, values: Array) -> Array:
        """Sums, for each piece of evidence, over its memory's newer ones."""
        running = values.astype(float).cumsum()
        newer: Array = (running.take(self._last) - running).astype(np.float32)
        return newer

    def _total(self, values: Array) -> Array:
        return np.bincount(self.owner, values, self._size)
