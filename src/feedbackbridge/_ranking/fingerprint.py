"""A query as a fixed number of hashed bytes, from which its similarity to another can be told."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .._model.records import Member
from . import text
from .codec import FINGERPRINT, FINGERPRINT_FIELDS, LEADERS, LETTER_SLOTS, letter_slot, stored_hash
from .focus import focus
from .frames import without_frames
from .meaning import BITS, Array, Meaning, cosine, same_space

_HASHES = 4096  # two short lists of results rarely collide, and a table of them is quick to fill
ALIKE = 0.36
"""The strict similarity from which two queries count as the same question in other words."""
_WORDS_SHARE, _MEANING_SHARE = 0.75, 0.6  # of the broad similarity; fitted to the benchmarks
_UNRELATED_MEANING, _RELATED_MEANING = 0.2, 0.4  # cosines that embedding models give by chance, and by topic
_WORDS_ALONE = 0.25  # what equal words count for in the strict similarity if the results all differ
_SAME_RESULTS = 0.999  # 1, but for rounding
_ONE_SHARED_WORD, _HALF_THE_RESULTS = 0.15, 0.5


class _Weighting:
    def __init__(self, power: float) -> None:
        # The last is for a result that the other query lacks.
        self.weights = np.array([rank**-power for rank in range(1, LEADERS + 1)] + [0], np.float32)
        self.lengths = np.sqrt(np.roll(self.weights**2, 1).cumsum().clip(min=1))
        """Of that vector, by the number of results."""


_BROAD, _NARROW = _Weighting(0.5), _Weighting(1)


def fingerprint_of(
    query: str, pool: Sequence[Member], meaning: Meaning | None, texts: Sequence[str] = ()
) -> bytes:
    words = text.content_words(text.plain(focus(query, texts)).split())
    runs = {*text.runs(words, 3), *text.runs(words, 4)}
    sums: dict[int, int] = {}
    for run in runs:
        mixed = letter_slot(run)
        sums[mixed >> 1] = sums.get(mixed >> 1, 0) + (1 if mixed & 1 else -1)
    filled = sum([1 << slot for slot, total in sums.items() if total])
    signs = sum([1 << slot for slot, total in sums.items() if total > 0])
    leaders = [_short_hash(member.id) for member in pool[:LEADERS]]
    key = stored_hash(" ".join(query.casefold().split()).rstrip("?!.。？！ "))
    space, bits = meaning or (0, bytes(BITS // 8))
    scores = [f"{member.score:.4g}" for member in pool[:3] if member.score is not None]
    return FINGERPRINT_FIELDS.pack(
        _short_hash(" ".join(scores)) if scores else 0,
        key,
        space,
        *leaders + [0] * (LEADERS - len(leaders)),
        filled.to_bytes(LETTER_SLOTS // 8, "little"),
        signs.to_bytes(LETTER_SLOTS // 8, "little"),
        bits,
    )


class Comparison:
    """How one query compares with many past ones."""

    def __init__(self, fingerprint: bytes, past: Array, query: str = "", texts: Sequence[str] = ()) -> None:
        """With the text of the query and of its candidates, a frame that two queries share is left out."""
        self._scores, key, space, *leaders, filled, signs, bits = FINGERPRINT_FIELDS.unpack(fingerprint)
        self._past = past
        self.repeat: Array = past["key"] == key

        theirs = _columns(past["filled"])
        both = theirs & _column(filled)
        differing = both & (_columns(past["signs"]) ^ _column(signs))
        size = max(1, int.from_bytes(filled).bit_count())
        self._words = (_ones(both) - 2 * _ones(differing)) / np.sqrt(np.maximum(_ones(theirs), 1) * size)
        if query:
            ours = np.frombuffer(fingerprint, FINGERPRINT)
            self._words = without_frames(self._words, query, texts, ours, past)

        # Like results stand in for the vendor's embedding, which we cannot see.
        place_of, self._count = bytearray([LEADERS]) * _HASHES, LEADERS - leaders.count(0)
        for place in range(self._count):
            place_of[leaders[place]] = place
        their_leaders = _columns(past["leaders"])
        self._places = np.frombuffer(place_of, np.uint8).take(their_leaders)
        self._counts = (their_leaders != 0).sum(axis=0)

        self._results = self._shared_leaders(_BROAD)
        self.broad_similarity: Array = _WORDS_SHARE * self._words + (1 - _WORDS_SHARE) * self._results
        """For the model, which can tell how much it is worth."""
        if space and (comparable := same_space(space, past["space"])).any():
            meaning = cosine(_ones(_columns(past["meaning"]) ^ _column(bits)))
            mixed = (1 - _MEANING_SHARE) * self.broad_similarity + _MEANING_SHARE * beyond(
                meaning, _UNRELATED_MEANING
            )
            self.broad_similarity = np.where(comparable, mixed, self.broad_similarity)
            self._words = np.where(
                comparable, np.maximum(self._words, beyond(meaning, _RELATED_MEANING)), self._words
            )
        self.broad_similarity[self.repeat] = 1

    @cached_property
    def strict_similarity(self) -> Array:
        """Cautious, for acting at once: both the words and the vendor's results must agree."""
        narrow, scores = self._shared_leaders(_NARROW), self._past["scores"]
        strict_similarity: Array = np.maximum(
            self._words * (_WORDS_ALONE + (1 - _WORDS_ALONE) * narrow**2), 0
        )
        if self._scores:
            # Nearly the same first results reveal a paraphrase that shares only a word. Not so if the
            # scores are the same too: that retriever does not look at the query.
            telling = (scores != self._scores) & (scores != 0) & (self._words > _ONE_SHARED_WORD)
            strict_similarity = np.maximum(strict_similarity, telling * (narrow - _HALF_THE_RESULTS))
        strict_similarity[self.repeat] = 1
        return strict_similarity

    @property
    def similarity_of_results(self) -> Array:
        """Says how alike the vendor's first results were, unless it gives the same ones for any query."""
        blind = (self._past["scores"] == self._scores) & (self._results > _SAME_RESULTS) & ~self.repeat
        return np.where(blind, 0, self._results)

    def _shared_leaders(self, by_place: _Weighting) -> Array:
        shared = by_place.weights[:LEADERS] @ by_place.weights.take(self._places)
        cosines: Array = shared / (by_place.lengths.take(self._counts) * by_place.lengths[self._count])
        return cosines


def strict_similarity(fingerprint: bytes, others: Sequence[bytes]) -> Array:
    return Comparison(fingerprint, np.frombuffer(b"".join(others), FINGERPRINT)).strict_similarity


def beyond(values: Array, threshold: float) -> Array:
    """Rescales so that the threshold becomes 0, and 1 stays 1."""
    return (values - threshold) / (1 - threshold)


def _column(bits: bytes) -> Array:
    return np.frombuffer(bits, "<u8")[:, None]


def _columns(rows: Array) -> Array:
    # NumPy is several times faster along one long axis than along many short ones.
    return rows.T.copy()


def _ones(words: Array) -> Array:
    counts: Array = np.bitwise_count(words).sum(axis=0, dtype=np.int16).astype(np.float32)
    return counts


def _short_hash(value: str) -> int:
    return stored_hash(value) % (_HASHES - 1) + 1
