"""What a pool's past outcomes and signals say about the present query.

Every search runs this, and its time goes by the number of array operations more than by their size. So
outcomes and signals lie in the same arrays, and like sums are taken together.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .._model.records import Member
from . import codec, voices
from .evidence import GOOD, LOW_TRUST, NAMED, text_tag
from .features import ALL, SIMILAR, Sums
from .meaning import Array
from .similarity import ALIKE, beyond, compare, times_found

_UNRELATED = 0.1  # the broad similarity that two queries have by chance
_SUPERSEDED = 0.15  # evidence gives way by this much to each newer piece about the same query
_AT_ONCE, _LEAST_AT_ONCE = 2.0, 0.4  # their product outweighs the gap between the first two places
_NO_CLOSE_QUERY = 0.05  # bounds how far the evidence of distant queries is scaled up
_NEARLY_THE_SAME = 0.6  # the strict similarity of queries that differ in a word or so
_BESIDE_ANSWERS = 0.25  # of a thumb's evidence; where answers count, they have said most of it already
_BELIEVED = 0.5  # a rater who is believed less neither overrules others nor, with low trust, forces a move

# What is summed, and by which weights. Each sum has a column for each of the two origins.
_SUCCESS, _FAILURE, _CREDIT, _SURPRISE = range(4)
# The amounts of evidence at which a feature turns from linear to logarithmic; fitted to the benchmarks.
_UNITS = np.array([[0.1, 0.2, 0.1], [0.1, 0.2, 0.1], [1, 3, 1]], np.float32)[:, :, None, None]
_SURPRISE_UNIT = 0.3


class Remarks(NamedTuple):
    """A pool's outcomes and signals. Each array has a value for each piece of evidence."""

    candidate: Array
    is_signal: Array
    good: Array
    weight: Array
    named: Array
    verdict: Array
    """The sign of a vote or of a judge's reading. 0 for what is only inferred, as from an answer's words."""
    strict: Array
    of_results: Array
    """Two similarities of its query to the present one."""
    recall: Array
    """Equal for the signals of one recall."""
    person: Array
    of_others: Array
    """It comes from someone without a say, who is not the listener."""


