"""Finds the frame that a query shares with past ones, such as a prompt or "Could you please tell me".

A past query is only a fingerprint. But the present one is text, so we can ask which of its character runs
the past one has too. A long stretch of those is a frame. Words that the vendor's results show to be the
topic are no part of it, and do not make it longer.
"""

from collections.abc import Sequence

import numpy as np

from .._model import text
from .codec import LETTER_SLOTS, letter_slot
from .focus import first_results, topical
from .meaning import Array

# The least widths of a frame. Words that two queries share later on are more often their topic.
_AT_THE_START, _ELSEWHERE = 16, 24
_CROWDED = 32  # runs, from which they often fall into one slot


def frame_slots(query: str, texts: Sequence[str], agreeing: Array) -> Array | None:
    """Gives, for each past fingerprint, the slots that its shared frame fills. None if no frame is shared.

    `agreeing` and the result have a row of bits for each fingerprint. The former has the slots in which
    that fingerprint equals the query's.
    """
    words = text.content_words(text.plain(query).split())
    runs = text.runs(words, 4)
    widths = np.array([text.width(run[0]) for run in runs]) * ~_of_the_topic(words, runs, texts)
    reach = np.append(0, widths.cumsum())
    if reach[-1] <= _AT_THE_START:
        return None
    slots = np.array([letter_slot(run) >> 1 for run in runs])
    shared = _smoothed(np.unpackbits(agreeing.view(np.uint8), axis=1, bitorder="little").take(slots, axis=1))
    starts = np.maximum.accumulate(np.where(shared, 0, reach[1:]), axis=1)
    ends = np.minimum.accumulate(np.where(shared, reach[-1], reach[:-1])[:, ::-1], axis=1)[:, ::-1]
    framed = (ends - starts >= np.where(starts, _ELSEWHERE, _AT_THE_START)) & (widths > 0)
    if not framed.any():
        return None
    rows, places = framed.nonzero()
    shorter = np.array([letter_slot(run) >> 1 for run in text.runs(words, 3)])
    filled = np.zeros((len(agreeing), LETTER_SLOTS), bool)
    filled[rows, slots[places]] = filled[rows, shorter[places]] = True
    return np.packbits(filled, axis=1, bitorder="little").view("<u8")


def _of_the_topic(words: Sequence[str], runs: Sequence[str], texts: Sequence[str]) -> Array:
    """Says for each run whether it begins in a word that the vendor's first results hold too."""
    sizes = [len(word) + 1 for word in (*words, "")]
    flags: Array = np.repeat(topical([*words, ""], texts), sizes)[: len(runs)]
    if any(several := [text.may_be_several(word) for word in words]):
        # Where no spaces show the words, each run stands for one.
        found = first_results(texts)
        for start in np.flatnonzero(np.repeat([*several, False], sizes)[: len(runs)]).tolist():
            if " " not in runs[start] and runs[start] in found:
                flags[start : start + len(runs[start])] = True
    return flags


def _smoothed(matches: Array) -> Array:
    """Fills gaps of one or two runs, which other runs cause by falling into the same slot."""
    filled: Array = matches.astype(bool)
    before, after = filled.copy(), filled.copy()
    # In a short query two such runs in a row are rare, and in Chinese that is what a changed word leaves.
    if matches.shape[1] > _CROWDED:
        before[:, 1:] |= filled[:, :-1]
        after[:, :-1] |= filled[:, 1:]
    filled[:, 1:-1] |= (before[:, :-2] & filled[:, 2:]) | (filled[:, :-2] & after[:, 2:])
    return filled
