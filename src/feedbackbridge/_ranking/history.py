"""What a pool's past outcomes say about the present query.

This runs on every search, just after the vendor has emptied the processor's caches, and there the number
of NumPy calls and casts counts for more than their size. Hence one float type, and sums taken together.
"""

import math
from collections.abc import Sequence

import numpy as np

from .._model.records import Member
from .evidence import BUCKET_SIZES, DOUBTED, GOOD, MARK, NAMED, text_tag
from .fingerprint import ALIKE, Resemblance
from .meaning import Array

_UNRELATED = 0.1
# A mark gives way by this much to each newer one about the same query.
_SUPERSEDED = 0.15
_AT_ONCE = 2.0
_LEAST_CLOSENESS = 0.4

_FLAGS = np.array(
    [[bucket & flag > 0 for bucket in range(len(BUCKET_SIZES))] for flag in (GOOD, NAMED, DOUBTED)],
    np.float32,
)


class History:
    """All the marks of a pool as flat arrays, each memory's oldest first. Flags are 0.0 or 1.0."""

    def __init__(self, fingerprint: bytes, pool: Sequence[Member], windows: Sequence[bytes]) -> None:
        past = np.frombuffer(b"".join(windows), MARK)
        self.entries, self.queries = past["entry"], Resemblance(fingerprint, past["fingerprint"])
        self._size, self._rated = len(pool), [index for index, window in enumerate(windows) if window]
        spans, start = [], 0
        for index in self._rated:
            count = len(windows[index]) // MARK.itemsize
            spans.append((index, text_tag(pool[index]), start + count - 1, start, count))
            start += count
        columns = np.array(spans).T
        self.owner, tags, self._last = columns[:3].repeat(columns[4], axis=1)
        self._starts = columns[3]

        self.good, self.named, self.doubted = _FLAGS.take(self.entries["bucket"], axis=1)
        self.weight = self._column("weight")
        tag = self.entries["text"].astype(tags.dtype)
        self.weight[(tag != tags) & (tag != 0)] = 0
        self._any_doubted = bool(np.maximum.reduce(self.doubted))
        if self._any_doubted:
            # Where a trusted rater has named a memory for a like query, no number of others can gainsay it.
            ruling = self.weight * self.named * (1 - self.doubted) * (self.queries.strict_similarity >= ALIKE)
            in_favour, against = self._totals(ruling * self.good, ruling * (1 - self.good))
            opposed = np.where(self.good > 0, against[self.owner], in_favour[self.owner])
            self.weight[self.doubted * opposed > 0] = 0

    def features(self, weights: Sequence[float]) -> Array:
        """Rows in the order of `blend.FEATURES`. `weights` are theirs."""
        share, credit = self._column("share"), self._column("credit")
        success = share * self.good
        failure = share - success
        similar, unechoed = self.relevance(), self.weight * (1 - self._column("echoed"))
        # A vote that the vendor counts too is left out of a term that would push the same way again.
        for_successes, for_credit = (unechoed if each > 0 else self.weight for each in weights[-3:-1])
        similar_successes = similar * success
        totals = self._totals(
            similar_successes,
            similar * credit,
            similar_successes,
            similar * failure,
            similar * self._column("surprise"),
            for_successes * success,
            for_credit * credit,
            unechoed * failure,
        )
        surprise = totals[4] / (totals[0] + totals[3] + 0.3)
        features: Array = np.log1p(totals * [[1 / 0.1], [1 / 0.1], [0], [1 / 0.2], [0], [1], [1], [1 / 3]])
        features[2, self._rated] = np.sqrt(np.maximum.reduceat(similar_successes, self._starts))
        features[4] = surprise
        return features

    def relevance(self) -> Array:
        """How much each mark counts in the learned blend."""
        ramp = np.maximum(self.queries.similarity - _UNRELATED, 0) / (1 - _UNRELATED)
        kernel = ramp * ramp * ramp * self.weight
        # Where no past query is close, the closest ones count for more.
        return self._fading(kernel) / math.sqrt(np.maximum.reduce(kernel) + 0.05)

    def closeness(self) -> Array:
        """How much each mark counts at once: from a like query, enough to move its memory a place."""
        beyond = self.queries.strict_similarity - ALIKE
        ramp = _LEAST_CLOSENESS + beyond * ((1 - _LEAST_CLOSENESS) / (1 - ALIKE))
        ramp[beyond < 0] = 0
        return self._fading(ramp * self.weight)

    def at_once(self) -> Array:
        """The terms that need no learning: a row from named outcomes, and one from whole recalls."""
        return self._by_kind(_AT_ONCE * self.closeness() * self._column("at_once"))

    def valence(self, step: float) -> Array:
        """The delta rule over all of a memory's marks, split like `at_once`."""
        size = self.weight * (1 - self._column("echoed")) * np.abs(self._column("at_once"))
        rate = np.minimum(step * size, 0.999)
        return self._by_kind((2 * self.good - 1) * rate * np.exp(self._newer(np.log1p(-rate))))

    def _column(self, name: str) -> Array:
        return self.entries[name].astype(np.float32)

    def _by_kind(self, values: Array) -> Array:
        named = values * self.named
        return self._totals(named, values - named)

    def _fading(self, counts: Array) -> Array:
        newer = self._newer(counts)
        if self._any_doubted:
            # An end user's marks must not wear down an operator's.
            newer = np.where(self.doubted, newer, self._newer(counts * (1 - self.doubted)))
        faded: Array = counts * np.exp(-_SUPERSEDED * newer)
        return faded

    def _newer(self, values: Array) -> Array:
        """For each mark, the sum over its memory's newer marks."""
        running = values.astype(float).cumsum()
        newer: Array = (running.take(self._last) - running).astype(np.float32)
        return newer

    def _totals(self, *rows: Array) -> Array:
        """Each row summed by candidate."""
        totals = np.zeros((len(rows), self._size))
        totals[:, self._rated] = np.add.reduceat(np.array(rows), self._starts, axis=1)
        return totals
