"""The model's features. `FEATURES` declares each one: its name, its starting weight and its value.

Weights and traces are stored with these names, so adding or dropping a feature needs no migration.
The starting weights and the scales were chosen by hand, as `model` says.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise, product, starmap, takewhile
from operator import contains
from statistics import median_high, median_low
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np

from .._model import text
from .._model.records import Member
from .meaning import Array
from .switches import OFF

SIMILAR, BY_RESULTS, ALL = range(3)
"""How evidence is weighed: by its query's similarity, by that query's results alone, or not at all."""
SUCCESS, FAILURE, CREDIT, SURPRISE = range(4)
"""What is added up."""

_MOST_STEMS, _MOST_RUNS = 24, 96  # a longer query is sampled, which bounds the time
# These bring each feature's spread near 1, and the bound keeps one odd candidate from upsetting the model.
_MARGIN_SCALE, _MARGIN_BY_POSITION, _WORDS_SCALE, _LETTERS_SCALE, _LENGTH_SCALE = 5, 0.6, 1.5, 0.4, 2
_BOUND = 5
_AMPLE = 2  # times the length of a pool's middling text
_OPENING = 7  # words; a memory often begins with its subject or its document's title
_LEAST_SPREAD = 0.3  # keeps slight differences slight where no candidate matches well


class Sums(NamedTuple):
    """What the outcomes, or the signals, add up to."""

    of: Array
    """By how they are weighed, by what is added, and by candidate."""
    closest: Array


class Past(NamedTuple):
    """What the features of evidence are computed from."""

    outcomes: Sums
    signals: Sums
    found_for_others: Array
    bulk: Array


class Pool:
    """What the other features are computed from. All but `words` have a value for each candidate."""

    def __init__(
        self, query: str, members: Sequence[Member], texts: Sequence[str], reranked: Sequence[float] | None
    ) -> None:
        self.position: Array = _position(len(members))
        self.scores = ordered_scores(members)
        self.reranked: Sequence[float] = reranked or ()
        self.words = text.plain(query).split()
        self.questions: Sequence[bool]
        self.plains, self.openings, self.lengths, self.questions = zip(*map(_described, texts), strict=True)
        sizes = list(map(len, texts))
        ample = _AMPLE * median_low(sizes) + 1
        self.bulk = np.array([size / ample if size > ample else 1.0 for size in sizes])
        """How many times longer each text is than is ample in its pool, or 1 if it is not."""


def _vendor_score(pool: Pool) -> Array:
    return _standardised(pool.scores) if pool.scores else pool.position


def _vendor_margin(pool: Pool) -> Array:
    return _MARGIN_SCALE * np.array(pool.scores) if pool.scores else _MARGIN_BY_POSITION * pool.position


def _reranker_position(pool: Pool) -> Array:
    return _standardised([-math.log1p(place) for place in places_by(pool.reranked)])


def _shared_words(pool: Pool) -> Array:
    stems = [text.stem(word) for word in text.content_words(pool.words)]
    return _overlap(stems, _MOST_STEMS, pool) / _WORDS_SCALE


def _shared_letters(pool: Pool) -> Array:
    letters = _overlap(text.runs(pool.words, text.STEM), _MOST_RUNS, pool)
    return _LETTERS_SCALE * _standardised(letters.tolist(), _LEAST_SPREAD)


def _same_subject(pool: Pool) -> list[float]:
    asked = set(pool.words).__contains__
    return [math.log2(1 + len(list(takewhile(asked, each)))) for each in pool.openings]


def _length(pool: Pool) -> list[float]:
    """A heading or a scrap seldom helps, but being longer than most is no merit."""
    usual = median_high(pool.lengths)
    return [length if length < usual else usual for length in pool.lengths]


def _non_uses(past: Past) -> Array:
    """A long text has something for many answers, so never being used says more against it."""
    unused = np.exp(-past.signals.of[ALL, SUCCESS])
    non_uses: Array = past.signals.of[ALL, FAILURE] * (1 + np.log(past.bulk) * unused)
    return non_uses


Origin = Literal["vendor", "reranker", "text", "outcomes", "signals"]
Inputs = TypeVar("Inputs", Pool, Past)


class Feature(NamedTuple, Generic[Inputs]):
    name: str
    origin: Origin
    prior: float
    prior_std: float
    sign: int
    """The sign that the weight must keep, or 0."""
    value: Callable[[Inputs], Array | Sequence[float]]


_OF_MATCH: tuple[Feature[Pool], ...] = (
    Feature("vendor position", "vendor", 0.05, 0.2, +1, lambda p: p.position),
    Feature("vendor score", "vendor", 0.06, 0.3, +1, _vendor_score),
    Feature("vendor margin", "vendor", 1.3, 0.55, +1, _vendor_margin),
    Feature("reranker position", "reranker", 0.4, 0.4, 0, _reranker_position),
    Feature("reranker score", "reranker", 0.5, 0.5, 0, lambda p: _standardised(p.reranked)),
    Feature("shared words", "text", 0.85, 0.4, +1, _shared_words),
    Feature("shared letters", "text", 0.6, 0.6, +1, _shared_letters),
    Feature("same subject", "text", 0.2, 0.9, 0, _same_subject),
    Feature("length", "text", 0.0, 0.25, 0, _length),
    Feature("is a question", "text", 0.0, 0.6, 0, lambda p: p.questions),
)
_OF_EVIDENCE: tuple[Feature[Past], ...] = (
    Feature("similar successes", "outcomes", 0.35, 0.4, +1, lambda p: p.outcomes.of[SIMILAR, SUCCESS]),
    Feature("similar credit", "outcomes", 0.7, 0.5, +1, lambda p: p.outcomes.of[SIMILAR, CREDIT]),
    Feature(
        "similar credit, by results", "outcomes", 0.0, 0.4, 0, lambda p: p.outcomes.of[BY_RESULTS, CREDIT]
    ),
    Feature("closest success", "outcomes", 1.7, 0.8, +1, lambda p: p.outcomes.closest),
    Feature("similar failures", "outcomes", -0.65, 0.4, -1, lambda p: p.outcomes.of[SIMILAR, FAILURE]),
    Feature("similar surprise", "outcomes", 1.3, 1.1, +1, lambda p: p.outcomes.of[SIMILAR, SURPRISE]),
    # A memory that is rated often collects similar successes by chance. These correct for that.
    Feature("all successes", "outcomes", -0.35, 0.4, 0, lambda p: p.outcomes.of[ALL, SUCCESS]),
    Feature("all credit", "outcomes", -1.1, 0.5, 0, lambda p: p.outcomes.of[ALL, CREDIT]),
    Feature("all failures", "outcomes", -0.45, 0.4, -1, lambda p: p.outcomes.of[ALL, FAILURE]),
    # Vendors have favourites, which lie close to every query and answer few.
    Feature("found for unlike queries", "outcomes", -0.6, 0.2, 0, lambda p: np.log1p(p.found_for_others)),
    Feature("similar uses", "signals", 1.0, 0.5, +1, lambda p: p.signals.of[SIMILAR, SUCCESS]),
    Feature("closest use", "signals", 1.0, 0.9, +1, lambda p: p.signals.closest),
    Feature("similar non-uses", "signals", -0.2, 0.3, -1, lambda p: p.signals.of[SIMILAR, FAILURE]),
    Feature("surprising uses", "signals", 1.2, 1.0, +1, lambda p: p.signals.of[SIMILAR, SURPRISE]),
    Feature(
        "surprising uses, by results", "signals", 0.8, 0.8, 0, lambda p: p.signals.of[BY_RESULTS, SURPRISE]
    ),
    Feature("all uses", "signals", -1.0, 0.7, 0, lambda p: p.signals.of[ALL, SUCCESS]),
    Feature("all non-uses", "signals", -0.7, 0.4, 0, _non_uses),
)
FEATURES: tuple[Feature[Pool] | Feature[Past], ...] = (*_OF_MATCH, *_OF_EVIDENCE)
COLUMN = {feature.name: column for column, feature in enumerate(FEATURES)}


def match_features(pool: Pool) -> Array:
    """Gives a row for each feature that needs no evidence, centred on the pool."""
    rows = np.zeros((len(_OF_MATCH), len(pool.position)))
    for row, feature in enumerate(_OF_MATCH):
        if (pool.reranked or feature.origin != "reranker") and feature.name not in OFF:
            rows[row] = feature.value(pool)
    centred: Array = rows - rows.mean(axis=1, keepdims=True)
    return centred.clip(-_BOUND, _BOUND)


def evidence_features(past: Past) -> Array:
    """Gives a row for each of the other features."""
    return np.array([0 * past.bulk if each.name in OFF else each.value(past) for each in _OF_EVIDENCE])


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


def _overlap(pieces: list[str], most: int, pool: Pool) -> Array:
    """How much of the query each text holds, a piece counting for more the fewer texts hold it."""
    pieces, plains = list(dict.fromkeys(pieces)), pool.plains
    pieces, together = pieces[:: len(pieces) // most + 1], "\n".join(plains)
    found = [piece for piece in pieces if piece in together]
    holds = np.frombuffer(bytes(starmap(contains, product(plains, found))), np.uint8)
    table = holds.reshape(len(plains), len(found)).astype(float)
    rarity = np.log((len(plains) + 1) / (table.sum(axis=0) + 0.5))
    total = rarity.sum() + (len(pieces) - len(found)) * math.log(2 * len(plains) + 2)
    # A long text holds more of any query.
    overlap: Array = table.dot(rarity) / np.sqrt(pool.bulk * (total + 1e-9))
    return overlap


@lru_cache(maxsize=64)
def _position(size: int) -> Array:
    return _standardised([-math.log1p(place) for place in range(size)])


def _standardised(values: Sequence[float], least_spread: float = 1e-12) -> Array:
    centred = np.subtract(values, sum(values) / len(values))
    standardised: Array = centred / (math.sqrt(centred.dot(centred) / len(values)) + least_spread)
    return standardised
