"""What a recall keeps of its ranking: enough to explain it, and to learn from a late outcome."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from .._model.records import RecallRecord
from .meaning import Array
from .model import FEATURES, SIZE, VENDOR_FEATURES

BLEND_VERSION = "blend/1"
VALENCE_VERSION = "one-valence/1"
# The terms that need no learned weight, under each policy.
PLAIN_TERMS: dict[str, tuple[str, ...]] = {
    BLEND_VERSION: ("vendor order", "named outcomes", "whole-recall outcomes", "popularity"),
    VALENCE_VERSION: ("vendor score", "named outcomes", "whole-recall outcomes", "popularity"),
}
_WIDTH = len(FEATURES) + len(PLAIN_TERMS[BLEND_VERSION]) + 1
_HEAD = struct.Struct(f"<{SIZE + 1}f")
_LARGEST = 6e4  # that 16 bits hold


class Move(IntEnum):
    """What moved a candidate from where its score put it."""

    NONE = 0
    LIFTED = 1
    LOWERED = 2
    INVALIDATED = 3


_NOTES = {
    Move.LIFTED: "lifted above where it stood when it was last reported helpful for this query",
    Move.LOWERED: "lowered below where it stood when it was last reported unhelpful for this query",
    Move.INVALIDATED: "invalidated by the vendor, so kept no higher than the vendor put it",
}


@dataclass(frozen=True)
class Trace:
    confidence: float
    weights: Array
    table: Array
    """A row for each candidate: its features, its plain terms, and its Move."""

    @classmethod
    def blank(cls, confidence: float, weights: Array, size: int) -> Self:
        return cls(confidence, weights, np.zeros((size, _WIDTH)))

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        *weights, confidence = _HEAD.unpack_from(stored)
        table = np.frombuffer(stored[_HEAD.size :], "<f2").astype(float).reshape(-1, _WIDTH)
        return cls(confidence, np.array(weights), table)

    def to_bytes(self) -> bytes:
        table = np.maximum(np.minimum(self.table, _LARGEST), -_LARGEST).astype("<f2")
        return _HEAD.pack(*self.weights.tolist(), self.confidence) + table.tobytes()

    @property
    def features(self) -> Array:
        return self.table[:, : len(FEATURES)]

    @property
    def plain(self) -> Array:
        return self.table[:, len(FEATURES) : -1]

    @property
    def moves(self) -> Array:
        return self.table[:, -1]

    def learned_terms(self, invalidated: list[int]) -> Array:
        terms: Array = self.features * (self.confidence * self.weights[: len(FEATURES)])
        if invalidated:
            terms[invalidated, VENDOR_FEATURES:] = terms[invalidated, VENDOR_FEATURES:].clip(max=0)
        return terms


class Reading(NamedTuple):
    terms: list[dict[str, float]]
    notes: dict[int, str]
    confidence: float


def read_trace(recall: RecallRecord) -> Reading:
    trace = Trace.from_bytes(recall.trace)
    names, terms = PLAIN_TERMS[recall.ranking], trace.plain
    if trace.confidence:
        learned = trace.learned_terms(
            [index for index, member in enumerate(recall.pool) if member.invalidated]
        )
        names, terms = (*names, *(each.name for each in FEATURES)), np.hstack([terms, learned])
    moves = enumerate(trace.moves.tolist()) if recall.arm == "ranked" else ()
    return Reading(
        terms=[dict(zip(names, row, strict=True)) for row in (terms.round(4) + 0.0).tolist()],
        notes={index: _NOTES[Move(int(move))] for index, move in moves if move},
        confidence=trace.confidence,
    )


def eligible(recall: RecallRecord) -> Array:
    """A withheld memory was never in the running."""
    mask = np.ones(len(recall.pool), bool)
    mask[list(recall.withheld)] = False
    mask[list(recall.shown)] = True
    return mask
