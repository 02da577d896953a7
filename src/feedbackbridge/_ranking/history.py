"""What a pool's past outcomes and signals say about the present query."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from .._model.records import Member
from .codec import distinct_fingerprints, read_windows, scope_tag
from .evidence import GOOD, LOW_TRUST, NAMED, text_tag
from .meaning import Array
from .similarity import ALIKE, Similarities, beyond, compare

_UNRELATED = 0.1  # the broad similarity that two queries have by chance
_SUPERSEDED = 0.15  # evidence gives way by this much to each newer piece about the same query
_AT_ONCE, _LEAST_AT_ONCE = 2.0, 0.4  # their product outweighs the gap between the first two places
_NO_CLOSE_QUERY = 0.05  # bounds how far the evidence of distant queries is scaled up
_NEARLY_THE_SAME = 0.6  # the strict similarity of queries that differ in a word or so
_BELIEVED = 0.5  # a rater who is believed less neither overrules others nor, with low trust, forces a move
# The amounts of evidence at which a feature turns from linear to logarithmic; fitted to the benchmarks.
_SUCCESS_UNIT, _FAILURE_UNIT, _ALL_FAILURES_UNIT, _SURPRISE_UNIT = 0.1, 0.2, 3, 0.3


class _Evidence:
    """A pool's evidence of one origin as flat arrays, each memory's oldest first."""

    def __init__(
        self, pool: Sequence[Member], entries: Array, counts: Sequence[int], queries: Similarities
    ) -> None:
        self.entries, self.queries = entries, queries
        self._size, self.owner = len(pool), np.arange(len(pool)).repeat(counts)
        self._last = np.cumsum(counts)[self.owner] - 1
        self._buckets = self.entries["bucket"].copy()
        self.good = self._buckets & GOOD > 0
        tag = self.entries["text"]
        same_text = (tag == np.array([text_tag(member) for member in pool])[self.owner]) | (tag == 0)
        self.weight = self._column("weight") * same_text

    def weight_in_model(self) -> Array:
        """Says how much each piece of evidence counts in the model's features."""
        return self._kernel(self.queries.broad)

    def _kernel(self, similarity: Array) -> Array:
        ramp = np.maximum(beyond(similarity, _UNRELATED), 0)
        kernel = ramp * ramp * ramp * self.weight
        # Where no past query is close, the closest ones count for more.
        return self._fading(kernel) / math.sqrt(kernel.max() + _NO_CLOSE_QUERY)

    def _column(self, name: str) -> Array:
        return self.entries[name].astype(float)

    def _fading(self, counts: Array) -> Array:
        faded: Array = counts * np.exp(-_SUPERSEDED * self._newer(counts))
        return faded

    def _newer(self, values: Array) -> Array:
        """Sums, for each piece of evidence, over its memory's newer ones."""
        running = values.cumsum()
        newer: Array = running.take(self._last) - running
        return newer

    def _total(self, values: Array) -> Array:
        return np.bincount(self.owner, values, self._size)

    def _largest(self, values: Array) -> Array:
        largest = np.zeros(self._size)
        np.maximum.at(largest, self.owner, values)
        return largest


class Signals(_Evidence):
    """What past answers and follow-ups say."""

    def features(self) -> dict[str, Array]:
        """Gives each feature's values by its name."""
        share, surprise = self._column("share"), self._column("surprise")
        similar, by_results = self.weight_in_model(), self._kernel(self.queries.of_results)
        use = share * self.good
        non_use, similar_use = share - use, similar * use
        uses, non_uses = self._total(similar_use), self._total(similar * non_use)
        seen_by_results = self._total(by_results * share)
        return {
            "similar uses": np.log1p(uses / _SUCCESS_UNIT),
            "closest use": np.sqrt(self._largest(similar_use)),
            "similar non-uses": np.log1p(non_uses / _FAILURE_UNIT),
            "surprising uses": self._total(similar * surprise) / (uses + non_uses + _SURPRISE_UNIT),
            "surprising uses, by results": self._total(by_results * surprise)
            / (seen_by_results + _SURPRISE_UNIT),
            "all uses": np.log1p(self._total(self.weight * use)),
            "all non-uses": np.log1p(self._total(self.weight * non_use) / _ALL_FAILURES_UNIT),
        }


