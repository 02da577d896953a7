"""Compares queries by what sets them apart, leaving out a long opening or ending that they share.

A past query is only a fingerprint. But the present one is text, so we can ask which of its character runs
the past one has too. An unbroken stretch of those at either end is a frame, such as "Could you please tell
me", unless the vendor's results show that those words are the topic.
"""

from collections.abc import Sequence

import numpy as np

from . import text
from .codec import LETTER_SLOTS, letter_slot
from .focus import topical
from .meaning import Array

_OPENING, _ENDING = 16, 24  # the least widths of a frame; a shared ending is more often the topic
_UNBROKEN = 0.8  # the share of runs that must match; about a fifth do by chance
_LEAST_REST = 4  # slots; with fewer left over, one query merely extends the other
_FRAME_SHARE = 0.2  # of the similarity that a frame keeps, in case it was the topic after all
_SUSPECT = 0.3  # a frame that gives less similarity than this does no harm


def without_frames(similarity: Array, query: str, texts: Sequence[str], ours: Array, past: Array) -> Array:
    """Lowers the word `similarity` of the past fingerprints that share a frame with the query."""
    [suspects] = (similarity > _SUSPECT).nonzero()
    words = text.content_words(text.plain(query).split())
    joined = f" {' '.join(words)} "
    if not len(suspects) or text.width(joined) < _OPENING + _LEAST_REST:
        return similarity
    runs = text.runs(words, 4)
    slots = np.array([letter_slot(run) for run in runs]) >> 1
    widths = np.array([text.width(run[0]) for run in runs])
    own, theirs = _signs(ours)[0], _signs(past[suspects])
    gains = (theirs[:, slots] == own[slots]) - _UNBROKEN
    framed = _stretch(gains, widths, _OPENING) | _stretch(gains[:, ::-1], widths[::-1], _ENDING)[:, ::-1]
    if not framed.any():
        return similarity
    off_topic = ~np.repeat(topical(words, texts), [len(word) + 1 for word in words])[: len(runs)]
    rows, places = (framed[:, : len(off_topic)] & off_topic).nonzero()
    shorter = np.array([letter_slot(run) for run in text.runs(words, 3)]) >> 1
    kept = np.ones_like(theirs)
    kept[rows, slots[places]] = kept[rows, shorter[places]] = 0
    own_rest, their_rest = own * kept, theirs * kept
    own_size, their_size = np.abs(own_rest).sum(axis=1), np.abs(their_rest).sum(axis=1)
    rest = (own_rest * their_rest).sum(axis=1) / np.sqrt(np.maximum(own_size * their_size, 1))
    whole = similarity[suspects]
    apart = np.minimum(whole, _FRAME_SHARE * whole + (1 - _FRAME_SHARE) * rest)
    lowered = similarity.copy()
    lowered[suspects] = np.where(np.minimum(own_size, their_size) >= _LEAST_REST, apart, whole)
    return lowered


def _stretch(gains: Array, widths: Array, least: int) -> Array:
    """Marks, in each row, the leading runs that best match, if they are wide enough for a frame."""
    ends = gains.cumsum(axis=1).argmax(axis=1)
    ends[widths.cumsum()[ends] < least] = -1
    marked: Array = np.arange(len(widths)) <= ends[:, None]
    return marked


def _signs(fingerprints: Array) -> Array:
    """Gives +1, -1 or 0 for each slot of each fingerprint."""
    filled, signs = (
        np.unpackbits(np.ascontiguousarray(fingerprints[name]).view(np.uint8), bitorder="little")
        for name in ("filled", "signs")
    )
    return (2 * signs.astype(np.int8) - filled).astype(np.int8).reshape(-1, LETTER_SLOTS)
