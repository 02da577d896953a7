"""Scores a pool and puts it in order."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from .._model.records import Member, RecallRecord, Snapshot
from . import codec, placement, voices
from .features import COLUMN, Pool, ordered_scores, places_by, values_of
from .focus import focus
from .history import History, Remarks
from .meaning import Array
from .model import ANCHOR, FEATURES, FROM_SIGNALS, ORIGINS
from .policies import OneValence, Policy
from .prediction import Prediction, chances
from .trace import BLEND_VERSION, VALENCE_VERSION, Move, Reading, Trace, reading_of

_ANYONE = voices.Listener()
_OF_OUTCOMES = ORIGINS[: len(FEATURES)] == "outcomes"
_NEGLIGIBLE = 0.01  # evidence that counts for less is left out of an explanation
_SCORE_STEP = 0.1  # how much a stand-in score falls with each position


class Outlook(NamedTuple):
    """What is expected of a pool, for deciding how much of it to show."""

    chances: Array
    by_match: Array
    """The chances by the vendor and the texts alone."""
    remarks: Remarks | None
    chooses: bool
    """Answers have shown that their writer picks what it needs."""
    tally: bytes


class Ranked(NamedTuple):
    order: list[int]
    """Indices into the pool, best first, without the withheld."""
    version: str
    trace: Callable[[], bytes]
    """Does the work that only the record needs."""
    history: History | None
    moves: Array
    outlooks: Callable[[], list[Outlook]]
    """Gives the outlook and, where other people are heard, also that without the loudest of them."""

    @property
    def has_judged(self) -> bool:
        return self.history is not None and self.history.has_judged

    def remarks(self) -> Remarks | None:
        return self.history.remarks() if self.history else None

    def promised(self) -> list[int]:
        """Gives the candidates whose place a vote has forced, or that were kept from one person's reach."""
        return [index for index, move in enumerate(self.moves.tolist()) if move in (Move.LIFTED, Move.KEPT)]


def rank(
    policy: Policy,
    query: str,
    fingerprint: bytes,
    pool: Sequence[Member],
    texts: Sequence[str],
    snapshot: Snapshot,
    *,
    reranked: Sequence[float] | None = None,
    listener: voices.Listener = _ANYONE,
) -> Ranked:
    """Orders a pool by what the snapshot holds. `reranked` has a reranker's score for each candidate."""
    for_listener = partial(_rank, policy, query, fingerprint, pool, texts, snapshot, reranked)
    ranked = for_listener(listener)

    @cache
    def without_loudest() -> Ranked | None:
        loudest = ranked.history and ranked.history.loudest()
        return for_listener(listener._replace(ignoring=loudest)) if loudest else None

    def outlooks() -> list[Outlook]:
        return [each for one in (ranked, without_loudest()) if one for each in one.outlooks()]

    size = listener.size
    if size and ranked.history and voices.has_lost_much(ranked.order, size) and (other := without_loudest()):
        ranked.moves[voices.kept_on_page(ranked.order, other.order, size)] = Move.KEPT
    return ranked._replace(outlooks=outlooks)


