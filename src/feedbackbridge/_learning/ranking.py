"""Scores a pool, puts it in order, and then keeps the promises that hold whatever the scores say."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._model.records import Member, Placement, Reason, RecallRecord, Snapshot
from .features import (
    FEATURES,
    SIMILAR,
    Past,
    Pool,
    evidence_features,
    match_features,
    ordered_scores,
    places_by,
)
from .history import History, Listener
from .meaning import Array
from .model import ANCHOR, FROM_SIGNALS, ORIGINS
from .policies import OneValence, Policy
from .prediction import (
    BLEND_VERSION,
    PLAIN_COLUMNS,
    VALENCE_VERSION,
    Prediction,
    Trace,
    read_trace,
    storable,
    write_trace,
)
from .queries import focus
from .state import Summary, read_summary_for
from .switches import OFF, Mechanism
from .windows import GOOD, LOW_TRUST, NAMED

_ANYONE = Listener()
_OF_OUTCOMES = ORIGINS[: len(FEATURES)] == "outcomes"
[_OF_SIGNALS] = FROM_SIGNALS.nonzero()
_NEGLIGIBLE = 0.01  # evidence that counts for less is left out of an explanation
_SCORE_STEP = 0.1  # how much a stand-in score falls with each position


def rank(
    policy: Policy,
    query: str,
    fingerprint: bytes,
    pool: Sequence[Member],
    texts: Sequence[str],
    snapshot: Snapshot,
    *,
    reranked: Sequence[float] | None = None,
    listener: Listener = _ANYONE,
) -> "Ranked":
    """Orders a pool by what the snapshot holds. `reranked` has a reranker's score for each candidate."""
    scopes, size, asked = {member.scope for member in pool}, listener.size, focus(query, texts)
    people = [listener.user or "", *(scopes.difference(listener.no_users) if len(scopes) == 1 else ())]
    summary = read_summary_for(snapshot.model, people, uncut=not size or size >= len(pool))
    request, history = _Request(policy, asked, pool, texts, snapshot, reranked, summary), None
    if any(snapshot.evidence) or any(snapshot.signals):
        history = History(
            fingerprint, pool, snapshot.evidence, snapshot.signals, summary.beliefs, asked, texts, listener
        )
    ranked = Ranked(request, history)
    if size and Mechanism.KEEPING not in OFF:
        ranked.keep_page(size)
    return ranked


@dataclass(slots=True)
class _Request:
    """What is the same, whoever's evidence is heard."""

    policy: Policy
    query: str
    pool: Sequence[Member]
    texts: Sequence[str]
    snapshot: Snapshot
    reranked: Sequence[float] | None
    summary: Summary
    _match: tuple[Array, Array] | None = None

    def features(self, history: History | None, weights: Array) -> Array:
        """Gives a row of features for each candidate."""
        if self._match is None:
            pool = Pool(self.query, self.pool, self.texts, self.reranked)
            self._match = match_features(pool), pool.bulk
        (match, bulk), rows = self._match, np.zeros((len(FEATURES), len(self.pool)))
        rows[: len(match)] = match
        if history:
            past = Past(*history.sums(weights), history.found_for_unlike_queries(), bulk)
            rows[len(match) :] = evidence_features(past)
            if history.any_alike and history.has_signals and Mechanism.RATINGS_WIN not in OFF:
                _yield_to_outcomes(rows, weights, history.ruling())
        return storable(rows).T


class Ranked:
    """A pool in order, by the evidence of one history."""

    def __init__(self, request: _Request, history: History | None) -> None:
        self._request, self.history, self._tracing = request, history, _Tracing(request, history)
        self._quieter: Ranked | None = None
        self._predicted: Prediction | None = None
        self.tally = request.summary.tally
        self.chooses = bool(self._tracing.trace.weights[FROM_SIGNALS].any())
        """Answers have shown that their writer picks what it needs. Until then, these weights are 0."""
        self.version = VALENCE_VERSION if isinstance(request.policy, OneValence) else BLEND_VERSION
        self.trace: Callable[[], bytes] = self._tracing.packed
        """Does the work that only the record needs."""
        self.order = [index for index in range(len(request.pool)) if index not in request.snapshot.withheld]
        """Indices into the pool, best first, without the withheld."""
        self._eligible = np.bincount(np.array(self.order, int), minlength=len(request.pool))

        invalidated = [index for index, member in enumerate(request.pool) if member.invalidated]
        # The sort is stable, so ties keep the vendor's order.
        self.order.sort(key=self._scores(invalidated).__getitem__, reverse=True)
        self._moves = self._tracing.trace.moves
        bounds = _bounds(history) if history and history.any_alike and history.queries.repeat.any() else []
        self._moves.update(_place(self.order, request.pool, bounds))

    @property
    def has_judged(self) -> bool:
        return self.history is not None and self.history.has_judged

    def keep_page(self, size: int) -> None:
        """Puts back what one other person's feedback alone has pushed off a page of that size."""
        if _has_lost_much(self.order, size) and (quieter := self.without_loudest()):
            self._moves.update(dict.fromkeys(_kept_on_page(self.order, quieter.order, size), "kept"))

    def placements(self) -> list[Placement]:
        return self._tracing.trace.placements()

    def chances(self) -> tuple[list[float], list[float]]:
        """Gives each candidate's chance of helping: by the model, and by the vendor and the texts alone."""
        by_match = Prediction(ANCHOR, self._tracing.features(), self._eligible)
        return self._prediction().chances.tolist(), by_match.chances.tolist()

    def without_loudest(self) -> "Ranked | None":
        """Gives the ranking without the other person whose evidence bears most on it, if any is heard."""
        if self._quieter is None and self.history and (history := self.history.without_loudest()):
            self._quieter = Ranked(self._request, history)
        return self._quieter

    def _scores(self, invalidated: list[int]) -> list[float]:
        trace = self._tracing.trace
        _add_plain_terms(self._tracing, self._request, self.history)
        if invalidated:
            trace.plain[invalidated, 1:] = trace.plain[invalidated, 1:].clip(max=0)
        if trace.confidence:
            trace.plain[:, 0] += trace.confidence * self._prediction().fallback_gain()
        scores: list[float] = (
            trace.plain.sum(axis=1) + trace.learned_terms(invalidated).sum(axis=1)
        ).tolist()
        return scores

    def _prediction(self) -> Prediction:
        if self._predicted is None:
            self._predicted = Prediction(
                self._tracing.trace.weights, self._tracing.features(), self._eligible
            )
        return self._predicted


