"""Words and character runs, in any script."""

import re
import string
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

STEM = 4
"""Letters; enough to tell words apart, and few enough to pass over endings."""
_LONGEST = 2000  # characters read of a text, which bounds the time
# From here on, scripts pack about a syllable into each character, and most use no spaces.
_DENSE = "\u2e80"
_UNSPACED = re.compile(
    f"[\u0e00-\u109f\u1780-\u17ff{_DENSE}-\U0010ffff]"
)  # with Thai, Lao, Tibetan, Myanmar and Khmer
_ASCII_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation + string.whitespace, " "))
_PUNCTUATION = re.compile(
    f"[{re.escape(string.punctuation)}\\s¡¿«»،؛؟।॥\u2010-\u2027\u3001-\u3003\u3008-\u3011]"
)
# Left in, these make any two English questions look alike. Other languages lose nothing by the list.
FILLER = frozenset(
    """a about am an and any are as at be been but by can could d did do does for from had has have he
    her him his how i if in is it its ll m me my of on or our please re s she should so that the their
    them there these they this to us ve was we were what when where which who why will with would you
    your""".split()  # noqa: SIM905
)


def memoised(function: Callable[[str], T]) -> Callable[[str], T]:
    """The same memories come back search after search. Only short texts are kept, to bound the cache."""
    cached = lru_cache(maxsize=4096)(function)
    return lambda text: cached(text) if len(text) <= 500 else function(text)


def plain(text: str) -> str:
    """Lower case, with spaces for punctuation and at both ends. Of a long text, only the two ends."""
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]} {text[-_LONGEST // 2 :]}"
    if text.isascii():
        return f" {text.lower().translate(_ASCII_PUNCTUATION)} "
    return f" {_PUNCTUATION.sub(' ', unicodedata.normalize('NFKC', text).casefold())} "


memoised_plain = memoised(plain)


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？", "؟"))


def stem(word: str) -> str:
    """Gives what to look for in a plain text to find this word, whatever its ending."""
    return f" {word} "[: STEM + 1]


def width(text: str) -> int:
    """Gives about the number of letters that the text would take in an alphabet."""
    return len(text) if text.isascii() else len(text) + 2 * sum(each >= _DENSE for each in text)


def may_be_several(word: str) -> bool:
    """Says whether a word's script may run words together, or join particles to them."""
    return not word.isascii() and bool(_UNSPACED.search(word))


def content_words(words: list[str]) -> list[str]:
    return [word for word in words if word not in FILLER] or words


def runs(words: list[str], length: int) -> list[str]:
    """Each run of `length` characters, or of two fewer in a dense script."""
    text = f" {' '.join(words)} "
    if text.isascii():
        return [text[start : start + length] for start in range(len(text) - length + 1)]
    sizes = (length - 2 if character >= _DENSE else length for character in text)
    return [text[start : start + size] for start, size in enumerate(sizes) if start + size <= len(text)]
