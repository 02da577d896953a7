"""A query's embedding as 256 sign bits, tagged with the model that made it."""

import hashlib
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

BITS = 256
_TAG_BITS = 32
# Hosted models are not quite deterministic, so a few bits of a tag may flip.
_TAG_TOLERANCE = 3
_CROWDED, _CONSTANT = 0.4, 0.99  # mean cosines of the probes: a narrow cone, and one vector for every text

PROBES = (
    "The train leaves at noon.",
    "Add two eggs and stir well.",
    "Why was the invoice rejected?",
    "Volcanoes form where plates meet.",
    "She won the second set easily.",
    "How do I restart the server?",
)


class Meaning(NamedTuple):
    space: int
    bits: bytes


class Space:
    """One embedding model, known by what it makes of the probes, so that it needs no name."""

    def __init__(self, probes: Array) -> None:
        dimensions = probes.shape[1]
        # From a hash and not a random generator, whose stream may change between NumPy releases.
        stream = hashlib.shake_128(str(dimensions).encode()).digest(dimensions * BITS // 8)
        signs = np.unpackbits(np.frombuffer(stream, np.uint8)).reshape(BITS, dimensions)
        self._planes = signs.astype(np.float32) * 2 - 1
        mean = _unit(probes).mean(axis=0)
        self._tag = int.from_bytes(np.packbits(self._planes[:_TAG_BITS] @ mean > 0).tobytes()) | 1
        # Some models put all texts in one narrow cone. Unrelated probes show its axis, which is removed.
        crowded = _CROWDED < mean @ mean < _CONSTANT
        self._centre = mean if crowded else np.zeros_like(mean)

    def centred(self, vector: Array) -> Array:
        """Gives a vector's direction, seen from the axis that all texts share."""
        return _unit(_unit(vector) - self._centre)

    def meaning(self, vector: Array) -> Meaning | None:
        if not vector.any():
            return None
        return Meaning(self._tag, np.packbits(self._planes @ self.centred(vector) > 0).tobytes())


def same_space(ours: int, theirs: Array) -> Array:
    same: Array = (theirs != 0) & (np.bitwise_count(theirs ^ ours) <= _TAG_TOLERANCE)
    return same


def cosine(differing_bits: Array) -> Array:
    result: Array = np.cos(differing_bits * (np.pi / BITS))
    return result


def _unit(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return result