class _Tracing:
    """A trace whose features are worked out when they are first needed, which may be only for the record.

    Features are kept under every policy, so that the model goes on learning while another is in use.
    """

    def __init__(self, request: _Request, history: History | None) -> None:
        summary, size = request.summary, len(request.pool)
        self.trace = Trace(
            confidence=0.0 if isinstance(request.policy, OneValence) else summary.confidence,
            weights=summary.weights.astype("<f2").astype(float),  # as they are stored
            habits=summary.habits,
            features=np.zeros((len(FEATURES), size)).T,
            plain=np.zeros((PLAIN_COLUMNS, size)).T,
            moves={},
        )
        self._unfinished = (request, history) if size else None

    def features(self) -> Array:
        if unfinished := self._unfinished:
            request, history = unfinished
            self.trace.features[:] = request.features(history, self.trace.weights)
            self._unfinished = None  # a record that has to wait must not hold on to the history
        return self.trace.features

    def packed(self) -> bytes:
        self.features()
        return write_trace(self.trace)


def _add_plain_terms(tracing: _Tracing, request: _Request, history: History | None) -> None:
    """Fills in the terms that need no learned weight."""
    policy, pool, reranked = request.policy, request.pool, request.reranked
    trace, rated = tracing.trace, history if history and history.has_outcomes else None
    baseline, named, whole, popularity = trace.plain.T
    if isinstance(policy, OneValence):
        baseline[:] = _positive_scores(pool) if not reranked else 1 / (1 + _SCORE_STEP * places_by(reranked))
        if rated:
            named[:], whole[:] = policy.alpha * baseline * rated.valence(policy.step)
    elif baseline_share := 1 - trace.confidence:
        places = places_by(reranked) if reranked else np.arange(len(pool))
        if policy.text_features:
            places = places_by((tracing.features() @ ANCHOR[: len(FEATURES)]).tolist())
        baseline[:] = np.log1p(places) * -baseline_share
        if rated and rated.any_alike:
            named[:], whole[:] = rated.at_once() * baseline_share
            whole *= request.summary.thumb_weight
    if policy.popularity:
        popularity[:] = policy.popularity * np.log1p(request.snapshot.times_shown)


def _positive_scores(pool: Sequence[Member]) -> Array:
    """A multiplier needs scores above zero that fall down the list. Position stands in for any others."""
    scores = ordered_scores(pool)
    if scores is not None and (pool[-1].score or 0) > 0 and scores[-1] > 0:
        return np.minimum.accumulate(scores)
    return 1 / (1 + _SCORE_STEP * np.arange(len(pool)))


