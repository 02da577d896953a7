"""Tells which queries ask the same thing. In doubt they stay apart, since merging hides one gap."""

from collections.abc import Hashable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from .._learning.meaning import BITS, cosine, same_space
from .._learning.queries import FINGERPRINT, FINGERPRINT_FIELDS
from .._model.text import TELLING, folded, may_be_several, terms_in, terms_of, text_cache, words_of

_PARTICLES = ("up", "out")  # common, yet all that tells "log out" from "log in"
# Cosines. Without the text, nothing shows that two queries differ in just one word.
_SAME_MEANING, _SAME_MEANING_UNSEEN = 0.75, 0.92
_MOST_COMPARED = 2000


class Question(NamedTuple):
    words: Hashable
    """Equal for two queries with the same telling words, and empty for one that has none."""
    names: frozenset[str]
    wording: int
    """Equal for repeats of one query."""
    space: int
    meaning: bytes


def question_of(query: str | None, fingerprint: bytes) -> Question:
    if len(fingerprint) != FINGERPRINT.itemsize:
        fingerprint = bytes(FINGERPRINT.itemsize)
    _, wording, space, *_, filled, signs, meaning = FINGERPRINT_FIELDS.unpack(fingerprint)
    if query is None:
        return Question(filled + signs if any(filled) else b"", frozenset(), wording, space, meaning)
    return Question(_telling_words(query), terms_of(query).names, wording, space, meaning)


@partial(text_cache, size=1024)
def _telling_words(query: str) -> frozenset[str]:
    found: set[str] = set()
    for word in words_of(folded(query)):
        terms = [term for term, weight in terms_in([word]).weights.items() if weight > TELLING]
        if may_be_several(word):
            found.update(terms)
        elif terms or word in _PARTICLES:
            found.add(word.removesuffix("s") if len(word) > 3 else word)
    return frozenset(found)


class Groups:
    """Numbers the groups of some questions, which are given with the most frequent first.

    Questions with the same telling words are one group. With an embedder, one also joins a frequent question
    of the same meaning.
    """

    def __init__(self, questions: Iterable[Question]) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._leaders: list[Question] = []
        self._spaces = np.zeros(_MOST_COMPARED, np.uint32)
        self._meanings = np.zeros((_MOST_COMPARED, BITS // 64), np.uint64)
        for each in questions:
            if (number := self.find(each)) is None:
                number = len(self._numbers)
                if each.space and (at := len(self._leaders)) < _MOST_COMPARED:
                    self._spaces[at], self._meanings[at] = each.space, np.frombuffer(each.meaning, np.uint64)
                    self._leaders.append(each)
            self._numbers[_key(each)] = number

    def find(self, question: Question) -> int | None:
        known, count = self._numbers.get(_key(question)), len(self._leaders)
        if known is not None or not (question.space and count):
            return known
        differing = np.bitwise_count(self._meanings[:count] ^ np.frombuffer(question.meaning, np.uint64))
        alike = cosine(differing.sum(axis=1)) * same_space(question.space, self._spaces[:count])
        for at in sorted(np.flatnonzero(alike >= _SAME_MEANING), key=lambda at: -alike[at]):
            if _may_be_reworded(question, self._leaders[at], alike[at]):
                return self._numbers[_key(self._leaders[at])]
        return None


def _key(question: Question) -> Hashable:
    return question.words or question.wording


def _may_be_reworded(one: Question, other: Question, alike: float) -> bool:
    """Embedding models put two questions close together that differ only in what they are about."""
    if not (isinstance(one.words, frozenset) and isinstance(other.words, frozenset)):
        return alike >= _SAME_MEANING_UNSEEN
    # One word for another. In a script without spaces, a word is several terms.
    own, theirs = one.words - other.words, other.words - one.words
    is_swap = len(own) == len(theirs) == 1 or (own and theirs and all(map(may_be_several, own | theirs)))
    return one.names == other.names and not is_swap