class History(_Evidence):
    """What past outcomes say."""

    def __init__(
        self,
        pool: Sequence[Member],
        entries: Array,
        counts: Sequence[int],
        queries: Similarities,
        beliefs: Mapping[int, float],
    ) -> None:
        super().__init__(pool, entries, counts, queries)
        self.named, self.low_trust = self._buckets & NAMED > 0, self._buckets & LOW_TRUST > 0
        self._trusted = (self.weight > 0) & ~self.low_trust
        if beliefs:
            self.weight = self.weight * self._belief(pool, beliefs)
        self._any_low_trust = self.low_trust.any()
        if self._any_low_trust:
            # Where a trusted rater has named a memory for a like query, no number of others can gainsay it.
            ruling = (
                (self.weight > _BELIEVED * self._column("weight")) & self._trusted & self.named & self._alike
            )
            in_favour, against = self._total(ruling & self.good), self._total(ruling & ~self.good)
            opposed = np.where(self.good, against[self.owner], in_favour[self.owner]) > 0
            self.weight[self.low_trust & opposed] = 0

    @cached_property
    def leaning(self) -> Array:
        """Sums the verdicts on each candidate for like queries: above 0 if they are good on balance."""
        return self._total(self.weight * self._alike * np.sign(self._column("at_once")))

    @property
    def ruling(self) -> Array:
        """Is like `leaning`, but a thumb, which is often a slip, speaks only for nearly the same query."""
        reaches = self.queries.strict >= np.where(self.named, ALIKE, _NEARLY_THE_SAME)
        return self._total(self.weight * reaches * np.sign(self._column("at_once")))

    @cached_property
    def may_force(self) -> Array:
        """Says which evidence may force a move: a trusted rater's, and any that is not outweighed."""
        if not self._any_low_trust:
            return np.asarray(self._trusted)
        agrees = np.where(self.good, 1, -1) * self.leaning[self.owner] >= 0
        allowed: Array = self._trusted | (agrees & (self.weight > _BELIEVED * self._column("weight")))
        return allowed

    def features(self, weights: Mapping[str, float]) -> dict[str, Array]:
        """Gives each feature's values by its name. `weights` are the model's."""
        share, credit, similar = self._column("share"), self._column("credit"), self.weight_in_model()
        success, failure = share * self.good, share * ~self.good
        successes, failures = self._total(similar * success), self._total(similar * failure)
        surprise = self._total(similar * self._column("surprise"))
        unechoed = self.weight * (1 - self._column("echoed"))

        def overall(name: str, values: Array) -> Array:
            # A vote that the vendor counts too is left out of a term that would push the same way again.
            return self._total(values * (unechoed if weights[name] > 0 else self.weight))

        by_results = self._kernel(self.queries.of_results)
        return {
            "similar credit, by results": np.log1p(self._total(by_results * credit) / _SUCCESS_UNIT),
            "similar successes": np.log1p(successes / _SUCCESS_UNIT),
            "similar credit": np.log1p(self._total(similar * credit) / _SUCCESS_UNIT),
            "closest success": np.sqrt(self._largest(similar * success)),
            "similar failures": np.log1p(failures / _FAILURE_UNIT),
            "similar surprise": surprise / (successes + failures + _SURPRISE_UNIT),
            "all successes": np.log1p(overall("all successes", success)),
            "all credit": np.log1p(overall("all credit", credit)),
            "all failures": np.log1p(self._total(unechoed * failure) / _ALL_FAILURES_UNIT),
        }

    def weight_at_once(self) -> Array:
        """Says how much each piece counts at once: from a like query, enough to move its memory a place."""
        ramp = beyond(self.queries.strict, ALIKE)
        return self._fading((ramp >= 0) * (_LEAST_AT_ONCE + (1 - _LEAST_AT_ONCE) * ramp) * self.weight)

    def at_once(self) -> Array:
        """Gives the terms that need no learning: a row from named outcomes, and one from whole recalls."""
        return self._by_kind(_AT_ONCE * self.weight_at_once() * self._column("at_once"))

    def valence(self, step: float) -> Array:
        """The delta rule over all of a memory's evidence, split like `at_once`."""
        size = self.weight * (1 - self._column("echoed")) * np.abs(self._column("at_once"))
        rate = np.minimum(step * size, 0.999)
        return self._by_kind((2 * self.good - 1) * rate * np.exp(self._newer(np.log1p(-rate))))

    @cached_property
    def _alike(self) -> Array:
        return self.queries.strict >= ALIKE

    def _belief(self, pool: Sequence[Member], beliefs: Mapping[int, float]) -> Array:
        raters, which = np.unique(self.entries["rater"], return_inverse=True)
        in_raters = np.array([beliefs.get(tag, 1.0) for tag in raters.tolist()])
        in_scopes = np.array([beliefs.get(scope_tag(member.scope), 1.0) for member in pool])
        belief: Array = np.minimum(in_raters[which], in_scopes[self.owner])
        return belief

    def _by_kind(self, values: Array) -> Array:
        named = values * self.named
        return np.array([self._total(named), self._total(values - named)])

    def _fading(self, counts: Array) -> Array:
        if not self._any_low_trust:
            return super()._fading(counts)
        # An end user's evidence must not wear down an operator's.
        trusted = super()._fading(counts * ~self.low_trust)
        return np.where(self.low_trust, super()._fading(counts), trusted)


def read_past(
    fingerprint: bytes,
    pool: Sequence[Member],
    evidence: Sequence[bytes],
    signals: Sequence[bytes],
    beliefs: Mapping[int, float],
    query: str = "",
    texts: Sequence[str] = (),
) -> tuple[History | None, Signals | None]:
    """Reads a pool's windows of both origins. Each past query is compared once, however many hold it."""
    if not (any(evidence) or any(signals)):
        return None, None
    past, counts = read_windows([*evidence, *signals])
    distinct, which = distinct_fingerprints(past)
    queries, entries, rated = (
        compare(fingerprint, distinct, query, texts),
        past["entry"],
        sum(counts[: len(pool)]),
    )
    history = used = None
    if rated:
        history = History(pool, entries[:rated], counts[: len(pool)], queries.of(which[:rated]), beliefs)
    if rated < len(past):
        used = Signals(pool, entries[rated:], counts[len(pool) :], queries.of(which[rated:]))
    return history, used
