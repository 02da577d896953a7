"""A query as a fixed number of hashed bytes, from which its likeness to another can be told."""

import struct
from collections.abc import Sequence
from functools import cached_property
from zlib import crc32

import numpy as np

from .._model.records import Member
from . import text
from .meaning import BITS, Array, Meaning, cosine, same_space

_BUCKETS = 512
_LEADERS = 8
_HASHES = 4096

FINGERPRINT = np.dtype(
    [
        ("scores", "<u2"),  # a hash of the vendor's first scores, or 0
        ("key", "<u4"),  # equal for repeats of one query
        ("space", "<u4"),  # the embedding model, or 0
        ("leaders", "<u2", _LEADERS),  # the vendor's first results; 0 pads
        # Character runs hashed to +1 or -1 in a bucket. Unlike a bitmap, long queries do not fill it up.
        ("filled", "<u8", _BUCKETS // 64),
        ("signs", "<u8", _BUCKETS // 64),
        ("meaning", "<u8", BITS // 64),
    ]
)
_PACKING = struct.Struct(f"<HII{_LEADERS}H{_BUCKETS // 8}s{_BUCKETS // 8}s{BITS // 8}s")

ALIKE = 0.36
"""The likeness from which two queries count as the same question in other words."""

_SUM = np.add.reduce


class _Weighting:
    def __init__(self, power: float) -> None:
        # The last is for a result that the other query lacks.
        self.weights = np.array([rank**-power for rank in range(1, _LEADERS + 1)] + [0], np.float32)
        self.lengths = np.sqrt(np.roll(self.weights**2, 1).cumsum().clip(min=1))
        """Of that vector, by the number of results."""


_BROAD, _NARROW = _Weighting(0.5), _Weighting(1)


def fingerprint_of(query: str, pool: Sequence[Member], meaning: Meaning | None) -> bytes:
    words = text.content_words(text.plain(query).split())
    runs = {*text.runs(words, 3), *text.runs(words, 4)}
    sums: dict[int, int] = {}
    for run in runs:
        # CRC is linear, so like runs would get like buckets without the multiplication.
        mixed = (crc32(run.encode("utf-8", "surrogatepass")) * 0x9E3779B1 & 0xFFFFFFFF) >> 22
        sums[mixed >> 1] = sums.get(mixed >> 1, 0) + (1 if mixed & 1 else -1)
    filled = sum([1 << bucket for bucket, total in sums.items() if total])
    signs = sum([1 << bucket for bucket, total in sums.items() if total > 0])
    leaders = [_short_hash(member.id) for member in pool[:_LEADERS]]
    key = _crc(" ".join(query.casefold().split()).rstrip("?!.。？！ "))
    space, bits = meaning or (0, bytes(BITS // 8))
    scores = [f"{member.score:.4g}" for member in pool[:3] if member.score is not None]
    return _PACKING.pack(
        _short_hash(" ".join(scores)) if scores else 0,
        key,
        space,
        *leaders + [0] * (_LEADERS - len(leaders)),
        filled.to_bytes(_BUCKETS // 8, "little"),
        signs.to_bytes(_BUCKETS // 8, "little"),
        bits,
    )


class Resemblance:
    """How one query compares with many past ones."""

    def __init__(self, fingerprint: bytes, past: Array) -> None:
        self._scores, key, space, *leaders, filled, signs, bits = _PACKING.unpack(fingerprint)
        self._past = past
        self.repeat: Array = past["key"] == key

        theirs = _columns(past["filled"])
        both = theirs & _column(filled)
        differing = both & (_columns(past["signs"]) ^ _column(signs))
        size = max(1, int.from_bytes(filled).bit_count())
        self._words = (_ones(both) - 2 * _ones(differing)) / np.sqrt(np.maximum(_ones(theirs), 1) * size)

        # Like results stand in for the vendor's embedding, which we cannot see.
        place_of, self._count = bytearray([_LEADERS]) * _HASHES, _LEADERS - leaders.count(0)
        for place in range(self._count):
            place_of[leaders[place]] = place
        their_leaders = _columns(past["leaders"])
        self._places = np.frombuffer(place_of, np.uint8).take(their_leaders)
        self._counts = _SUM(their_leaders != 0, dtype=np.uint8)

        self.similarity: Array = 0.75 * self._words + 0.25 * self._shared_leaders(_BROAD)
        """Broad, for the learned blend, which can tell how much it is worth."""
        if space and (comparable := same_space(space, past["space"])).any():
            meaning = cosine(_ones(_columns(past["meaning"]) ^ _column(bits)))
            mixed = 0.4 * self.similarity + 0.6 * (meaning - 0.2) / 0.8
            self.similarity = np.where(comparable, mixed, self.similarity)
            self._words = np.where(comparable, np.maximum(self._words, (meaning - 0.4) / 0.6), self._words)
        self.similarity[self.repeat] = 1

    @cached_property
    def strict_similarity(self) -> Array:
        """Cautious, for acting at once: both the words and the vendor's results must agree."""
        narrow, scores = self._shared_leaders(_NARROW), self._past["scores"]
        strict_similarity: Array = np.maximum(self._words * (0.25 + 0.75 * narrow * narrow), 0)
        if self._scores:
            # Nearly the same first results reveal a paraphrase that shares only a word. Not so if the
            # scores are the same too: that retriever does not look at the query.
            telling = (scores != self._scores) & (scores != 0) & (self._words > 0.15)
            strict_similarity = np.maximum(strict_similarity, telling * (narrow - 0.5))
        strict_similarity[self.repeat] = 1
        return strict_similarity

    def _shared_leaders(self, by_place: _Weighting) -> Array:
        shared = _SUM(by_place.weights.take(self._places) * by_place.weights[:_LEADERS, None])
        cosines: Array = shared / (by_place.lengths.take(self._counts) * by_place.lengths[self._count])
        return cosines


def strict_similarity(fingerprint: bytes, others: Sequence[bytes]) -> Array:
    return Resemblance(fingerprint, np.frombuffer(b"".join(others), FINGERPRINT)).strict_similarity


def _column(bits: bytes) -> Array:
    return np.frombuffer(bits, "<u8")[:, None]


def _columns(rows: Array) -> Array:
    # NumPy is several times faster along one long axis than along many short ones.
    return rows.T.copy()


def _ones(words: Array) -> Array:
    counts: Array = _SUM(np.bitwise_count(words), dtype=np.int16).astype(np.float32)
    return counts


def _short_hash(value: str) -> int:
    return _crc(value) % (_HASHES - 1) + 1


def _crc(value: str) -> int:
    return crc32(value.encode(errors="surrogatepass"))