def _yield_to_outcomes(rows: Array, weights: Array, ruling: Array) -> None:
    """Gives a candidate the pool's middling signals, where its own go against the outcomes on it."""
    signals = rows[_OF_SIGNALS]
    terms = weights[_OF_SIGNALS] @ signals
    middling = terms.argsort(kind="stable")[(len(terms) - 1) // 2]
    rows[_OF_SIGNALS] = np.where((terms - terms[middling]) * ruling < 0, signals[:, middling, None], signals)


# Promises


class _Bound(NamedTuple):
    """Sorts so that the bound to apply last, which is certain to hold, is the newest trusted one."""

    trusted: bool
    seq: int
    sequence: int
    """Within one outcome, lifts apply from the top down and drops from the bottom up."""
    candidate: int
    position: int
    good: bool


def _bounds(history: History) -> list[_Bound]:
    """For each memory named for this very query, the position that its newest votes ask for."""
    relevant = history.forcing()
    entries = history.entries[relevant]
    columns = (history.window[relevant], entries["bucket"], entries["seq"], entries["bound"])
    found: dict[int, _Bound] = {}
    for index, bucket, seq, position in zip(*(each.tolist() for each in columns), strict=True):
        good, trusted, earlier = bucket & GOOD > 0, not bucket & LOW_TRUST, found.get(index)
        if earlier and earlier.trusted and not trusted:
            continue
        if bucket & NAMED:
            # A late vote on an old recall must not undo what a vote the same way has done.
            if earlier and earlier.good == good:
                position = min(position, earlier.position) if good else max(position, earlier.position)
            found[index] = _Bound(trusted, seq, position if good else -position, index, position, good)
        elif earlier and earlier.good and not good:
            # It has failed since, and must be free to sink.
            del found[index]
    return sorted(found.values())


def _place(order: list[int], pool: Sequence[Member], asked: Sequence[_Bound]) -> dict[int, Reason]:
    """Moves candidates within `order`, and says which."""
    moves: dict[int, Reason] = {}
    invalidated = [
        (position, index) for position, index in enumerate(sorted(order)) if pool[index].invalidated
    ]
    for position, index in reversed(invalidated):
        if _move(order, index, position, up=False):
            moves[index] = "invalidated"
    taken: dict[int, int] = {}
    applied = []
    for bound in asked:
        if bound.candidate in order and not (bound.good and pool[bound.candidate].invalidated):
            position = bound.position
            if not bound.good:
                # Several sent down together keep their order, even at the end of the list.
                position = taken[bound.seq] = min(position, taken.get(bound.seq, len(order)) - 1)
            applied.append((bound.candidate, max(position, 0), bound.good))
            if _move(order, bound.candidate, max(position, 0), up=bound.good):
                moves[bound.candidate] = "lifted" if bound.good else "lowered"
    # Each move may have undone an earlier one, which is made again around those that outrank it.
    free = list(range(len(order)))
    for index, position, up in reversed(applied):
        if _move_among(free, order, index, position, up=up):
            moves[index] = "lifted" if up else "lowered"
        free.remove(order.index(index))
    return moves


def _move_among(free: list[int], order: list[int], index: int, position: int, *, up: bool) -> bool:
    """Disturbs only the `free` positions, and does nothing unless one of them will do."""
    now = order.index(index)
    if now <= position if up else now >= position:
        return False
    among = [order[each] for each in free]
    nearest = bisect_right(free, position) - 1 if up else bisect_left(free, position)
    if moved := 0 <= nearest < len(free) and _move(among, index, nearest, up=up):
        for each, candidate in zip(free, among, strict=True):
            order[each] = candidate
    return moved


def _move(order: list[int], index: int, position: int, *, up: bool) -> bool:
    now = order.index(index)
    if needed := (now > position if up else now < position):
        order.insert(position, order.pop(now))
    return needed


def _has_lost_much(order: Sequence[int], size: int) -> bool:
    """Says whether a page lacks the vendor's first result, or more than one of the vendor's page."""
    vendors = sorted(order)[:size]
    lost = {*vendors} - {*order[:size]}
    return len(lost) > 1 or not lost.isdisjoint(vendors[:1])


def _kept_on_page(order: list[int], without_them: Sequence[int], size: int) -> list[int]:
    """Leaves one person the last place of a page at most, and never that of the vendor's first result.

    Puts back into `order` what else the page would have held without them, and says which those are.
    """
    theirs = without_them[:size]
    safe = {*theirs[:-1], *({min(order)} & {*theirs})}
    if not (lost := [index for index in theirs if index in safe and index not in order[:size]]):
        return []
    displaced = [index for index in order[:size] if index not in safe][-len(lost) :]
    page = [index for index in order[:size] if index not in displaced] + lost
    order[:] = page + [index for index in order if index not in page]
    return lost


# For `explain`


def influences(recall: RecallRecord, member: Member, window: bytes) -> list[tuple[int, bool, float]]:
    """Lists the evidence behind a candidate, weightiest first: place in the window, named, similarity."""
    history = History(recall.fingerprint, [member], [window], (), {})
    trace, index = read_trace(recall.trace), recall.pool.index(member)
    # What too few other people said was not heard, and then left no trace.
    if not (
        trace.plain[index, 1:3].any() or index in trace.moves or trace.features[index, _OF_OUTCOMES].any()
    ):
        return []
    confidence = trace.confidence
    if recall.ranking == VALENCE_VERSION:
        weights = history.weight
    else:
        at_once = history.weight_at_once() * np.abs(history.at_once_share)
        weights = (1 - confidence) * at_once + confidence * history.kernels()[SIMILAR]
    repeat, similarity = history.queries.repeat[history.query], history.queries.broad[history.query]
    bearing = np.flatnonzero((weights > _NEGLIGIBLE) | (repeat & (history.named * history.weight > 0)))
    return [  # the history begins with a blank entry
        (at - 1, bool(history.named[at]), round(float(similarity[at].clip(0, 1)), 3))
        for at in sorted(bearing.tolist(), key=lambda at: (-weights[at], -at))
    ]
