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
from .queries import ALIKE, FINGERPRINT, beyond, compare, times_found
from .switches import OFF, Mechanism
from .windows import (
    ENTRY,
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

# With a window's header, which lands in bits that nothing reads, this makes a blank entry.
_BEFORE_HEADER = bytes(EVIDENCE.itemsize - len(HEADER))
# An entry and the start of its fingerprint: the query, and the vendor's answer. The rest follows from those.
_FRONT = np.dtype([("entry", ENTRY), ("asked", "<u8"), ("space", "<u2"), ("first", "<u8"), ("next", "<u8")])
_PARTS = np.dtype(
    {
        "names": ["front", "fingerprint"],
        "formats": [f"V{_FRONT.itemsize}", f"V{FINGERPRINT.itemsize}"],
        "offsets": [0, ENTRY.itemsize],
    }
)
_FIRST_AMOUNT, _AMOUNTS = 12, 5  # where `weight` begins in an entry, and how many like fields follow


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
        self._read([*evidence, *(signals or [b""] * len(pool))])
        # Each past query is compared once, however many memories hold it.
        self.queries = compare(fingerprint, self._fingerprints, query, texts)
        self._strict = self.queries.strict.take(self.query[: self.rated])
        self.any_alike = bool(np.count_nonzero(self._strict >= ALIKE))
        self.has_repeats = self.any_alike and bool(np.count_nonzero(self.queries.repeat))
        """Whether any outcome is about a like query, and any evidence about this very one."""

        tag, own = self.entries["text"].copy(), np.array(text_tags(pool) * 2, np.uint32).take(self.window)
        self._current = self._stated_weight * ((tag == own) | (tag == 0))
        self._mixed_trust = bool(np.count_nonzero(self._low_trust) and self._trusted().any())
        self._in_raters: Array | None = None
        self._believed_weight = self._current
        if beliefs:
            self._in_raters = _belief_in_raters(self.person[: self.rated], beliefs)
            self._believed_weight = self._current.copy()
            self._believed_weight[: self.rated] *= np.minimum(
                self._in_raters, self._belief_in_scopes(beliefs)
            )
        self._weigh(ignoring=0)

    def _read(self, windows: Sequence[bytes]) -> None:
        windows = [each or HEADER for each in windows]
        counts = np.array([len(each) // EVIDENCE.itemsize + 1 for each in windows])
        ends = counts.cumsum()
        self._starts, self._lasts = ends - counts, ends - 1
        self.window = np.arange(len(counts)).repeat(counts)
        self.rated = int(ends[self.size - 1])
        """Where the outcomes end and the signals begin."""

        parts = np.frombuffer(_BEFORE_HEADER.join([b"", *windows]), _PARTS)
        front = parts["front"].copy().view(_FRONT)  # copied together, these fit the processor's cache
        self.entries = entries = front["entry"]
        self.bucket, self.person = entries["bucket"].copy(), entries["rater"].copy()
        self.good, self.named = (self.bucket & GOOD) != 0, (self.bucket & NAMED) != 0
        self._low_trust = (self.bucket & LOW_TRUST) != 0
        self._cell = self.window * 4 + (self.bucket & (GOOD | NAMED))
        halves = np.ndarray((_AMOUNTS, len(front)), "<f2", front, _FIRST_AMOUNT, (2, _FRONT.itemsize))
        amounts = halves.astype(np.float32, order="C")
        self._stated_weight, self.at_once_share, self._amounts = amounts[0], amounts[1], amounts[2:]

        firsts, self.query = _distinct((front["first"] * 31 + front["next"]) * 31 + front["asked"])
        """For each piece, which of the distinct past queries is its own."""
        self._fingerprints = parts["fingerprint"][firsts].view(FINGERPRINT)

    def _weigh(self, ignoring: int) -> None:
        self.weight: Array = self._believed_weight.copy()
        self.of_others: Array | None = None
        """Which pieces come from someone without a say, who is not the listener. None if none does."""
        if self._listener:
            self._hear(self._listener, ignoring)
        if self._mixed_trust and self.any_alike:
            # Where a trusted rater has named a memory for a like query, no number of others can gainsay it.
            rated = slice(self.rated)
            ruling = self._believed() & self._trusted() & self.named[rated] & (self._strict >= ALIKE)
            against, in_favour = self.totals(ruling)[self.window[rated], NAMED:].T
            self.weight[rated][
                self._low_trust[rated] & (np.where(self.good[rated], against, in_favour) > 0)
            ] = 0

    def _hear(self, listener: Listener, ignoring: int) -> None:
        """Bounds the evidence of people who have no say, other than the listener and a memory's owner."""
        user, person = rater_tag(listener.user or ""), self.person
        of_others = (person != user) & (person != 0) & (self.bucket >= LOW_TRUST)
        if not np.count_nonzero(of_others):
            return
        owners = [member.scope for member in self._pool]
        tags = {scope: 0 if scope in listener.no_users else rater_tag(scope) for scope in set(owners)}
        owner = np.array([tags[scope] for scope in owners] * 2, np.uint32).take(self.window)
        self.of_others = of_others = of_others & (person != owner) & (self.weight > 0)
        [counted] = (of_others & (person != ignoring) & ((owner != user) | (user == 0))).nonzero()
        heard = self.weight[counted] * (1 if Mechanism.SEVERAL in OFF else self._shares_heard(counted))
        self.weight[of_others] = 0
        self.weight[counted] = heard

    def _shares_heard(self, pieces: Array) -> Array | int:
        """Gives the share of its weight that each of these pieces of other people's evidence keeps."""
        people, person = _distinct(self.person[pieces])
        if len(people) < SEVERAL:
            return 0
        good, said = self.good[pieces], self.window[pieces] * 2 + self.good[pieces]
        repeats = np.bincount(said * len(people) + person, None, 4 * self.size * len(people))
        repeats = repeats.reshape(-1, len(people))
        # A thumb is only a share of a verdict on a whole page, which singles no memory out.
        is_thumb = (pieces < self.rated) & ~self.named[pieces]
        counts = good | is_thumb | ((repeats > 0).sum(axis=1) >= SEVERAL)[said]
        shares: Array = np.minimum(1, _REPEATS / repeats[said, person]) * counts
        return shares

    def without_loudest(self) -> Self | None:
        """Leaves out the other person whose evidence bears most on this query. None if no other is heard."""
        if self.of_others is None or not len(heard := (self.of_others & (self.weight > 0)).nonzero()[0]):
            return None
        people = self.person[heard]
        firsts, person = _distinct(people)
        loudest = people[firsts[np.bincount(person, self._kernels()[SIMILAR, heard]).argmax()]]
        without = copy.copy(self)
        without._weigh(ignoring=loudest)
        return without

    @property
    def has_judged(self) -> bool:
        return bool(np.count_nonzero(self.at_once_share[self.rated :]))

    def askers(self) -> set[int]:
        """Gives the people without a say whose answers were shown any of the candidates."""
        return set(self.person[self.rated :].tolist()) - {0}

    def totals(self, values: Array) -> Array:
        """Sums the values of the first pieces: a row for each window, a column for each of the first buckets.

        The sums are exact enough that opposite verdicts cancel.
        """
        return np.bincount(self._cell[: len(values)], values, 8 * self.size).reshape(-1, 4)

    def sums(self, weights: Array) -> tuple[Sums, Sums]:
        """Adds up the outcomes, and the signals. `weights` are the model's."""
        success = self._amounts[0] * self.good
        amounts = np.concatenate([success[None], self._amounts])
        amounts[FAILURE] -= success
        answers_count = self.has_signals and weights[COLUMN["similar uses"]]
        if self.has_outcomes and answers_count and Mechanism.BESIDE_ANSWERS not in OFF:
            amounts[:, : self.rated] *= np.maximum(
                self.named[: self.rated], _BESIDE_ANSWERS, dtype=np.float32
            )
        weighted = self._kernels()[:, None] * amounts
        if np.count_nonzero(echoed := self.entries["echoed"]):
            # A vote that the vendor counts too is left out of a term that would push the same way again.
            same_way = [weights[COLUMN["all successes"]] > 0, True, weights[COLUMN["all credit"]] > 0, False]
            weighted[ALL, same_way] *= ~echoed
        sums = np.add.reduceat(weighted, self._starts, axis=2)
        sums[:, SURPRISE] /= sums[:, SUCCESS] + sums[:, FAILURE] + _SURPRISE_UNIT
        sums[:, :SURPRISE] = np.log1p(sums[:, :SURPRISE] / _UNITS)
        closest = np.sqrt(np.maximum.reduceat(weighted[SIMILAR, SUCCESS], self._starts))
        of_outcomes, of_signals = sums[:, :, : self.size], sums[:, :, self.size :]
        return Sums(of_outcomes, closest[: self.size]), Sums(of_signals, closest[self.size :])

    def found_for_unlike_queries(self) -> Array:
        weights = np.zeros(len(self._fingerprints), np.float32)
        np.maximum.at(weights, self.query[: self.rated], self.weight[: self.rated])
        return times_found(self._pool, self._fingerprints, weights * self.queries.unlike)

    def ruling(self) -> Array:
        """Sums the verdicts on each candidate for like queries: above 0 if they are good on balance.

        A thumb, which is often a slip, speaks only for nearly the same query, and not alone.
        """
        alike = self._strict >= ALIKE
        thumbs, named = self._verdicts(
            (alike & self.named[: self.rated]) | (self._strict >= _NEARLY_THE_SAME)
        )
        ruling: Array = named + thumbs * (np.abs(thumbs) > 1)
        return ruling

    def forcing(self) -> Array:
        """Finds the outcomes for this very query that may force a move.

        Those are a trusted rater's, and the listener's own if they are not outweighed. A rater who is no
        longer believed can only lift, by their newest vote, and only where no believed rater has rated.
        """
        repeat = self.queries.repeat.take(self.query[: self.rated])
        [found] = (repeat if self.of_others is None else repeat & ~self.of_others[: self.rated]).nonzero()
        owners, allowed = self.window[found], self._trusted()[found]
        if not allowed.all():
            leaning = self._verdicts(self._strict >= ALIKE).sum(axis=0)[owners]
            allowed |= (np.where(self.good[found], leaning, -leaning) >= 0) & self._believed()[found]
        if self._in_raters is not None and len(found):
            believed = self._in_raters > _BELIEVED
            is_alone = not (believed & (self._stated_weight[: self.rated] > 0)).any()
            is_newest = np.append(owners[1:] != owners[:-1], True)
            allowed &= believed[found] | (is_alone & is_newest & self.good[found])
        forcing: Array = found[allowed]
        return forcing

    def weight_in_model(self) -> Array:
        """Says how much each piece of evidence counts in the model's features."""
        weights: Array = self._kernels()[SIMILAR]
        return weights

    def weight_at_once(self) -> Array:
        """Says how much each piece counts at once: from a like query, enough to move its memory a place."""
        ramp = beyond(self.queries.strict, ALIKE)
        by_query = (ramp >= 0) * (_LEAST_AT_ONCE + (1 - _LEAST_AT_ONCE) * ramp)
        return self._fading(by_query.take(self.query) * self.weight)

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
        ramps = np.maximum(beyond(np.array([self.queries.broad, self.queries.of_results]), _UNRELATED), 0)
        close = (ramps * ramps * ramps).take(self.query, axis=1) * self.weight
        kernels = np.concatenate([self._fading(close), self.weight[None]])
        if Mechanism.CLOSEST in OFF:
            return kernels
        # Where no past query is close, the closest ones count for more.
        scale = np.sqrt(np.maximum.reduceat(close, (0, self.rated), axis=1) + _NO_CLOSE_QUERY)
        kernels[:ALL, : self.rated] /= scale[:, :1]
        kernels[:ALL, self.rated :] /= scale[:, 1:]
        return kernels

    def _belief_in_scopes(self, beliefs: Mapping[int, float]) -> Array:
        scopes = [member.scope for member in self._pool]
        belief = {scope: beliefs.get(scope_tag(scope), 1.0) for scope in set(scopes)}
        return np.array([belief[scope] for scope in scopes]).take(self.window[: self.rated])

    def _trusted(self) -> Array:
        trusted: Array = (self._current[: self.rated] > 0) & ~self._low_trust[: self.rated]
        return trusted

    def _believed(self) -> Array:
        believed: Array = self.weight[: self.rated] > _BELIEVED * self._stated_weight[: self.rated]
        return believed

    def _verdicts(self, counted: Array) -> Array:
        """Gives the balance of the counted outcomes on each candidate: a row of thumbs, and one of names."""
        is_verdict = self.at_once_share[: self.rated] != 0
        totals = self.totals(self.weight[: self.rated] * (counted & is_verdict))[: self.size].T
        balance: Array = totals[GOOD::2] - totals[::2]
        return balance

    def _by_kind(self, values: Array) -> Array:
        totals = self.totals(values[: self.rated])[: self.size].T
        by_kind: Array = (totals[GOOD::2] + totals[::2])[::-1]
        return by_kind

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


def _distinct(keys: Array) -> tuple[Array, Array]:
    """Gives a place for each different key, and for every key, which of those it is."""
    order = keys.argsort()  # `np.unique` takes twice as long
    ordered, is_new, which = keys.take(order), np.empty(len(keys), bool), np.empty(len(keys), np.intp)
    is_new[:1], is_new[1:] = False, ordered[1:] != ordered[:-1]
    which[order] = is_new.astype(np.intp).cumsum()
    is_new[:1] = True
    return order[is_new], which


def _belief_in_raters(raters: Array, beliefs: Mapping[int, float]) -> Array:
    tags = sorted(beliefs)
    known, belief = np.array(tags, raters.dtype), np.array([beliefs[tag] for tag in tags])
    nearest = known.searchsorted(raters)
    return np.where(known.take(nearest, mode="clip") == raters, belief.take(nearest, mode="clip"), 1)
