"""How alike a query is to past ones, told from their fingerprints."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._model.records import Member
from .codec import FINGERPRINT, FINGERPRINT_FIELDS, LEADERS, LETTER_SLOTS
from .fingerprint import SHORT_HASHES, id_hash
from .frames import frame_slots
from .meaning import Array, cosine, same_space

ALIKE = 0.36
"""The strict similarity from which two queries count as the same question in other words."""
_WORDS_SHARE, _MEANING_SHARE = 0.75, 0.6  # of the broad similarity; fitted to the benchmarks
_UNRELATED_MEANING, _RELATED_MEANING = 0.2, 0.4  # cosines that embedding models give by chance, and by topic
_WORDS_ALONE = 0.25  # what equal words count for in the strict similarity if the results all differ
_ONE_SHARED_WORD = 0.15  # about the similarity of two short queries that have one word in common
# Cosines of two lists of results. The second allows for rounding.
_HALF_THE_RESULTS, _SAME_RESULTS = 0.5, 0.999
_HARMLESS = 0.3  # a frame that gives less similarity than this is not looked for
_FRAME_SHARE = 0.2  # of the similarity that a frame keeps, in case it was the topic after all
_LEAST_REST = 3  # slots beside the frame; with fewer, one query merely extends the other

# A slot's rarity is the share of past queries that fill it alike. Under each of these shares, it gains the
# weight in the second row of `_WEIGHTS`. The first row weighs all slots the same.
_RARE_BELOW = np.array([[1], [0.25], [0.12]])
_WEIGHTS = np.array([[1, 0, 0], [0.05, 0.3, 0.65]], np.float32).repeat(LETTER_SLOTS // 64, axis=1)
_IMAGINED = 24  # unrelated queries added to the past ones, so that a few rewordings make no word common
_SAMPLE = 255  # past queries that are counted, so that a count fits in a byte

# Each of the vendor's first results counts by its place: broadly in the first row, narrowly in the second.
# The last column is for a result that the other query lacks.
_PLACES = np.pad(np.arange(1.0, LEADERS + 1) ** np.array([[-0.5], [-1]]), ((0, 0), (0, 1))).astype(np.float32)
_LENGTHS = np.sqrt(np.roll(_PLACES**2, 1, axis=1).cumsum(axis=1).clip(min=1))
"""Of those vectors, by the number of results."""


class Similarities(NamedTuple):
    """Each has a value for each past query."""

    repeat: Array
    broad: Array
    """For the model, which can tell how much it is worth."""
    strict: Array
    """For acting at once: both the words and the vendor's results must agree."""
    of_results: Array
    """Of the vendor's first results alone, which stand in for the embedding that we cannot see."""
    unlike: Array
    """How far those results differ, for another query."""


def compare(fingerprint: bytes, past: Array, query: str = "", texts: Sequence[str] = ()) -> Similarities:
    """Compares a query with past ones. Given its text and its candidates', a shared frame is left out."""
    scores, key, space, *leaders, filled, signs, bits = FINGERPRINT_FIELDS.unpack(fingerprint)
    repeat = past["key"] == key
    results, narrow = _by_results(leaders, past["leaders"])
    words, rare_words = _by_words(_bits(filled), _bits(signs), past, repeat, narrow, query, texts)
    broad = _WORDS_SHARE * rare_words + (1 - _WORDS_SHARE) * results
    if space and (comparable := same_space(space, past["space"])).any():
        meaning = cosine(_ones(past["meaning"] ^ _bits(bits)))
        mixed = (1 - _MEANING_SHARE) * broad + _MEANING_SHARE * beyond(meaning, _UNRELATED_MEANING)
        broad = np.where(comparable, mixed, broad)
        words = np.where(comparable, np.maximum(words, beyond(meaning, _RELATED_MEANING)), words)
    strict = np.maximum(words * _by_agreement(narrow), 0)
    # Results say nothing if their scores are the same too: that retriever does not look at the query.
    same_scores = past["scores"] == scores
    if scores:
        # Nearly the same first results reveal a paraphrase that shares only a word.
        telling = ~same_scores & (past["scores"] != 0) & (words > _ONE_SHARED_WORD)
        strict = np.maximum(strict, telling * (narrow - _HALF_THE_RESULTS))
    unlike = (1 - results) * ~repeat
    results[same_scores & (results > _SAME_RESULTS) & ~repeat] = 0
    broad[repeat] = strict[repeat] = 1
    return Similarities(repeat, broad, strict, results, unlike)


def times_found(pool: Sequence[Member], past: Array, weights: Array) -> Array:
    """Sums, for each candidate, the weights of the past queries that found it, each over its place then."""
    by_hash = np.bincount(
        past["leaders"].ravel(), (weights[:, None] * _PLACES[1, :LEADERS]).ravel(), SHORT_HASHES
    )
    return by_hash.take([id_hash(member.id) for member in pool])


def strict_similarity(fingerprint: bytes, others: Sequence[bytes]) -> Array:
    return compare(fingerprint, np.frombuffer(b"".join(others), FINGERPRINT)).strict


