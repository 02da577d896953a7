"""What can be said of each candidate without any outcome."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product, starmap, takewhile
from operator import contains
from statistics import median_high, median_low

import numpy as np

from .._model import text
from .._model.records import Member
from .meaning import Array

_MOST_STEMS, _MOST_RUNS = 24, 96  # a longer query is sampled, which bounds the time
# These bring each feature's spread near 1, and the bound keeps one odd candidate from upsetting the model.
_MARGIN_SCALE, _MARGIN_BY_POSITION, _WORDS_SCALE, _LETTERS_SCALE, _LENGTH_SCALE = 5, 0.6, 1.5, 0.4, 2
_BOUND = 5
_AMPLE = 2  # times the length of a pool's middling text
_OPENING = 7  # words; a memory often begins with its subject or its document's title
_LEAST_SPREAD = 0.3  # keeps slight differences slight where no candidate matches well


def pool_features(query: str, pool: Sequence[Member], texts: Sequence[str]) -> dict[str, Array]:
    """Gives each feature's values by its name, centred on the pool."""
    position = _position(len(pool))
    scores = ordered_scores(pool)
    words = text.plain(query).split()
    plains, openings, lengths, questions = zip(*map(_described, texts), strict=True)
    asked = set(words).__contains__
    stems = [text.stem(word) for word in text.content_words(words)]
    by_chance = np.sqrt(bulk(texts))  # a long text holds more of any query
    letters = _overlap(text.runs(words, text.STEM), _MOST_RUNS, plains) / by_chance
    found = {
        "vendor position": position,
        "vendor score": _standardised(scores) if scores else position,
        "vendor margin": _MARGIN_SCALE * np.array(scores) if scores else _MARGIN_BY_POSITION * position,
        "shared words": _overlap(stems, _MOST_STEMS, plains) / by_chance / _WORDS_SCALE,
        "shared letters": _LETTERS_SCALE * _standardised(letters, _LEAST_SPREAD),
        "same subject": [math.log2(1 + len(list(takewhile(asked, each)))) for each in openings],
        # A heading or a scrap seldom helps, but being longer than most is no merit.
        "length": np.minimum(lengths, median_high(lengths)),
        "is a question": questions,
    }
    rows = np.array(list(found.values()))
    return dict(zip(found, (rows - rows.mean(axis=1, keepdims=True)).clip(-_BOUND, _BOUND), strict=True))


def bulk(texts: Sequence[str]) -> Array:
    """Says how many times longer each text is than is ample in its pool, or 1 if it is not."""
    sizes = list(map(len, texts))
    ample = _AMPLE * median_low(sizes) + 1
    times: Array = np.maximum(sizes, ample) / ample
    return times


def reranker_features(scores: Sequence[float]) -> dict[str, Array]:
    """Gives the features of a reranker's scores, on whatever scale those are."""
    return {
        "reranker position": _standardised(-np.log1p(places_by(scores))),
        "reranker score": _standardised(scores),
    }


def places_by(scores: Sequence[float]) -> Array:
    """Gives each candidate's place, from 0, with the highest score first and ties in the vendor's order."""
    return (-np.array(scores)).argsort(kind="stable").argsort()


def ordered_scores(pool: Sequence[Member]) -> list[float] | None:
    """Within -1..1 and highest first, distances too. None unless the scores bear out the vendor's order."""
    given = [member.score for member in pool if member.score is not None]
    if not given or len(given) < len(pool) or given[0] == given[-1]:
        return None
    scale = max(map(abs, given)) * (1 if given[0] > given[-1] else -1)
    scores = [each / scale for each in given]
    return scores if all(later <= earlier + 1e-5 for earlier, later in pairwise(scores)) else None


@text.memoised
def _described(memory: str) -> tuple[str, list[str], float, bool]:
    plain = text.plain(memory)
    return (
        plain,
        plain.split(maxsplit=_OPENING)[:_OPENING],
        _LENGTH_SCALE * math.log1p(len(memory)),
        text.is_question(memory),
    )


def _overlap(pieces: list[str], most: int, plains: Sequence[str]) -> Array:
    """How much of the query each text holds, a piece counting for more the fewer texts hold it."""
    pieces = list(dict.fromkeys(pieces))
    pieces, together = pieces[:: len(pieces) // most + 1], "\n".join(plains)
    found = [piece for piece in pieces if piece in together]
    holds = np.frombuffer(bytes(starmap(contains, product(plains, found))), np.uint8)
    table = holds.reshape(len(plains), len(found)).astype(float)
    rarity = np.log((len(plains) + 1) / (table.sum(axis=0) + 0.5))
    total = rarity.sum() + (len(pieces) - len(found)) * math.log(2 * len(plains) + 2)
    overlap: Array = table @ rarity / math.sqrt(total + 1e-9)
    return overlap


@lru_cache(maxsize=64)
def _position(size: int) -> Array:
    return _standardised(-np.log1p(np.arange(size)))


def _standardised(values: Sequence[float] | Array, least_spread: float = 1e-12) -> Array:
    centred = np.array(values) - sum(values) / len(values)
    standardised: Array = centred / (math.sqrt(centred @ centred / len(values)) + least_spread)
    return standardised
