"""What a pool's past outcomes and signals say about the present query.

Every search runs this, and its time goes by the number of array operations more than by their size. So
outcomes and signals lie in the same arrays, and like sums are taken together.
"""

import copy
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from .._model.records import Member
from .._model.text import rater_tag, scope_tag
from .features import ALL, COLUMN, FAILURE, SIMILAR, SUCCESS, SURPRISE, Sums
from .meaning import Array
from .queries import ALIKE, beyond, compare, times_found
from .switches import OFF, Mechanism
from .windows import (
    EVIDENCE,
    GOOD,
    HEADER,
    LOW_TRUST,
    NAMED,
    read_window,
    write_window,
)

SEVERAL = 3
"""So many people without a say must agree before their word counts for others."""
_REPEATS = 2  # however often someone says a thing of a memory, it weighs as much as this many times
_UNRELATED = 0.1  # the broad similarity that two queries have by chance
_SUPERSEDED = 0.15  # evidence gives way by this much to each newer piece about the same query
_AT_ONCE, _LEAST_AT_ONCE = 2.0, 0.4  # their product outweighs the gap between the first two places
_NO_CLOSE_QUERY = 0.05  # bounds how far the evidence of distant queries is scaled up
_NEARLY_THE_SAME = 0.6  # the strict similarity of queries that differ in a word or so
_BESIDE_ANSWERS = 0.25  # of a thumb's evidence; where answers count, they have said most of it already
_BELIEVED = 0.5  # a rater who is believed less neither overrules others nor, with low trust, forces a move

# The amounts of evidence at which a feature turns from linear to logarithmic; chosen by hand.
_UNITS = np.array([[0.1, 0.2, 0.1], [0.1, 0.2, 0.1], [1, 3, 1]], np.float32)[:, :, None]
_SURPRISE_UNIT = 0.3

# With a window's header, which lands in bits that nothing reads, this makes a blank piece.
_BEFORE_HEADER = bytes(EVIDENCE.itemsize - len(HEADER))


class Listener(NamedTuple):
    """Whom a page is for."""

    user: str | None = None
    size: int | None = None
    """How many memories they will be shown, if not all."""
    no_users: Collection[str] = ()
    """Scopes that do not belong to the person of their name."""


def text_tags(pool: Sequence[Member]) -> list[int]:
    """Says which text of each memory evidence is about. 0, for a text that is unknown, matches any."""
    return [int(digest[:8], 16) if (digest := each.digest) and digest[0] != "#" else 0 for each in pool]


def shared_window(member: Member, copies: Iterable[tuple[Member, bytes]]) -> bytes:
    """Joins the windows of a text's copies into one about `member`, oldest first."""
    parts = []
    for each, window in copies:
        past = read_window(window)
        parts.append(past[np.isin(past["entry"]["text"], (0, *text_tags([each])))])
    joined = np.concatenate(parts)
    joined["entry"]["text"] = text_tags([member])
    # One thumb on a page of three copies is one piece of evidence. A name says more than a thumb.
    entries = joined["entry"]
    joined = joined[
        np.lexsort((-entries["bound"].astype(int), (entries["bucket"] & NAMED) == 0, entries["seq"]))
    ]
    _, firsts = np.unique(joined["entry"]["seq"], return_index=True)
    return write_window(joined[firsts])