def beyond(values: Array, threshold: float) -> Array:
    """Rescales so that the threshold becomes 0, and 1 stays 1."""
    return (values - threshold) / (1 - threshold)


def _by_words(
    filled: Array, signs: Array, past: Array, repeat: Array, narrow: Array, query: str, texts: Sequence[str]
) -> tuple[Array, Array]:
    """Gives the similarity by all words, and one in which those of many past queries count for little."""
    theirs, their_signs = np.ascontiguousarray(past["filled"]), np.ascontiguousarray(past["signs"])
    differing = their_signs ^ signs
    by_all, by_rare = _cosines(filled, theirs, differing, _rare_slots(theirs, their_signs))
    # Looking for a frame takes long, so it is done only where one could matter.
    may_be_alike = (by_all * _by_agreement(narrow) >= ALIKE) | (narrow - _HALF_THE_RESULTS >= ALIKE)
    [suspects] = ((by_all > _HARMLESS) & (may_be_alike | (by_rare > _HARMLESS)) & ~repeat).nonzero()
    if query and len(suspects):
        theirs, differing, whole = theirs[suspects], differing[suspects], by_all[suspects]
        if (frame := frame_slots(query, texts, ~(differing | (theirs ^ filled)))) is not None:
            rest, size = _cosine(filled & ~frame, theirs & ~frame, differing)
            apart = np.minimum(whole, _FRAME_SHARE * whole + (1 - _FRAME_SHARE) * rest)
            by_all[suspects] = np.where(size >= _LEAST_REST, apart, whole)
            [framed] = (by_all[suspects] < whole).nonzero()
            by_rare[suspects[framed]] = np.minimum(by_rare[suspects[framed]], apart[framed])
    return by_all, by_rare


def _by_agreement(narrow: Array) -> Array:
    """Says what equal words count for in the strict similarity, by how far the results agree."""
    return _WORDS_ALONE + (1 - _WORDS_ALONE) * narrow * narrow


def _rare_slots(filled: Array, signs: Array) -> Array:
    """Gives a mask for each of `_RARE_BELOW`. Runs that share a slot by chance cancel, by their signs."""
    step = len(filled) // _SAMPLE + 1
    bits = np.unpackbits(np.concatenate([filled[::step], signs[::step]], axis=1).view(np.uint8), axis=1)
    times, positive = bits.sum(axis=0, dtype=np.uint8).reshape(2, -1).astype(np.int16)
    rare = np.abs(2 * positive - times) < _RARE_BELOW * (len(bits) + _IMAGINED)
    return np.packbits(rare, axis=1).view("<u8")


def _cosines(ours: Array, theirs: Array, differing: Array, masks: Array) -> Array:
    """Gives a row of plain cosines, and one in which each mask adds weight to its slots."""
    # NumPy is several times faster along one long axis than along many short ones.
    filled = np.concatenate([ours[None], theirs]).T.copy()  # ours comes first, to be sized with the rest
    both = filled & ours[:, None]
    slots = np.array([both, both, filled])
    slots[1, :, 1:] &= differing.T
    counts = np.bitwise_count(slots[:, None] & masks[:, :, None]).reshape(len(slots), masks.size, -1)
    shared, opposed, sizes = _WEIGHTS @ counts.astype(np.float32)
    cosines: Array = (shared - 2 * opposed)[:, 1:] / np.sqrt(np.maximum(sizes[:, :1] * sizes[:, 1:], 1))
    return cosines


def _cosine(ours: Array, theirs: Array, differing: Array) -> tuple[Array, Array]:
    """Gives the cosine of the signs in the filled slots, and how many slots the smaller side fills."""
    both, own_size, their_size = ours & theirs, _ones(ours), _ones(theirs)
    agreement = _ones(both) - 2 * _ones(both & differing)
    return agreement / np.sqrt(np.maximum(own_size * their_size, 1)), np.minimum(own_size, their_size)


def _by_results(ours: Sequence[int], theirs: Array) -> tuple[Array, Array]:
    """Gives the broad and the narrow cosine of the vendor's first results."""
    place_of, count = bytearray([LEADERS]) * SHORT_HASHES, LEADERS - ours.count(0)
    for place in range(count):
        place_of[ours[place]] = place
    places, counts = np.frombuffer(place_of, np.uint8).take(theirs), _row_sums(theirs != 0).astype(int)
    broad, narrow = (
        weights.take(places) @ weights[:LEADERS] / (lengths.take(counts) * lengths[count])
        for weights, lengths in zip(_PLACES, _LENGTHS, strict=True)
    )
    return broad, narrow


def _bits(packed: bytes) -> Array:
    return np.frombuffer(packed, "<u8")


def _ones(rows: Array) -> Array:
    return _row_sums(np.bitwise_count(rows))


def _row_sums(rows: Array) -> Array:
    # A product with ones is several times faster than summing many short rows.
    sums: Array = rows.astype(np.float32) @ np.ones(rows.shape[-1], np.float32)
    return sums
