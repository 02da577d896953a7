"""Reads a text into its content words, and the little grammar that tells agreement from conflict."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from ..._model.caching import cached_property
from . import vocabulary
from .copies import plain_characters

LONGEST = 4000
"""Characters. A longer text is compared only as a copy."""

NUMBER, NAME, WORD = "number", "name", "word"
_LETTERS = ("a", "d", "i", "m")
_PAST_STATES = ("lived", "worked", "liked", "loved")
_KIN_BY_MEANING = ("mother", "father", "child")

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0970-\u0dff])"
_TOKEN = re.compile(
    rf"""[a-z\d][\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)+ | [a-z]+-?\d[a-z\d]*(?:\.\d+)*
       | (?:(?<!\w)[-+.])?\d+(?:[.,:/-]\d+)* | {_LETTER}+(?:\+\+|\#)?
       | [{_UNSPACED}]+ | [$€£¥%<>] | [.,;!?\n]""",
    re.VERBOSE | re.IGNORECASE,
)
_CONTRACTED_NOT = re.compile(r"\b(?:ca|wo|(\w+?))n ?'t\b|\b(do|does|did|is)nt\b", re.IGNORECASE)
_OPPOSITE = re.compile(rf"\b((?:is|are)(?: now| not)?) ({'|'.join(vocabulary.ENGLISH_OPPOSITES)})\b")
# "No I like tea" objects to what was said before, and denies nothing.
_OPENING_NO = re.compile(r"\A\W*no(?= (?:i|we|you|he|she|it|they|my|our|the|that)\b)", re.IGNORECASE)
_CLOCK = re.compile(r"(?<=\d)(?::00)? ?([ap])\.?m\b", re.IGNORECASE)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_KANA = re.compile("[\u3040-\u30ff]")
_HIRAGANA = re.compile("[\u3040-\u309f]")
_HAN_NUMBER = "[〇零一二两三四五六七八九十百千万]+(?=[点时時岁歳个人天日月年元円楼层階号次本])"
_ENGLISH_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ism|ist|ed|er|es|(?<!s)s|ly|y|e)$")
_DOUBLED = re.compile(r"(\w)\1$")
_OTHER_ENDING = re.compile(
    r"(?<=\w{3})(?:[aeo]s|e[nmrt]|[aeios]|ами|ого|[ыиоа][йем]|ая|ую|[аеиоуыяю])$|(?<=\w)(?:에서|으로|[은는이가을를에의로])$"
)


class Word(NamedTuple):
    key: str
    """Equal for forms of one word, and for words of one meaning."""
    kind: str
    """NUMBER, NAME, WORD, or a class of the vocabulary, such as "day"."""
    written: str
    after: frozenset[str]
    """The grammar since the content word before it."""
    markers: frozenset[str]
    """The words of that grammar, such as "at" or "she"."""
    clause: int


@dataclass(frozen=True)
class Statement:
    words: tuple[Word, ...]
    grammar: tuple[frozenset[str], ...]
    """The roles in each clause. A negation said twice is left out."""
    known_language: bool

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(word.key for word in self.words)

    @cached_property
    def parts(self) -> frozenset[str]:
        """Like `keys`, but by character where a script has no spaces to tell words by."""
        return frozenset(part for word in self.words for part in parts_of(word))

    @cached_property
    def roles(self) -> frozenset[str]:
        return frozenset().union(*self.grammar)

    def clauses(self) -> list["Statement"]:
        """Those that have content."""
        numbers = dict.fromkeys(word.clause for word in self.words)
        return [
            Statement(tuple(w for w in self.words if w.clause == n), (self.grammar[n],), self.known_language)
            for n in numbers
        ]


def parts_of(word: Word) -> Sequence[str]:
    return word.key if word.kind == WORD and is_unspaced(word.key) else (word.key,)


def other_pronoun(one: Word, other: Word) -> bool:
    """Whether the words follow pronouns for different people: "I" and "she", or "he" and "she"."""
    if {"SELF", "THEY"} <= one.after ^ other.after:
        return True
    return "THEY" in one.after & other.after and not one.markers & other.markers - {
        "is",
        "has",
        "does",
        "not",
    }


def is_unspaced(text: str) -> bool:
    return _IS_UNSPACED.match(text) is not None


def read(text: str) -> Statement:
    """The statement that a text makes. The same memories come back search after search, hence the cache."""
    return _read_short(text) if len(text) <= 500 else _read_long(text[:LONGEST])


def _read(text: str) -> Statement:
    text = _CONTRACTED_NOT.sub(r"\1\2 not", _OPENING_NO.sub("No,", plain_characters(text)))
    text = _OPPOSITE.sub(lambda found: f"{found[1]} not {vocabulary.ENGLISH_OPPOSITES[found[2]]}", text)
    tokens, table = _tokens_and_table(_CLOCK.sub(lambda found: f" {found[1].lower()}mclock", text))
    words: list[Word] = []
    grammar: list[set[str]] = [set()]
    since: dict[str, str] = {}
    opening, known = True, False
    for written, entry in _entries(tokens, table):
        known = known or entry is not None
        role = "AND" if written in ".,;!?\n" else entry[0] if entry else ""
        if written == "Will" or (len(written) == 1 and written.isupper() and not opening and role != "SELF"):
            role, entry = "", None  # a name, as in "plan A"
        if role in ("AND", "OVER"):
            grammar.append(set())
            since = {}
        if role == "NOT":
            grammar[-1] ^= {role}
        elif role.isupper():
            grammar[-1].add(role)
        if role.isupper():
            since[written.casefold()] = role
        else:
            if written.casefold() in _PAST_STATES:
                grammar[-1].add("ONCE")
            key, kind = entry or _key_and_kind(written, table, opening)
            words.append(
                Word(key, kind, written, frozenset(since.values()), frozenset(since), len(grammar) - 1)
            )
            since = {}
        opening = written in ".!?\n"
    return Statement(tuple(words), tuple(map(frozenset, grammar)), known)


_read_short, _read_long = lru_cache(maxsize=4096)(_read), lru_cache(maxsize=128)(_read)

_Entry = tuple[str, str]  # a role or a key, and a kind
_Table = dict[str, _Entry]


@cache
def _table(language: str) -> _Table:
    table: _Table = {}
    for line in (vocabulary.OTHER_NEGATIONS + language).splitlines():
        head, *words = line.split() or [""]
        for word in words:
            if head.startswith("+"):
                table[word] = (word, head[1:])
            else:
                kind = NUMBER if head.isdecimal() else "kin" if head in _KIN_BY_MEANING else WORD
                table[word] = (head, table[head][1] if head in table else kind)
    return table


def _tokens_and_table(text: str) -> tuple[list[str], _Table]:
    tokens = _TOKEN.findall(text)
    if _IS_UNSPACED.search(text):
        language = vocabulary.JAPANESE if _KANA.search(text) else vocabulary.CHINESE
        split = _splitter(language).split
        pieces = [piece for each in tokens for piece in (split(each) if is_unspaced(each) else [each])]
        # One hiragana on its own is a word's ending.
        return [p for p in pieces if p and (p in _table(language) or not _HIRAGANA.fullmatch(p))], _table(
            language
        )
    # Capitalised words do not count: Ben is a name more often than it is Dutch.
    present = set(tokens)
    return tokens, max(map(_table, vocabulary.SPACED), key=lambda table: len(table.keys() & present))


@cache
def _splitter(language: str) -> re.Pattern[str]:
    known = sorted(filter(is_unspaced, _table(language)), key=len, reverse=True)
    return re.compile(
        f"({'|'.join(w for w in known if len(w) > 1)}|{_HAN_NUMBER}|[\u30a1-\u30ff]+|{'|'.join(known)})"
    )


def _entries(tokens: Sequence[str], table: _Table) -> Iterator[tuple[str, _Entry | None]]:
    """Each word or phrase, with what the vocabulary says of it."""
    folded, at = [token.casefold() for token in tokens], 0
    while at < len(tokens):
        size = next((n for n in (3, 2) if "_".join(folded[at : at + n]) in table), 1)
        phrase = "_".join(folded[at : at + size])
        entry = table.get(phrase)
        if entry is None and (singular := table.get(phrase.removesuffix("s"))) and singular[1] != WORD:
            entry = singular
        if (
            phrase in _LETTERS
            and folded[at + 1 : at + 2] in ([], ["."])
            and table is _table(vocabulary.ENGLISH)
        ):
            entry = None  # no article or pronoun, but a label, as in "plan a"
        yield " ".join(tokens[at : at + size]), entry
        at += size


def _key_and_kind(written: str, table: _Table, opening: bool) -> _Entry:
    folded = written.casefold()
    if "@" in folded or any(map(str.isdecimal, folded)):
        return re.sub(r",(?=\d{3}\b)|:00$", "", folded), NUMBER
    if len(folded) == 1 and folded.isascii() and folded.isalpha():
        return folded, NAME
    if not folded.strip("〇零一二两三四五六七八九十百千万"):
        return folded, NUMBER
    # A name gets one stem, whichever language a short text is taken for.
    if folded.isascii() and (table is _table(vocabulary.ENGLISH) or written[0].isupper()):
        stem = _DOUBLED.sub(r"\1", _ENGLISH_ENDING.sub("", _ENGLISH_ENDING.sub("", folded)))
    else:
        stem = _OTHER_ENDING.sub("", folded)
    return stem, NAME if written[0].isupper() and not opening else WORD
