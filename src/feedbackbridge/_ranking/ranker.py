"""Scores a pool and puts it in order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._model.records import Member, RecallRecord, Snapshot
from . import placement
from .features import ordered_scores, pool_features
from .history import History
from .meaning import Array
from .model import FEATURES, Model
from .policies import OneValence, Policy
from .trace import BLEND_VERSION, VALENCE_VERSION, Trace

_NEGLIGIBLE = 0.01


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
) -> Ranked:
    model, size = Model.from_bytes(snapshot.model), len(pool)
    history = History(fingerprint, pool, snapshot.evidence) if any(snapshot.evidence) else None
    plain_valence = isinstance(policy, OneValence)
    trace = Trace.blank(0.0 if plain_valence else model.guard.confidence, model.weights, size)
    # Kept under every policy, so that the blend goes on learning while another is in use.
    if pool:
        unrated = pool_features(query, pool, texts)
        trace.features.T[: len(unrated)] = unrated
        if history:
            trace.features.T[len(unrated) :] = history.features(model.weights[: len(FEATURES)].tolist())

    baseline, named, whole, popularity = trace.plain.T
    if isinstance(policy, OneValence):
        baseline[:] = _positive_scores(pool)
        if history:
            named[:], whole[:] = policy.alpha * baseline * history.valence(policy.step)
    elif doubt := 1 - trace.confidence:
        baseline[:] = np.log1p(np.arange(size)) * -doubt
        if history:
            by_name, as_a_whole = history.at_once()
            named[:], whole[:] = by_name * doubt, as_a_whole * (doubt * model.guard.benefit_of_doubt)
    if policy.popularity:
        popularity[:] = policy.popularity * np.log1p(snapshot.times_shown)
    if invalidated := [index for index, member in enumerate(pool) if member.invalidated]:
        trace.plain[invalidated, 1:] = trace.plain[invalidated, 1:].clip(max=0)

    totals = np.add.reduce(trace.plain, axis=1)
    if trace.confidence:
        totals += np.add.reduce(trace.learned_terms(invalidated), axis=1)
    order = [index for index in range(size) if index not in snapshot.withheld]
    order.sort(key=totals.tolist().__getitem__, reverse=True)  # stable, so ties keep the vendor's order
    for index, move in placement.place(order, pool, placement.bounds(history) if history else ()).items():
        trace.moves[index] = move
    return Ranked(order, VALENCE_VERSION if plain_valence else BLEND_VERSION, trace.to_bytes())


def influences(recall: RecallRecord, member: Member, window: bytes) -> list[tuple[int, bool, float]]:
    """The marks that bore on a recall, weightiest first: position in the window, named or not, similarity."""
    if not window:
        return []
    history, confidence = (
        History(recall.fingerprint, [member], [window]),
        Trace.from_bytes(recall.trace).confidence,
    )
    if recall.ranking == VALENCE_VERSION:
        weights = history.weight
    else:
        at_once = history.closeness() * np.abs(history.entries["at_once"])
        weights = (1 - confidence) * at_once + confidence * history.relevance()
    bearing = np.flatnonzero(
        (weights > _NEGLIGIBLE) | (history.queries.repeat & (history.named * history.weight > 0))
    )
    return [
        (at, bool(history.named[at]), round(float(history.queries.similarity[at].clip(0, 1)), 3))
        for at in sorted(bearing.tolist(), key=lambda at: (-weights[at], -at))
    ]


def _positive_scores(pool: Sequence[Member]) -> Array:
    """A multiplier needs scores above zero that fall down the list. Position stands in for any others."""
    scores = ordered_scores(pool)
    if scores is not None and (pool[-1].score or 0) > 0 and scores[-1] > 0:
        return np.minimum.accumulate(scores)
    return 1 / (1 + 0.1 * np.arange(len(pool)))