class History:
    """A pool's evidence as flat arrays: each memory's outcomes, oldest first, and then each one's signals."""

    def __init__(
        self,
        fingerprint: bytes,
        pool: Sequence[Member],
        evidence: Sequence[bytes],
        signals: Sequence[bytes],
        beliefs: Mapping[int, float],
        query: str = "",
        texts: Sequence[str] = (),
        listener: voices.Listener | None = None,
    ) -> None:
        self.has_outcomes, self.has_signals = any(evidence), any(signals)
        self._pool, self._size = pool, len(pool)
        self._past = past = codec.read_windows([*evidence, *(signals or [b""] * len(pool))])
        self.entries, self._ends = past.entries, past.counts.cumsum()
        self._starts, self._rated = self._ends - past.counts, int(self._ends[len(pool) - 1])
        # Each past query is compared once, however many memories hold it.
        self._queries = compare(fingerprint, past.fingerprints, query, texts)
        self._strict = self._queries.strict.take(past.which)

        buckets, tag = self.entries["bucket"].copy(), self.entries["text"]
        self.good, self.named, self._low_trust = (buckets & flag > 0 for flag in (GOOD, NAMED, LOW_TRUST))
        self._stated_weight, self.at_once_share, self._share, self._credit, self._surprise = past.amounts
        same_text = (tag == self._spread([text_tag(member) for member in pool] * 2)) | (tag == 0)
        self.weight: Array = self._stated_weight * same_text
        self._trusted = (self.weight > 0) & ~self._low_trust
        self._trusted[self._rated :] = False
        self._in_raters: Array | None = None
        if beliefs:
            self._in_raters = _belief_in_raters(self.entries["rater"][: self._rated], beliefs)
            self.weight[: self._rated] *= np.minimum(self._in_raters, self._belief_in_scopes(beliefs))
        self._of_others = np.zeros(len(self.weight), bool)
        if listener:
            self._hear(listener)
        self._mixed_trust = self._trusted.any() and self._low_trust.any()
        if self._mixed_trust:
            # Where a trusted rater has named a memory for a like query, no number of others can gainsay it.
            ruling = self._believed() & self._trusted & self.named & (self._strict >= ALIKE)
            spoken = np.logical_or.reduceat([ruling & self.good, ruling & ~self.good], self._starts, axis=1)
            in_favour, against = self._spread(spoken)
            self.weight[self._low_trust & np.where(self.good, against, in_favour)] = 0

    def _hear(self, listener: voices.Listener) -> None:
        """Bounds the evidence of people who have no say, other than the listener and a memory's owner."""
        people = self.entries["rater"] * (~self._trusted & (self.weight > 0))
        if not people.any():
            return
        user, owners = codec.rater_tag(listener.user or ""), [member.scope for member in self._pool]
        tags = {scope: 0 if scope in listener.no_users else codec.rater_tag(scope) for scope in set(owners)}
        owner = self._spread([tags[scope] for scope in owners] * 2)
        self._of_others = (people != 0) & (people != user) & (people != owner)
        counted = self._of_others & (people != listener.ignoring) & ((owner != user) | (user == 0))
        windows = self._spread(np.arange(2 * self._size))
        thumbs = (windows < self._size) & ~self.named
        shares = voices.heard(
            people[counted], windows[counted], self.good[counted], thumbs[counted], self._size
        )
        self.weight[self._of_others & ~counted] = 0
        self.weight[counted] *= shares

    @property
    def has_judged(self) -> bool:
        return bool(self.at_once_share[self._rated :].any())

    def remarks(self) -> Remarks:
        windows = self._spread(np.arange(2 * self._size))
        return Remarks(
            candidate=windows % self._size,
            is_signal=windows >= self._size,
            good=self.good,
            weight=self.weight,
            named=self.named,
            verdict=np.sign(self.at_once_share),
            strict=self._strict,
            of_results=self._queries.of_results.take(self._past.which),
            recall=self.entries["seq"],
            person=self.entries["rater"],
            of_others=self._of_others,
        )

    def loudest(self) -> int:
        """Gives the other person whose evidence bears most on this query, or 0."""
        if not (heard := self._of_others & (self.weight > 0)).any():
            return 0
        people, person = np.unique(self.entries["rater"][heard], return_inverse=True)
        return int(people[np.bincount(person, self.weight_in_model()[heard]).argmax()])

    def sums(self, weights: Mapping[str, float]) -> tuple[Sums, Sums]:
        """Adds up the outcomes, and the signals. `weights` are the model's."""
        success, kernels = self._share * self.good, self._kernels()
        amounts = np.array([success, self._share - success, self._credit, self._surprise])
        if self.has_outcomes and self.has_signals and weights["similar uses"]:
            amounts[:, : self._rated] *= np.where(self.named[: self._rated], 1, _BESIDE_ANSWERS)
        weighted = kernels[:, None] * amounts
        if self.entries["echoed"].any():
            # A vote that the vendor counts too is left out of a term that would push the same way again.
            same_way = [weights["all successes"] > 0, True, weights["all credit"] > 0, False]
            weighted[ALL, same_way] *= ~self.entries["echoed"]
        sums = np.add.reduceat(weighted, self._starts, axis=2).reshape(3, 4, 2, -1)
        logs = np.log1p(sums[:, :_SURPRISE] / _UNITS)
        surprise = sums[:, _SURPRISE] / (sums[:, _SUCCESS] + sums[:, _FAILURE] + _SURPRISE_UNIT)
        closest = np.sqrt(np.maximum.reduceat(weighted[SIMILAR, _SUCCESS], self._starts)).reshape(2, -1)
        outcomes, signals = (
            Sums(*logs[:, :, kind].swapaxes(0, 1), surprise[:, kind], closest[kind]) for kind in range(2)
        )
        return outcomes, signals

    def ruling(self) -> Array:
        """Sums the verdicts on each candidate for like queries: above 0 if they are good on balance.

        A thumb, which is often a slip, speaks only for nearly the same query, and not alone.
        """
        thumbs = self._verdicts(~self.named & (self._strict >= _NEARLY_THE_SAME))
        ruling: Array = self._verdicts(self.named & (self._strict >= ALIKE)) + thumbs * (np.abs(thumbs) > 1)
        return ruling

    def forcing(self) -> tuple[Array, Array]:
        """Finds the outcomes for this very query that may force a move, and the candidate of each.

        Those are a trusted rater's, and the listener's own if they are not outweighed. A rater who is no
        longer believed can only lift, by their newest vote, and only where no believed rater has rated.
        """
        [found] = (self.repeat & ~self._of_others)[: self._rated].nonzero()
        owners = self._ends.searchsorted(found, side="right")
        allowed = self._trusted[found]
        if not allowed.all():
            leaning = self._verdicts(self._strict >= ALIKE)[owners]
            allowed |= (np.where(self.good[found], leaning, -leaning) >= 0) & self._believed()[found]
        if self._in_raters is not None and len(found):
            believed = self._in_raters > _BELIEVED
            is_alone = not (believed & (self._stated_weight[: self._rated] > 0)).any()
            is_newest = np.append(owners[1:] != owners[:-1], True)
            allowed &= believed[found] | (is_alone & is_newest & self.good[found])
        return found[allowed], owners[allowed]

    @property
    def repeat(self) -> Array:
        """Says which evidence is about this very query."""
        return self._queries.repeat.take(self._past.which)

    @property
    def similarity(self) -> Array:
        return self._queries.broad.take(self._past.which)

    def weight_in_model(self) -> Array:
        """Says how much each piece of evidence counts in the model's features."""
        weights: Array = self._kernels()[SIMILAR]
        return weights

    def weight_at_once(self) -> Array:
        """Says how much each piece counts at once: from a like query, enough to move its memory a place."""
        ramp = beyond(self._strict, ALIKE)
        return self._fading((ramp >= 0) * (_LEAST_AT_ONCE + (1 - _LEAST_AT_ONCE) * ramp) * self.weight)

    def at_once(self) -> Array:
        """Gives the terms that need no learning: a row from named outcomes, and one from whole recalls."""
        return self._by_kind(_AT_ONCE * self.weight_at_once() * self.at_once_share)

    def valence(self, step: float) -> Array:
        """The delta rule over all of a memory's evidence, split like `at_once`."""
        size = self.weight.astype(float) * ~self.entries["echoed"] * np.abs(self.at_once_share)
        rate = np.minimum(step * size, 0.999)
        return self._by_kind((2 * self.good - 1) * rate * np.exp(self._newer(np.log1p(-rate))))

    def _kernels(self) -> Array:
        """Gives each piece's weight in the similar sums, in those by results, and in the totals."""
        ramps = np.maximum(beyond(np.array([self._queries.broad, self._queries.of_results]), _UNRELATED), 0)
        close = (ramps * ramps * ramps).take(self._past.which, axis=1) * self.weight
        # Where no past query is close, the closest ones count for more.
        closest = np.maximum.reduceat(close, [0, self._rated], axis=1)
        scale = np.sqrt(closest + _NO_CLOSE_QUERY).repeat(
            [self._rated, len(self.weight) - self._rated], axis=1
        )
        return np.concatenate([self._fading(close) / scale, self.weight[None]])

    def found_for_unlike_queries(self) -> Array:
        if not self.has_outcomes:
            return np.zeros(self._size)
        weights = np.zeros(len(self._past.fingerprints), np.float32)
        np.maximum.at(weights, self._past.which[: self._rated], self.weight[: self._rated])
        return times_found(self._pool, self._past.fingerprints, weights * self._queries.unlike)

    def _belief_in_scopes(self, beliefs: Mapping[int, float]) -> Array:
        scopes = [member.scope for member in self._pool]
        belief = {scope: beliefs.get(codec.scope_tag(scope), 1.0) for scope in set(scopes)}
        return np.array([belief[scope] for scope in scopes]).repeat(self._past.counts[: self._size])

    def _believed(self) -> Array:
        believed: Array = self.weight > _BELIEVED * self._stated_weight
        return believed

    def _verdicts(self, counted: Array) -> Array:
        return self._of_outcomes(self.weight * counted * np.sign(self.at_once_share))

    def _by_kind(self, values: Array) -> Array:
        named = values * self.named
        return self._of_outcomes(np.array([named, values - named]))

    def _of_outcomes(self, values: Array) -> Array:
        """Sums over each candidate's outcomes, exactly enough that opposite verdicts cancel."""
        return np.add.reduceat(values[..., : self._rated], self._starts[: self._size], axis=-1, dtype=float)

    def _fading(self, counts: Array) -> Array:
        newer = self._newer(counts)
        if self._mixed_trust:
            # An end user's evidence must not wear down an operator's.
            newer = np.where(self._low_trust, newer, self._newer(counts * ~self._low_trust))
        faded: Array = counts * np.exp(-_SUPERSEDED * newer)
        return faded

    def _newer(self, values: Array) -> Array:
        """Sums, for each piece of evidence, over the newer ones in its window."""
        running = values.cumsum(axis=-1)
        newer: Array = self._spread(running.take(self._ends - 1, axis=-1)) - running
        return newer

    def _spread(self, by_window: Array | list[int]) -> Array:
        """Repeats each window's value for all of its evidence."""
        return np.asarray(by_window).repeat(self._past.counts, axis=-1)


def _belief_in_raters(raters: Array, beliefs: Mapping[int, float]) -> Array:
    tags = sorted(beliefs)
    known, belief = np.array(tags, raters.dtype), np.array([beliefs[tag] for tag in tags])
    nearest = known.searchsorted(raters)
    return np.where(known.take(nearest, mode="clip") == raters, belief.take(nearest, mode="clip"), 1)
