"""What can be said of each candidate without any outcome. Each feature is centred on the pool.

Mostly in plain Python: for a few dozen values, each NumPy call costs more than it saves.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product, starmap
from operator import contains

import numpy as np

from .._model.records import Member
from . import text
from .meaning import Array

_MOST_STEMS = 24
_MOST_RUNS = 96
_STEM = 4


def pool_features(query: str, pool: Sequence[Member], texts: Sequence[str]) -> Array:
    """Rows in the order of `blend.FEATURES`, and a column for each candidate."""
    position = _position(len(pool))
    if (scores := ordered_scores(pool)) is None:
        # About the spread that similarity scores have.
        score, margin = position, [0.6 * each for each in position]
    else:
        score, margin = _standardised(scores), [5 * each for each in scores]
    words = text.plain(query).split()
    plains, subjects, lengths, questions = zip(*map(_described, texts), strict=True)
    stems = [f" {word} "[: _STEM + 1] for word in words]
    shared_words = _overlap(stems, _MOST_STEMS, plains) / 1.5
    shared_letters = _overlap(text.runs(words, 4), _MOST_RUNS, plains) / 3
    same_subject = [subject in words for subject in subjects]
    rows = np.array([position, score, margin, shared_words, shared_letters, same_subject, lengths, questions])
    rows -= np.add.reduce(rows, axis=1, keepdims=True) / len(pool)
    bounded: Array = np.maximum(np.minimum(rows, 5), -5)
    return bounded


def ordered_scores(pool: Sequence[Member]) -> list[float] | None:
    """Within -1..1 and highest first, distances too. None unless the scores bear out the vendor's order."""
    given = [member.score for member in pool if member.score is not None]
    if not given or len(given) < len(pool) or given[0] == given[-1]:
        return None
    scale = max(map(abs, given)) * (1 if given[0] > given[-1] else -1)
    scores = [each / scale for each in given]
    return scores if all(later <= earlier + 1e-5 for earlier, later in pairwise(scores)) else None


@text.memoised
def _described(memory: str) -> tuple[str, str, float, bool]:
    plain = text.plain(memory)
    is_question = memory.rstrip().endswith(("?", "？", "؟"))
    return plain, plain.lstrip().partition(" ")[0], 2 * math.log1p(len(memory)), is_question


def _overlap(pieces: list[str], most: int, plains: Sequence[str]) -> Array:
    """How much of the query each text holds, a piece counting for more the fewer texts hold it."""
    pieces = list(dict.fromkeys(pieces))
    pieces, together = pieces[:: len(pieces) // most + 1], "\n".join(plains)
    found = [piece for piece in pieces if piece in together]
    holds = np.frombuffer(bytes(starmap(contains, product(plains, found))), np.uint8)
    table = holds.reshape(len(plains), len(found)).astype(float)
    rarity = np.log((len(plains) + 1) / (np.add.reduce(table) + 0.5))
    total = np.add.reduce(rarity) + (len(pieces) - len(found)) * math.log(2 * len(plains) + 2)
    overlap: Array = np.add.reduce(table * rarity, axis=1) / math.sqrt(total + 1e-9)
    return overlap


@lru_cache(maxsize=64)
def _position(size: int) -> list[float]:
    return _standardised([-math.log1p(place) for place in range(size)])


def _standardised(values: list[float]) -> list[float]:
    mean = sum(values) / len(values)
    centred = [each - mean for each in values]
    deviation = math.hypot(*centred) / math.sqrt(len(values)) + 1e-12
    return [each / deviation for each in centred]
