"""Scores a pool and puts it in order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._model.records import Member, RecallRecord, Snapshot
from . import codec, placement
from .features import ordered_scores, places_by, pool_features, reranker_features
from .focus import focus
from .history import read_past
from .meaning import Array
from .model import ANCHOR, FEATURES, FROM_SIGNALS
from .policies import OneValence, Policy
from .trace import BLEND_VERSION, VALENCE_VERSION, Move, Reading, Trace, reading_of

_NAMES = {feature.name: column for column, feature in enumerate(FEATURES)}
_NEGLIGIBLE = 0.01  # evidence that counts for less is left out of an explanation
_SCORE_STEP = 0.1  # how much a stand-in score falls with each position


class Ranked(NamedTuple):
    order: list[int]
    """Indices into the pool, best first, without the withheld."""
    version: str
    trace: bytes


def rank(
    policy: Policy,
    query: str,
    fingerprint: bytes,
    pool: Sequence[Member],
    texts: Sequence[str],
    snapshot: Snapshot,
    *,
    reranked: Sequence[float] | None = None,
) -> Ranked:
    """Orders a pool by what the snapshot holds. `reranked` has a reranker's score for each candidate."""
    summary, size, asked = codec.read_summary(snapshot.model), len(pool), focus(query, texts)
    history, signals = read_past(
        fingerprint, pool, snapshot.evidence, snapshot.signals, summary.beliefs, asked, texts
    )
    plain_valence = isinstance(policy, OneValence)
    trace = Trace.blank(0.0 if plain_valence else summary.confidence, summary.weights, summary.habits, size)
    # Kept under every policy, so that the model goes on learning while another is in use.
    if pool:
        found = pool_features(asked, pool, texts) | (reranker_features(reranked) if reranked else {})
        if history:
            found |= history.features(dict(zip(_NAMES, summary.weights.tolist(), strict=False)))
        if signals:
            found |= signals.features()
        for name, values in found.items():
            trace.features[:, _NAMES[name]] = values
        if history and signals:
            _yield_to_outcomes(trace, history.ruling)
        trace.features[:] = codec.storable(trace.features)

    baseline, named, whole, popularity = trace.plain.T
    if isinstance(policy, OneValence):
        baseline[:] = _positive_scores(pool) if not reranked else 1 / (1 + _SCORE_STEP * places_by(reranked))
        if history:
            named[:], whole[:] = policy.alpha * baseline * history.valence(policy.step)
    elif baseline_share := 1 - trace.confidence:
        places = places_by(reranked) if reranked else np.arange(size)
        if policy.text_features:
            places = places_by((trace.features @ ANCHOR[: len(FEATURES)]).tolist())
        baseline[:] = np.log1p(places) * -baseline_share
        if history:
            named[:], whole[:] = history.at_once() * baseline_share
            whole *= summary.thumb_weight
    if policy.popularity:
        popularity[:] = policy.popularity * np.log1p(snapshot.times_shown)
    if invalidated := [index for index, member in enumerate(pool) if member.invalidated]:
        trace.plain[invalidated, 1:] = trace.plain[invalidated, 1:].clip(max=0)

    totals = trace.plain.sum(axis=1)
    if trace.confidence:
        totals += trace.learned_terms(invalidated).sum(axis=1)
    order = [index for index in range(size) if index not in snapshot.withheld]
    order.sort(key=totals.tolist().__getitem__, reverse=True)  # stable, so ties keep the vendor's order
    for index, move in placement.place(order, pool, placement.bounds(history) if history else ()).items():
        trace.moves[index] = move
    if suspected := [index for index in order if index in snapshot.suspected]:
        order = [index for index in order if index not in snapshot.suspected] + suspected
        trace.moves[suspected] = Move.SUSPECTED
    return Ranked(order, VALENCE_VERSION if plain_valence else BLEND_VERSION, codec.write_trace(trace))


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
    history, _ = read_past(recall.fingerprint, [member], [window], (), {})
    if history is None:
        return []
    confidence = codec.read_trace(recall.trace).confidence
    if recall.ranking == VALENCE_VERSION:
        weights = history.weight
    else:
        at_once = history.weight_at_once() * np.abs(history.entries["at_once"])
        weights = (1 - confidence) * at_once + confidence * history.weight_in_model()
    bearing = np.flatnonzero(
        (weights > _NEGLIGIBLE) | (history.queries.repeat & (history.named * history.weight > 0))
    )
    return [
        (at, bool(history.named[at]), round(float(history.queries.broad[at].clip(0, 1)), 3))
        for at in sorted(bearing.tolist(), key=lambda at: (-weights[at], -at))
    ]


def _positive_scores(pool: Sequence[Member]) -> Array:
    """A multiplier needs scores above zero that fall down the list. Position stands in for any others."""
    scores = ordered_scores(pool)
    if scores is not None and (pool[-1].score or 0) > 0 and scores[-1] > 0:
        return np.minimum.accumulate(scores)
    return 1 / (1 + _SCORE_STEP * np.arange(len(pool)))