class History:
    """A pool's evidence as flat arrays, with a value for each piece.

    First come the candidates' windows of outcomes, and then their windows of signals. Each window begins with
    a blank piece, so that none is empty, and goes on from its oldest.
    """

    def __init__(
        self,
        fingerprint: bytes,
        pool: Sequence[Member],
        evidence: Sequence[bytes],
        signals: Sequence[bytes],
        beliefs: Mapping[int, float],
        query: str = "",
        texts: Sequence[str] = (),
        listener: Listener | None = None,
    ) -> None:
        self.has_outcomes, self.has_signals = any(evidence), any(signals)
        self._pool, self.size, self._listener = pool, len(pool), listener
        windows = [each or HEADER for each in (*evidence, *(signals or [b""] * len(pool)))]
        pieces = np.frombuffer(_BEFORE_HEADER.join([b"", *windows]), EVIDENCE)
        counts = np.array([len(each) // EVIDENCE.itemsize + 1 for each in windows])
        self._lasts = counts.cumsum() - 1
        self._starts = self._lasts - counts + 1
        self.window = np.arange(len(windows)).repeat(counts)
        self.is_outcome = self.window < self.size

        self.entries = entries = pieces["entry"]
        bucket, self.person = entries["bucket"].copy(), entries["rater"].copy()
        self.good, self.named, self._low_trust = (bucket & flag > 0 for flag in (GOOD, NAMED, LOW_TRUST))
        self._cell = self.window * 4 + (bucket & (GOOD | NAMED))
        self.at_once_share = entries["at_once"].astype(np.float32)

        self._fingerprints, self.query = _distinct(pieces["fingerprint"])
        """Each past query is compared once. `query` says which of them is a piece's own."""
        self.queries = compare(fingerprint, self._fingerprints, query, texts)
        self.strict = self.queries.strict[self.query]
        self._alike = self.is_outcome & (self.strict >= ALIKE)
        self.any_alike = bool(self._alike.any())
        """Whether any outcome is about a like query."""

        self._stated = entries["weight"].astype(np.float32)
        is_current = (entries["text"] == self._by_memory(text_tags(pool))) | (entries["text"] == 0)
        self._before_hearing = self._stated * is_current
        self._trusted = self.is_outcome & ~self._low_trust & (self._before_hearing > 0)
        self._mixed_trust = self._low_trust.any() and self._trusted.any()
        self._in_raters = _belief_in_raters(self.person, beliefs) if beliefs else None
        if self._in_raters is not None:
            in_scopes = self._by_memory([beliefs.get(scope_tag(member.scope), 1.0) for member in pool])
            self._before_hearing *= np.where(self.is_outcome, np.minimum(self._in_raters, in_scopes), 1)
        self._weigh(ignoring=0)

    def _weigh(self, ignoring: int) -> None:
        self.weight: Array = self._before_hearing.copy()
        self.of_others = np.zeros(len(self.weight), bool)
        """Which pieces come from someone without a say, who is not the listener."""
        if self._listener:
            self._hear(self._listener, ignoring)
        if self._mixed_trust:
            # Where a trusted rater has named a memory for a like query, no number of others can gainsay it.
            rulings = self.totals(self._believed() & self._trusted & self._alike)
            against, in_favour = rulings[self.window, NAMED], rulings[self.window, NAMED + GOOD]
            self.weight[self._low_trust & (np.where(self.good, against, in_favour) > 0)] = 0

    def _hear(self, listener: Listener, ignoring: int) -> None:
        """Bounds the evidence of people who have no say, other than the listener and a memory's owner."""
        user, person = rater_tag(listener.user or ""), self.person
        others = (person != user) & (person != 0) & ~self._trusted & (self.weight > 0)
        if not others.any():
            return
        scopes = [member.scope for member in self._pool]
        owner = self._by_memory([0 if each in listener.no_users else rater_tag(each) for each in scopes])
        self.of_others = others & (person != owner)
        counted = self.of_others & (person != ignoring) & ((owner != user) | (user == 0))
        self.weight[self.of_others & ~counted] = 0
        if Mechanism.SEVERAL not in OFF:
            self.weight[counted] *= self._shares_heard(counted)

    def _shares_heard(self, pieces: Array) -> Array | int:
        """Gives the share of its weight that each of these pieces of other people's evidence keeps."""
        people, person = np.unique(self.person[pieces], return_inverse=True)
        if len(people) < SEVERAL:
            return 0
        said = self.window[pieces] * 2 + self.good[pieces]
        repeats = np.bincount(said * len(people) + person, minlength=4 * self.size * len(people))
        repeats = repeats.reshape(-1, len(people))
        # A thumb is only a share of a verdict on a whole page, which singles no memory out.
        is_harmless = self.good | (self.is_outcome & ~self.named)
        counts = is_harmless[pieces] | ((repeats > 0).sum(axis=1) >= SEVERAL)[said]
        shares: Array = np.minimum(1, _REPEATS / repeats[said, person]) * counts
        return shares

    def without_loudest(self) -> Self | None:
        """Leaves out the other person whose evidence bears most on this query. None if no other is heard."""
        if not (heard := self.of_others & (self.weight > 0)).any():
            return None
        people, person = np.unique(self.person[heard], return_inverse=True)
        without = copy.copy(self)
        without._weigh(ignoring=people[np.bincount(person, self.kernels()[SIMILAR, heard]).argmax()])
        return without

    @property
    def has_judged(self) -> bool:
        return bool(self.at_once_share[~self.is_outcome].any())

    def askers(self) -> set[int]:
        """Gives the people without a say whose answers were shown any of the candidates."""
        return set(self.person[~self.is_outcome].tolist()) - {0}

    def totals(self, values: Array) -> Array:
        """Sums values exactly enough that opposite verdicts cancel.

        Gives a row for each window, and a column for each sum of `GOOD` and `NAMED`.
        """
        return np.bincount(self._cell, values, 2 * self.size * 4).reshape(-1, 4)

    def sums(self, weights: Array) -> tuple[Sums, Sums]:
        """Adds up the outcomes, and the signals. `weights` are the model's."""
        amounts = np.array([self.entries[each] for each in ("share", "share", "credit", "surprise")], "f4")
        amounts[SUCCESS] *= self.good
        amounts[FAILURE] *= ~self.good
        if self.has_signals and weights[COLUMN["similar uses"]] and Mechanism.BESIDE_ANSWERS not in OFF:
            amounts *= np.where(self.is_outcome & ~self.named, _BESIDE_ANSWERS, 1).astype(np.float32)
        weighted = self.kernels()[:, None] * amounts
        if (echoed := self.entries["echoed"]).any():
            # A vote that the vendor counts too is left out of a term that would push the same way again.
            same_way = [weights[COLUMN["all successes"]] > 0, True, weights[COLUMN["all credit"]] > 0, False]
            weighted[ALL, same_way] *= ~echoed
        sums = np.add.reduceat(weighted, self._starts, axis=2)
        sums[:, SURPRISE] /= sums[:, SUCCESS] + sums[:, FAILURE] + _SURPRISE_UNIT
        sums[:, :SURPRISE] = np.log1p(sums[:, :SURPRISE] / _UNITS)
        closest = np.sqrt(np.maximum.reduceat(weighted[SIMILAR, SUCCESS], self._starts))
        of_outcomes, of_signals = sums[:, :, : self.size], sums[:, :, self.size :]
        return Sums(of_outcomes, closest[: self.size]), Sums(of_signals, closest[self.size :])

    def kernels(self) -> Array:
        """Gives each piece's weight in the similar sums, in those by results, and in the totals."""
        ramps = np.maximum(beyond(np.array([self.queries.broad, self.queries.of_results]), _UNRELATED), 0)
        close = (ramps**2 * ramps).take(self.query, axis=1) * self.weight
        faded, first_signal = self._fading(close), self._starts[self.size]
        if Mechanism.CLOSEST not in OFF:
            # Where no past query is close, the closest ones count for more.
            for kind in (slice(first_signal), slice(first_signal, None)):
                faded[:, kind] /= np.sqrt(close[:, kind].max(axis=1, keepdims=True) + _NO_CLOSE_QUERY)
        return np.concatenate([faded, self.weight[None]])

    def found_for_unlike_queries(self) -> Array:
        weights = np.zeros(len(self._fingerprints), np.float32)
        np.maximum.at(weights, self.query, self.weight * self.is_outcome)
        return times_found(self._pool, self._fingerprints, weights * self.queries.unlike)

    def ruling(self) -> Array:
        """Sums the verdicts on each candidate for like queries: above 0 if they are good on balance.

        A thumb, which is often a slip, speaks only for nearly the same query, and not alone.
        """
        named, thumbs = self._verdicts(self._alike & (self.named | (self.strict >= _NEARLY_THE_SAME)))
        ruling: Array = named + thumbs * (np.abs(thumbs) > 1)
        return ruling

    def forcing(self) -> Array:
        """Finds the outcomes for this very query that may force a move.

        Those are a trusted rater's, and the listener's own if they are not outweighed. A rater who is no
        longer believed can only lift, by their newest vote, and only where no believed rater has rated.
        """
        [found] = (self.queries.repeat[self.query] & self.is_outcome & ~self.of_others).nonzero()
        owners, allowed = self.window[found], self._trusted[found]
        if not allowed.all():
            leaning = self._verdicts(self._alike).sum(axis=0)[owners]
            allowed |= (np.where(self.good[found], leaning, -leaning) >= 0) & self._believed()[found]
        if self._in_raters is not None and len(found):
            believed = self._in_raters > _BELIEVED
            is_alone = not (believed & self.is_outcome & (self._stated > 0)).any()
            is_newest = np.append(owners[1:] != owners[:-1], True)
            allowed &= believed[found] | (is_alone & is_newest & self.good[found])
        forcing: Array = found[allowed]
        return forcing

    def weight_at_once(self) -> Array:
        """Says how much each piece counts at once: from a like query, enough to move its memory a place."""
        ramp = beyond(self.strict, ALIKE)
        return self._fading((ramp >= 0) * (_LEAST_AT_ONCE + (1 - _LEAST_AT_ONCE) * ramp) * self.weight)

    def at_once(self) -> Array:
        """Gives the terms that need no learning: a row from named outcomes, and one from whole recalls."""
        return self._by_kind(_AT_ONCE * self.weight_at_once() * self.at_once_share)

    def valence(self, step: float) -> Array:
        """The delta rule over all of a memory's evidence, split like `at_once`."""
        size = self.weight.astype(float) * ~self.entries["echoed"] * np.abs(self.at_once_share)
        rate = np.minimum(step * size, 0.999)
        return self._by_kind((2 * self.good - 1) * rate * np.exp(self._newer(np.log1p(-rate))))

    def _by_memory(self, values: list[int] | list[float]) -> Array:
        """Repeats each candidate's value for all of its evidence."""
        return np.array(values * 2).take(self.window)

    def _believed(self) -> Array:
        believed: Array = self.weight > _BELIEVED * self._stated
        return believed

    def _verdicts(self, counted: Array) -> Array:
        return self._by_kind(self.weight * counted * np.sign(self.at_once_share))

    def _by_kind(self, values: Array) -> Array:
        """Sums over each candidate's outcomes: a row for those that name it, and one for the others."""
        bad, good, named_bad, named_good = self.totals(values)[: self.size].T
        return np.array([named_bad + named_good, bad + good])

    def _fading(self, counts: Array) -> Array:
        if Mechanism.SUPERSEDING in OFF:
            return counts
        newer = self._newer(counts)
        if self._mixed_trust:
            # An end user's evidence must not wear down an operator's.
            newer = np.where(self._low_trust, newer, self._newer(counts * ~self._low_trust))
        faded: Array = counts * np.exp(-_SUPERSEDED * newer)
        return faded

    def _newer(self, values: Array) -> Array:
        """Sums, for each piece of evidence, over the newer ones in its window."""
        running = values.cumsum(axis=-1)
        newer: Array = running.take(self._lasts, axis=-1).take(self.window, axis=-1) - running
        return newer


def _distinct(fingerprints: Array) -> tuple[Array, Array]:
    """Gives each different fingerprint once, and for every fingerprint, which of those it is."""
    # The query and the vendor's answer decide the rest. Numbers sort much faster than records.
    key, space = (fingerprints[field].astype(np.uint64) for field in ("key", "space"))
    first, others = fingerprints["leaders"].view("<u8").T
    numbers = (first * 31 + others) * 31 + (space << 48) + (key << 16) + fingerprints["scores"]
    different, which = np.unique(numbers, return_inverse=True)
    places = np.empty(len(different), int)
    places[which] = np.arange(len(which))
    return fingerprints[places], which


def _belief_in_raters(raters: Array, beliefs: Mapping[int, float]) -> Array:
    tags = sorted(beliefs)
    known, belief = np.array(tags, raters.dtype), np.array([beliefs[tag] for tag in tags])
    nearest = known.searchsorted(raters)
    return np.where(known.take(nearest, mode="clip") == raters, belief.take(nearest, mode="clip"), 1)