def _rank(
    policy: Policy,
    query: str,
    fingerprint: bytes,
    pool: Sequence[Member],
    texts: Sequence[str],
    snapshot: Snapshot,
    reranked: Sequence[float] | None,
    listener: voices.Listener,
) -> Ranked:
    scopes = {member.scope for member in pool}
    people = [listener.user or "", *(scopes.difference(listener.no_users) if len(scopes) == 1 else ())]
    size, asked = len(pool), focus(query, texts)
    summary = codec.read_summary_for(snapshot.model, people, uncut=(listener.size or size) >= size)
    plain_valence = isinstance(policy, OneValence)
    confidence = 0.0 if plain_valence else summary.confidence
    trace = Trace.blank(confidence, codec.storable_weights(summary.weights), summary.habits, size)
    history = None
    if any(snapshot.evidence) or any(snapshot.signals):
        history = History(
            fingerprint, pool, snapshot.evidence, snapshot.signals, summary.beliefs, asked, texts, listener
        )
    rated = history if history and history.has_outcomes else None

    # Features are kept under every policy, so that the model goes on learning while another is in use.
    unfinished = [partial(_add_features, trace, asked, pool, texts, history, reranked)] if pool else []

    def finish() -> None:
        for job in unfinished:
            job()
        unfinished.clear()  # a record that has to wait must not hold on to the history

    def packed() -> bytes:
        finish()
        return codec.write_trace(trace)

    baseline, named, whole, popularity = trace.plain.T
    if isinstance(policy, OneValence):
        baseline[:] = _positive_scores(pool) if not reranked else 1 / (1 + _SCORE_STEP * places_by(reranked))
        if rated:
            named[:], whole[:] = policy.alpha * baseline * rated.valence(policy.step)
    elif baseline_share := 1 - trace.confidence:
        places = places_by(reranked) if reranked else np.arange(size)
        if policy.text_features:
            finish()
            places = places_by((trace.features @ ANCHOR[: len(FEATURES)]).tolist())
        baseline[:] = np.log1p(places) * -baseline_share
        if rated:
            named[:], whole[:] = rated.at_once() * baseline_share
            whole *= summary.thumb_weight
    if policy.popularity:
        popularity[:] = policy.popularity * np.log1p(snapshot.times_shown)
    if invalidated := [index for index, member in enumerate(pool) if member.invalidated]:
        trace.plain[invalidated, 1:] = trace.plain[invalidated, 1:].clip(max=0)

    if trace.confidence:
        finish()
        in_running = np.array([index not in snapshot.withheld for index in range(size)], bool)
        baseline += trace.confidence * Prediction(trace.weights, trace.features, in_running).fallback_gain()
    totals = trace.plain.sum(axis=1)
    if trace.confidence:
        totals += trace.learned_terms(invalidated).sum(axis=1)
    order = [index for index in range(size) if index not in snapshot.withheld]
    order.sort(key=totals.tolist().__getitem__, reverse=True)  # stable, so ties keep the vendor's order
    for index, move in placement.place(order, pool, placement.bounds(rated) if rated else ()).items():
        trace.moves[index] = move

    def outlooks() -> list[Outlook]:
        finish()
        eligible = np.array([index not in snapshot.withheld for index in range(size)], bool)
        learned, by_match = (chances(each, trace.features, eligible) for each in (trace.weights, ANCHOR))
        chooses = bool(trace.weights[FROM_SIGNALS].any())  # these are 0 until the answers' guard opens
        return [Outlook(learned, by_match, history.remarks() if history else None, chooses, summary.tally)]

    version = VALENCE_VERSION if plain_valence else BLEND_VERSION
    return Ranked(order, version, packed, history, trace.moves, outlooks)


def _add_features(
    trace: Trace,
    query: str,
    pool: Sequence[Member],
    texts: Sequence[str],
    history: History | None,
    reranked: Sequence[float] | None,
) -> None:
    inputs = Pool(query, pool, texts, reranked)
    if history:
        inputs.outcomes, inputs.signals = history.sums(
            dict(zip(COLUMN, trace.weights.tolist(), strict=False))
        )
        inputs.found_for_others = history.found_for_unlike_queries()
    trace.features[:] = values_of(inputs)
    if history and history.has_outcomes and history.has_signals and (ruling := history.ruling()).any():
        _yield_to_outcomes(trace, ruling)
    trace.features[:] = codec.storable(trace.features)


def _yield_to_outcomes(trace: Trace, ruling: Array) -> None:
    """Gives a candidate the pool's middling signals, where its own go against the outcomes on it."""
    columns = FROM_SIGNALS[: len(FEATURES)]
    signals = trace.features[:, columns]
    terms = signals @ trace.weights[FROM_SIGNALS]
    middling = terms.argsort()[(len(terms) - 1) // 2]
    trace.features[np.ix_((terms - terms[middling]) * ruling < 0, columns)] = signals[middling]


def read_trace(recall: RecallRecord) -> Reading:
    return reading_of(recall, codec.read_trace(recall.trace))


def influences(recall: RecallRecord, member: Member, window: bytes) -> list[tuple[int, bool, float]]:
    """Lists the evidence behind a candidate, weightiest first: place in the window, named, similarity."""
    history = History(recall.fingerprint, [member], [window], (), {})
    trace, index = codec.read_trace(recall.trace), recall.pool.index(member)
    # What too few other people said was not heard, and then left no trace.
    if not (trace.plain[index, 1:3].any() or trace.moves[index] or trace.features[index, _OF_OUTCOMES].any()):
        return []
    confidence = trace.confidence
    if recall.ranking == VALENCE_VERSION:
        weights = history.weight
    else:
        at_once = history.weight_at_once() * np.abs(history.at_once_share)
        weights = (1 - confidence) * at_once + confidence * history.weight_in_model()
    bearing = np.flatnonzero(
        (weights > _NEGLIGIBLE) | (history.repeat & (history.named * history.weight > 0))
    )
    return [  # the history begins with a blank entry
        (at - 1, bool(history.named[at]), round(float(history.similarity[at].clip(0, 1)), 3))
        for at in sorted(bearing.tolist(), key=lambda at: (-weights[at], -at))
    ]


def _positive_scores(pool: Sequence[Member]) -> Array:
    """A multiplier needs scores above zero that fall down the list. Position stands in for any others."""
    scores = ordered_scores(pool)
    if scores is not None and (pool[-1].score or 0) > 0 and scores[-1] > 0:
        return np.minimum.accumulate(scores)
    return 1 / (1 + _SCORE_STEP * np.arange(len(pool)))
