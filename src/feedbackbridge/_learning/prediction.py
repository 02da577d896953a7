"""What the model expects of a pool, and the trace that a recall keeps of it.

The model says that one candidate, or none, is the one that helps, with odds of exp(features @ weights). But
for a learned share of queries all that is beside the point, as when the right answer has changed. Those fall
back on the vendor's order.
"""

import math
import struct
import zlib
from typing import NamedTuple

import numpy as np

from .._model.records import Placement, Reason, RecallRecord, Where
from . import released
from .features import COLUMN, FEATURES
from .meaning import Array
from .model import FALLBACK, FLIPPED, NOTHING, ORIGINS, SIZE, TAGS, matched, weights_by_name
from .reader import Habits
from .state import joined, split
from .switches import OFF, Mechanism
from .windows import HEADER

_NEVER = 1e-300  # odds; above 0, for a pool in which nothing is eligible
# Of 30 candidates, the vendor's first gets about 0.7 of the fallback's chance, unless it has failed before.
_IN_FALLBACK = {"vendor position": 2.0, "similar failures": -1.0}
_FALLBACK_WEIGHTS = np.array([_IN_FALLBACK.get(each.name, 0) for each in FEATURES])
# Non-uses count here only beyond what an ordinary text can collect. Otherwise nothing could take a very
# long first result off the page, though no answer uses it.
_ORDINARY_NON_USES, _IN_VAIN = 1.85, 2
_NON_USES = COLUMN["all non-uses"]


class Prediction:
    """The chances of one pool's candidates, and how they would change with the weights."""

    def __init__(self, weights: Array, features: Array, eligible: Array) -> None:
        self.weights, self._features = weights, features
        self._share = share = 1e-12 if Mechanism.FALLBACK in OFF else _logistic(weights[FALLBACK])
        self._learned = _shared_out(
            1 - share, features.dot(weights[:NOTHING]), eligible, math.exp(weights[NOTHING])
        )
        ordinary = math.inf if Mechanism.IN_VAIN in OFF else _ORDINARY_NON_USES
        self._in_vain = np.maximum(features[:, _NON_USES] - ordinary, 0.0)
        logits = features.dot(_FALLBACK_WEIGHTS) + self._in_vain * (_IN_VAIN * weights[_NON_USES])
        self._fallback = _shared_out(share, logits, eligible, _NEVER)
        self.chances: Array = self._learned + self._fallback + 1e-12
        """The probability that each candidate is the one that helps. The rest is that none does."""

    def fallback_gain(self) -> Array:
        """Gives what the fallback adds to the logarithm of each candidate's chance."""
        return np.log1p(self._fallback / (self._learned + 1e-30))

    def gradients(self, group: list[int]) -> Array:
        """Gives, for each candidate of the group, the gradient of its chance by the weights."""
        rest, learned = 1 - self._share, self._learned[group]
        gradients = np.zeros((len(group), SIZE))
        gradients[:, :NOTHING] = self._features[group] - self._learned @ self._features / rest
        gradients[:, NOTHING] = self._learned.sum() / rest - 1
        gradients *= learned[:, None]
        non_uses = _IN_VAIN * self._in_vain
        gradients[:, _NON_USES] += self._fallback[group] * (
            non_uses[group] - self._fallback @ non_uses / self._share
        )
        gradients[:, FALLBACK] = rest * self._fallback[group] - self._share * learned
        return gradients


def chances(weights: Array, features: Array, eligible: Array) -> Array:
    """Gives the probability that each candidate is the one that helps."""
    return Prediction(weights, features, eligible).chances


def _shared_out(share: float, logits: Array, eligible: Array, odds_of_none: float) -> Array:
    """A softmax. Features and weights are bounded, so the odds cannot overflow."""
    odds: Array = np.exp(logits) * eligible
    return odds * (share / (sum(odds.tolist()) + odds_of_none))


