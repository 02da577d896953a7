"""Splits text in any script into terms, each weighted by how much it says."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .normal_forms import normalised
from .vocabulary import COMMON_CHARACTERS, COMMON_WORDS

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han, which have no spaces, and Hangul with its particles.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out their vowel signs
_WORD = re.compile(f"[{_UNSPACED}]+|(?:[^\\W_{_UNSPACED}]|[{_INDIC}])+")
_ASCII_WORD = re.compile("[a-z0-9]+")
_SPACED_WORD = re.compile(f"[^\\W_{_UNSPACED}]{{2,}}")
_FIRST_WORD = re.compile(r"(?:^|[.!?:] )[^\W\d]+", re.MULTILINE)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0655]")
_THOUSANDS = re.compile(r"[,.](?<=\d.)(?=\d{3}(?!\d))")  # "1,200" is 1200, and not 1 and 200
_COMMON_WEIGHT = 0.1
_STRADDLING = 0.3  # where no spaces show the words, about this much of the weight is in runs across two
_LONG_STEM = 6  # letters
_LONGEST_CACHED = 1000

ONE_WORD = 0.55
"""A weight that one telling word or number exceeds."""

Term = tuple[str, float]


class Terms(NamedTuple):
    """What one text says."""

    weights: dict[str, float]
    total: float
    pairs: frozenset[tuple[str, str]]  # neighbouring words, which show that a phrase was taken over
    names: frozenset[str] = frozenset()  # the terms of its names and numbers


def folded(text: str) -> str:
    """Lower case, without accents, and with one form of each character and number."""
    text = _THOUSANDS.sub("", text)
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", normalised("NFKD", text.replace("\u2019", "'").casefold()))
    return normalised("NFC", bare)


def words_of(text: str) -> list[str]:
    """The words of a folded text. A run of a script without spaces counts as one."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def terms_of(text: str) -> Terms:
    """The terms of a text. Short texts are cached, since the same memories are shown again and again."""
    return _cached(text) if len(text) <= _LONGEST_CACHED else _terms_of(text)


def overlap(first: str, second: str) -> float:
    """The weight of the telling terms that two texts share."""
    theirs = terms_of(second).weights
    return sum(weight for term, weight in terms_of(first).weights.items() if term in theirs and weight > 0.15)


def names_in(text: str) -> frozenset[str]:
    """The terms of the capitalised words and the longer numbers of a text that is not yet folded."""
    marked = [
        word
        for word in _SPACED_WORD.findall(_THOUSANDS.sub("", text))
        if word[0].isupper() or word[0].isdigit()
    ]
    return frozenset(
        _stems(word[:30])[-1][0] for word in words_of(folded(" ".join(marked))) if word not in _COMMON
    )


def is_of_long_word(term: str) -> bool:
    return len(term) > _LONG_STEM and term.endswith("-")


def terms_in(words: Sequence[str]) -> Terms:
    """The terms of words that are already split."""
    weights: dict[str, float] = {}
    units: list[str] = []
    straddling = 0.0
    for word in words:
        if word.isascii() or not _IS_UNSPACED.match(word):
            terms = _stems(word[:30])
            units.append(terms[0][0])
        else:
            terms = _character_runs(word)
            straddling += _STRADDLING * sum(
                weight for term, weight in dict(terms).items() if term not in weights
            )
            size = _run_length(word)
            units += [word[at : at + size] for at in range(max(1, len(word) - size + 1))]
        weights.update(terms)
    return Terms(weights, sum(weights.values()) - straddling, frozenset(pairwise(units)))


def _terms_of(text: str) -> Terms:
    # Any word has a capital at the start of a sentence.
    return terms_in(words_of(folded(text)))._replace(names=names_in(_FIRST_WORD.sub(" ", text)))


_cached = lru_cache(maxsize=2048)(_terms_of)
_COMMON = frozenset(folded(COMMON_WORDS).split())


@lru_cache(maxsize=16384)
def _stems(word: str) -> tuple[Term, ...]:
    """A short and a long beginning, so that two forms of one word match in part."""
    if word in _COMMON:
        return ((f"{word} ", _COMMON_WEIGHT),)
    if not word.isalpha() and any(map(str.isdigit, word)):
        return ((word, 1.0 if len(word) > 1 else 0.6),)
    if len(word) < 3:  # in any language, the shortest words are the commonest
        return ((word, 0.25),)
    if "\u0590" <= word[0] <= "\u06ff":  # Hebrew and Arabic inflect at both ends
        return tuple((word[at : at + 3], 1 / (len(word) - 2)) for at in range(len(word) - 2))
    if len(word) > 3:
        word = word.removesuffix("s")
    return (word[:4], 0.6 if len(word) > 3 else 0.4), (f"{word[:_LONG_STEM]}-", 0.4)


def _run_length(run: str) -> int:
    """The characters that make about a word: more in the alphabets of South-East Asia."""
    return 4 if run[0] < "\u3040" else 2


def _character_runs(run: str) -> tuple[Term, ...]:
    size = _run_length(run)
    if size > 2:
        return tuple((run[at : at + size], 0.3) for at in range(max(1, len(run) - size + 1)))
    telling = [character not in COMMON_CHARACTERS for character in run]
    singles = [(character, 0.2) for character, tells in zip(run, telling, strict=True) if tells]
    doubles = [
        (run[at : at + 2], (0.03, 0.1, 0.5)[first + second])
        for at, (first, second) in enumerate(pairwise(telling))
    ]
    return (*singles, *doubles)
