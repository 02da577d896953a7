"""Text in any script: the forms that copies share, the letters that ranking compares, and weighted terms.

Hashes of the first two are stored, as digests, copy keys and fingerprints. To change one is to cut a ledger
off from what it has learned, so `tests/core/test_stored_hashes.py` pins them. Terms may change freely.
"""

import hashlib
import re
import string
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple, TypeVar

from .vocabulary import COMMON_CHARACTERS, COMMON_WORDS, FILLER

T = TypeVar("T")

# Ranges of characters, for use in patterns.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
"""Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han, which have no spaces."""
INDIC = "\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out their vowel signs

_CACHED_CHARACTERS = 2_000_000  # in each cache
_caches: list[Any] = []
# Combining marks are not word characters, but for two that halfwidth kana use.
_LONG_RUN = re.compile(r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){32,}+")


def text_cache(function: Callable[..., T], size: int) -> Callable[..., T]:
    """Caches a function whose arguments hold users' texts."""
    cached = lru_cache(maxsize=size)(function)
    _caches.append(cached)
    return cached


def memoised(function: Callable[[str], T], longest: int = 500) -> Callable[[str], T]:
    """The same memories come back search after search. Only texts up to `longest` are kept."""
    cached = text_cache(function, _CACHED_CHARACTERS // longest)
    return lambda text: cached(text) if len(text) <= longest else function(text)


def forget_texts() -> None:
    """Empties every `text_cache`, so that the process does not keep what has been erased."""
    for cache in _caches:
        cache.cache_clear()


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize` in linear time. Python's takes the square of a run of unordered marks."""
    if text.isascii():
        return text
    decomposed: Literal["NFD", "NFKD"] = "NFD" if form == "NFC" else "NFKD"

    def in_order(run: re.Match[str]) -> str:
        characters = "".join(unicodedata.normalize(decomposed, each) for each in run[0])
        groups = groupby(characters, key=lambda each: unicodedata.combining(each) > 0)
        return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)

    return unicodedata.normalize(form, _LONG_RUN.sub(in_order, text))


def stored_hash(value: str) -> int:
    """Hashes a text for storage. It is short and has no key, so it tells texts apart and hides none."""
    return zlib.crc32(value.encode(errors="surrogatepass"))


def rater_tag(rater: str) -> int:
    """Gives 0 for the outcomes that name no rater."""
    return stored_hash(f"rater {rater}") if rater else 0


def scope_tag(scope: str) -> int:
    return stored_hash(f"scope {scope}")


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？", "؟"))


# Copies. An exact copy of a withheld text is withheld unseen, so its form levels only what cannot change a
# fact. A near copy is marked.

# A shorter text that ends in "Revision 3" may well be about that revision.
_SHORTEST_PAGE = 200

_LOOK_ALIKES = {
    **dict.fromkeys("‘’‚‛ʼ´", "'"),
    **dict.fromkeys("“”„‟«»「」『』", '"'),
    **dict.fromkeys("。｡।۔։።", "."),
    **dict.fromkeys("、､،", ","),
    "−": "-",
    "…": "...",
}
_HAN_AND_KANA = "\u2e80-\u9fff\uf900-\ufaff"
_NEEDLESS_SPACE = re.compile(
    rf"""(?<=[{_HAN_AND_KANA}])[ ](?![-+.]\d) | [ ](?=[{_HAN_AND_KANA}])
       | (?<=[,;:.!?])[ ](?=[^\W\d]) | [ ](?=[,;:!?](?:[ ]|$))""",
    re.VERBOSE,
)
# Not the sign of a number or of a command's option, which has a space on one side only.
_DASH = re.compile(r" --? |(?<=[^\W\d])--(?=[^\W\d])")
_BOLD = re.compile(r"(?<![\w*])\*\*(\w[^*]*)\*\*(?![\w*])")
_BULLET = re.compile(r"^[-*•] (?=[^\W\d])")
# After a word with a digit or symbol in it, "!" may be part of a password.
_FINAL_STOP = re.compile(r"(?<=[^\s./])[.,;]+$|(?<=\w\w) \.$")
_EXCLAIMED = re.compile(rf"(?:(?:^| )[^\W\d_]+|[{_HAN_AND_KANA}])!+$")

_STAMP_LABEL = r"""(?:(?:page|document|doc)[ ])?(?:last[ -])?
    (?:rev(?:ision|ised)?|version|updated?|modified|edited|generated|retrieved|reviewed|synced|saved
    |stand|révision|mis[ ]à[ ]jour|revisión|actualizado|revisão|atualizado
    |обновлено|版本|修订|最?[后終]?更新[日于时间]*)"""
_STAMP_PART = r"""(?:[rv]?\d[\da-ftz]*+|[a-f]+\d[\da-f]*+|on|at|of|id|no|utc|gmt|[ap]m|[年月日]
    |(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+)"""
_STAMP = rf"""{_STAMP_LABEL}(?=[^\n]{{0,20}}\d)
    (?:[ :\#.,/+=-]{{0,3}}(?:{_STAMP_PART}|{_STAMP_LABEL})){{1,16}}+(?:[ ]by[ ]\w+(?:[ ]\w+)?)?"""
_OPENING_STAMP = re.compile(rf"\A[\W_]{{0,8}}{_STAMP}[ ]?(?:[-.:|)\]*_>\n][ ]?)+", re.VERBOSE)
_CLOSING_STAMP = re.compile(rf"(?:[-.!|(\[\n])[-\s(\[*_<!]{{0,8}}{_STAMP}[\W_]{{0,8}}\Z", re.VERBOSE)
# In a page's heading or front matter. A "version" there is more often that of what the page describes.
_STAMP_LINE = re.compile(rf"(?:^[ *_>]*|[ ]?[(\[])(?!version){_STAMP}[ .*_)\]]*$", re.VERBOSE | re.MULTILINE)
_MARGIN = 160
# A whole word of letters. In a path, a unit or a password, the first letter's case may matter.
_CAPITALISED = re.compile(
    r"""[^\W\d_a-z](?<![^\s"'(\[,;¿¡].)[^\W\d_]*+(?:['-][^\W\d_]++)*+(?=[.,;:!?"')\]]*+(?:\s|$))"""
)
_LEVELLED = str.maketrans("", "", '".,;!-')


def keyed_hash(secret: bytes | None, text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), key=secret or b"", digest_size=8).hexdigest()


def keys_of(secret: bytes | None, text: str) -> tuple[str, str]:
    """Gives a text's digest, which only letter case and spacing leave as it is, and its copy key."""
    words = " ".join(normalised("NFC", text).casefold().split())
    near, exact = copy_forms(text)
    copy_key = near and f"{keyed_hash(secret, near)}:{keyed_hash(secret, exact)[:8]}"
    return words and keyed_hash(secret, words), copy_key


def copy_forms(text: str) -> tuple[str, str]:
    """Near copies share the first, and exact copies both."""
    return near_form(text), exact_form(text)


def near_form(text: str) -> str:
    """The text without letter case, spacing, typography, final full stop or a page's revision stamp."""
    text = plain_characters(text).casefold()
    if len(text) > _SHORTEST_PAGE and len(body := _without_stamps(text.strip())) >= _SHORTEST_PAGE:
        text = body
    text = _BULLET.sub("", " ".join(text.split()))
    if "**" in text:
        text = _BOLD.sub(r"\1", text)
    if len(text) > 2 and text[0] == text[-1] == '"' and text.count('"') == 2:
        text = text[1:-1].strip()
    head, tail = text[:-_MARGIN], text[-_MARGIN:]
    tail = tail.rstrip("!") if _EXCLAIMED.search(tail) else _FINAL_STOP.sub("", tail)
    return _NEEDLESS_SPACE.sub("", _DASH.sub("-", head + tail))


def exact_form(text: str) -> str:
    """What exact copies share beside their near form: stamps, emphasis, and capitals that start no word."""
    return "".join(_CAPITALISED.sub(_without_capital, plain_characters(text)).split()).translate(_LEVELLED)


def _without_capital(word: re.Match[str]) -> str:
    """A word with other capitals keeps its first: MW is not mW."""
    rest = word[0][1:]
    return word[0].casefold()[:1] + rest if rest == rest.lower() else word[0]


def plain_characters(text: str) -> str:
    """The text with one form of each letter, digit, quote and dash, and no invisible characters."""
    if text.isascii():
        return text
    return normalised("NFC", "".join(map(_plain, text)))


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if category == "Pd":
        return "-"
    if category == "Nd":
        return str(unicodedata.decimal(character))
    # Not NFKC throughout, which would turn 10² into 102.
    ligature = "\ufb00" <= character <= "\ufb06"
    if ligature or unicodedata.decomposition(character).startswith(("<wide>", "<narrow>")):
        return unicodedata.normalize("NFKC", character)
    return character


def _without_stamps(page: str) -> str:
    page = _STAMP_LINE.sub("", _OPENING_STAMP.sub("", page))
    return page[:-_MARGIN] + _CLOSING_STAMP.sub("", page[-_MARGIN:])


# Letters. Ranking looks for a query's stems and runs of characters in a memory's plain text.

STEM = 4
"""Letters; enough to tell words apart, and few enough to pass over endings."""
_LONGEST = 2000  # characters read of a text, which bounds the time
# From here on, scripts pack about a syllable into each character, and most use no spaces.
_DENSE = "\u2e80"
_ASCII_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation + string.whitespace, " "))
_PUNCTUATION = re.compile(
    f"[{re.escape(string.punctuation)}\\s¡¿«»،؛؟।॥\u2010-\u2027\u3001-\u3003\u3008-\u3011]"
)
_MAY_BE_SEVERAL = re.compile(f"[{UNSPACED}{_DENSE}-\U0010ffff]")


def plain(text: str) -> str:
    """Lower case, with spaces for punctuation and at both ends. Of a long text, only the two ends."""
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]} {text[-_LONGEST // 2 :]}"
    if text.isascii():
        return f" {text.lower().translate(_ASCII_PUNCTUATION)} "
    return f" {_PUNCTUATION.sub(' ', normalised('NFKC', text).casefold())} "


memoised_plain = memoised(plain)


def stem(word: str) -> str:
    """Gives what to look for in a plain text to find this word, whatever its ending."""
    return f" {word} "[: STEM + 1]


def width(text: str) -> int:
    """Gives about the number of letters that the text would take in an alphabet."""
    return len(text) if text.isascii() else len(text) + 2 * sum(each >= _DENSE for each in text)


def may_be_several(word: str) -> bool:
    """Says whether a word's script may run words together, or join particles to them."""
    return not word.isascii() and bool(_MAY_BE_SEVERAL.search(word))


def content_words(words: list[str]) -> list[str]:
    return [word for word in words if word not in FILLER] or words


def runs(words: list[str], length: int) -> list[str]:
    """Each run of `length` characters, or of two fewer in a dense script."""
    text = f" {' '.join(words)} "
    if text.isascii():
        return [text[start : start + length] for start in range(len(text) - length + 1)]
    sizes = (length - 2 if character >= _DENSE else length for character in text)
    return [text[start : start + size] for start, size in enumerate(sizes) if start + size <= len(text)]


# Terms, each weighted by how much it says. Answers, follow-ups and corrections are read by them.

_RUN_TOGETHER = f"{UNSPACED}\uac00-\ud7a3"  # with Hangul, which joins particles to its words
_WORD = re.compile(f"[{_RUN_TOGETHER}]+|(?:[^\\W_{_RUN_TOGETHER}]|[{INDIC}])+")
_ASCII_WORD = re.compile("[a-z0-9]+")
_SPACED_WORD = re.compile(f"[^\\W_{_RUN_TOGETHER}]{{2,}}")
_FIRST_WORD = re.compile(r"(?:^|[.!?:] )[^\W\d]+", re.MULTILINE)
_IS_RUN = re.compile(f"[{_RUN_TOGETHER}]")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0655]")
_THOUSANDS = re.compile(r"[,.](?<=\d.)(?=\d{3}(?!\d))")  # "1,200" is 1200, and not 1 and 200
_COMMON_WEIGHT = 0.1
_STRADDLING = 0.3  # where no spaces show the words, about this much of the weight is in runs across two
_LONG_STEM = 6  # letters

TELLING = 0.15
"""A weight that no common word exceeds."""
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
    """Like `unaccented`, and with one form of each number."""
    return unaccented(_THOUSANDS.sub("", text))


def unaccented(text: str) -> str:
    """Lower case, without accents, and with one form of each character."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", normalised("NFKD", text.replace("\u2019", "'").casefold()))
    return normalised("NFC", bare)


def words_of(text: str) -> list[str]:
    """The words of a folded text. A run of a script without spaces counts as one."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


@partial(memoised, longest=1000)
def terms_of(text: str) -> Terms:
    # Any word has a capital at the start of a sentence.
    return terms_in(words_of(folded(text)))._replace(names=names_in(_FIRST_WORD.sub(" ", text)))


def overlap(first: str, second: str) -> float:
    """The weight of the telling terms that two texts share."""
    theirs = terms_of(second).weights
    return sum(
        weight for term, weight in terms_of(first).weights.items() if term in theirs and weight > TELLING
    )


def names_in(text: str) -> frozenset[str]:
    """The terms of the capitalised words and the longer numbers of a text that is not yet folded."""
    marked = [
        word
        for word in _SPACED_WORD.findall(_THOUSANDS.sub("", text))
        if word[0].isupper() or word[0].isdigit()
    ]
    return frozenset(
        _stems(word[:30])[-1][0] for word in words_of(folded(" ".join(marked))) if word not in COMMON
    )


def is_of_long_word(term: str) -> bool:
    return len(term) > _LONG_STEM and term.endswith("-")


def terms_in(words: Sequence[str]) -> Terms:
    """The terms of words that are already split."""
    weights: dict[str, float] = {}
    units: list[str] = []
    straddling = 0.0
    for word in words:
        if word.isascii() or not _IS_RUN.match(word):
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


COMMON = frozenset(folded(COMMON_WORDS).split())


@partial(text_cache, size=16384)
def _stems(word: str) -> tuple[Term, ...]:
    """A short and a long beginning, so that two forms of one word match in part."""
    if word in COMMON:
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