def _logistic(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def flip_rate(weights: Array) -> float:
    """Gives the share of votes that say the opposite of the truth."""
    return 0.5 * _logistic(weights[FLIPPED])


# The trace: enough to explain a ranking, and to learn from a late outcome

BLEND_VERSION = "blend/1"
VALENCE_VERSION = "one-valence/1"
# The terms that need no learned weight, under each policy, and the origin of each.
_PLAIN = {"named outcomes": "outcomes", "whole-recall outcomes": "outcomes", "popularity": "popularity"}
_PLAIN_TERMS = {
    BLEND_VERSION: {"vendor order": "vendor", **_PLAIN},
    VALENCE_VERSION: {"vendor score": "vendor", **_PLAIN},
}
PLAIN_COLUMNS = len(_PLAIN_TERMS[BLEND_VERSION])
_STEPS = 20  # a stored feature is one byte, in steps of 1/20
_HEAD = struct.Struct("<4f")  # the confidence and the reader's habits; the weights follow
_LARGEST_HALF = 6e4
_NO_FALLBACK = -50.0  # log odds


MOVES: dict[Reason, Where] = {
    "lifted": "higher",
    "lowered": "lower",
    "invalidated": "lower",
    "suspected": "last",
    "kept": "on",
}
"""What can move a candidate from where its score put it. A trace stores each by its place here, from 1."""


class Trace(NamedTuple):
    confidence: float
    weights: Array
    habits: Habits
    features: Array
    plain: Array
    """These two have a row for each candidate."""
    moves: dict[int, Reason]

    def placements(self) -> list[Placement]:
        return [Placement(index, MOVES[reason], reason) for index, reason in self.moves.items()]

    def told(self, recall: RecallRecord) -> tuple[dict[str, str], list[dict[str, float]]]:
        """Gives the origin of each term, and each candidate's terms by name."""
        origins, terms = dict(_PLAIN_TERMS[recall.ranking]), self.plain
        if self.confidence:
            invalidated = [index for index, member in enumerate(recall.pool) if member.invalidated]
            origins |= {each.name: each.origin for each in FEATURES}
            terms = np.hstack([terms, self.learned_terms(invalidated)])
        return origins, [dict(zip(origins, row, strict=True)) for row in (terms.round(4) + 0.0).tolist()]

    def learned_terms(self, invalidated: list[int]) -> Array:
        terms: Array = self.features * (self.confidence * self.weights[: len(FEATURES)])
        if invalidated:
            terms[invalidated] = terms[invalidated].clip(
                max=np.where(ORIGINS[: len(FEATURES)] == "vendor", np.inf, 0)
            )
        return terms


def storable(features: Array) -> Array:
    """Rounds features to what a trace keeps of them, so that an explanation adds up to the order."""
    rounded: Array = np.rint(features * _STEPS).clip(-127, 127) / _STEPS
    return rounded


def write_trace(trace: Trace) -> bytes:
    """Stores a column at a time, since whole columns are often zero and then take almost no room."""
    head = _HEAD.pack(trace.confidence, *trace.habits) + trace.weights.astype("<f2").tobytes()
    features = np.rint(trace.features.T * _STEPS).astype("i1")
    rest = np.zeros((PLAIN_COLUMNS + 1, len(trace.plain)), "<f2")
    rest[:-1] = trace.plain.T.clip(-_LARGEST_HALF, _LARGEST_HALF)
    for index, reason in trace.moves.items():
        rest[-1, index] = [*MOVES].index(reason) + 1
    tags = b"" if TAGS == released.SECOND_TAGS else TAGS
    body = joined(tags, head, features.tobytes(), rest.tobytes())[len(HEADER) :]
    # Small tables, since setting up the usual ones takes longer than the work.
    packer = zlib.compressobj(wbits=9, memLevel=3, strategy=zlib.Z_RLE)
    return HEADER + packer.compress(body) + packer.flush()


def read_trace(stored: bytes) -> Trace:
    if stored.startswith(HEADER):
        try:
            tags, head, steps, terms = split(HEADER + zlib.decompress(stored[len(HEADER) :]), 4)
        except zlib.error as error:
            raise ValueError(f"the trace cannot be read: {error}") from None
        confidence, *rates = np.frombuffer(head, "<f4", _HEAD.size // 4).tolist()
        tags, habits = tags or released.SECOND_TAGS, Habits(*rates)
        stored_weights = np.frombuffer(head, "<f2", offset=_HEAD.size)
        rest = np.frombuffer(terms, "<f2").reshape(PLAIN_COLUMNS + 1, -1).T
        table = np.frombuffer(steps, "i1").reshape(-1 if len(rest) else len(tags), len(rest)).T / _STEPS
    else:
        tags, habits = released.FIRST_TAGS, Habits()
        confidence, stored_weights, table, rest = released.first_trace(stored)
    weights, (ours, theirs) = weights_by_name(tags, stored_weights), matched(tags)
    if FALLBACK not in ours:
        weights[FALLBACK] = _NO_FALLBACK  # it was ranked without one
    features, has_column = np.zeros((len(rest), len(FEATURES))), ours < len(FEATURES)
    features[:, ours[has_column]] = table[:, theirs[has_column]]
    moves = {index: [*MOVES][int(move) - 1] for index, move in enumerate(rest[:, -1].tolist()) if move}
    return Trace(confidence, weights, habits, features, rest[:, :-1].astype(float), moves)


def eligible(recall: RecallRecord) -> Array:
    """Says which candidates were in the running, which a withheld one never was."""
    mask = np.ones(len(recall.pool), bool)
    mask[list(recall.withheld)] = False
    mask[list(recall.shown)] = True
    return mask
