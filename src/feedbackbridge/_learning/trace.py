"""What a recall keeps of its ranking: enough to explain it, and to learn from a late outcome."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from .._model.records import RecallRecord
from .features import FEATURES
from .meaning import Array
from .model import ORIGINS
from .reader import Habits

BLEND_VERSION = "blend/1"
VALENCE_VERSION = "one-valence/1"
# The terms that need no learned weight, under each policy, and the origin of each.
_PLAIN = {"named outcomes": "outcomes", "whole-recall outcomes": "outcomes", "popularity": "popularity"}
_PLAIN_TERMS = {
    BLEND_VERSION: {"vendor order": "vendor", **_PLAIN},
    VALENCE_VERSION: {"vendor score": "vendor", **_PLAIN},
}
PLAIN_COLUMNS = len(_PLAIN_TERMS[BLEND_VERSION])
STEPS = 20  # a stored feature is one byte, in steps of 1/20


class Move(IntEnum):
    """What moved a candidate from where its score put it."""

    LIFTED = 1
    LOWERED = 2
    INVALIDATED = 3
    SUSPECTED = 4
    KEPT = 5


class Trace(NamedTuple):
    confidence: float
    weights: Array
    habits: Habits
    features: Array
    plain: Array
    """These two have a row for each candidate."""
    moves: dict[int, Move]

    def learned_terms(self, invalidated: list[int]) -> Array:
        terms: Array = self.features * (self.confidence * self.weights[: len(FEATURES)])
        if invalidated:
            terms[invalidated] = terms[invalidated].clip(
                max=np.where(ORIGINS[: len(FEATURES)] == "vendor", np.inf, 0)
            )
        return terms


def storable(features: Array) -> Array:
    """Rounds features to what a trace keeps of them, so that an explanation adds up to the order."""
    rounded: Array = np.maximum(np.minimum(np.rint(features * STEPS), 127.0), -127.0) / STEPS
    return rounded


class Reading(NamedTuple):
    terms: list[dict[str, float]]
    origins: dict[str, str]
    moves: dict[int, Move]
    confidence: float


def reading_of(recall: RecallRecord, trace: Trace) -> Reading:
    origins, terms = dict(_PLAIN_TERMS[recall.ranking]), trace.plain
    if trace.confidence:
        learned = trace.learned_terms(
            [index for index, member in enumerate(recall.pool) if member.invalidated]
        )
        origins, terms = origins | {each.name: each.origin for each in FEATURES}, np.hstack([terms, learned])
    return Reading(
        terms=[dict(zip(origins, row, strict=True)) for row in (terms.round(4) + 0.0).tolist()],
        origins=origins,
        moves=trace.moves,
        confidence=trace.confidence,
    )


def eligible(recall: RecallRecord) -> Array:
    """Says which candidates were in the running, which a withheld one never was."""
    mask = np.ones(len(recall.pool), bool)
    mask[list(recall.withheld)] = False
    mask[list(recall.shown)] = True
    return mask
