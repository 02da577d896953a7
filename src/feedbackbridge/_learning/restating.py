"""Compares two short statements word by word. It knows function words, and nothing of what facts mean."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import partial
from itertools import dropwhile, takewhile
from typing import NamedTuple

from .._model.text import COMMON, INDIC, UNSPACED, folded, is_question, memoised, plain_characters
from .._model.vocabulary import COMMON_CHARACTERS, NEGATIONS, TURNING

LONGEST = 600
"""A longer text is a page of many facts, and is not compared."""

_LETTER = f"(?:[^\\W_{UNSPACED}]|[\u0300-\u036f{INDIC}])"
_TOKEN = re.compile(rf"(?P<stop>[.!?;:,\n](?!\w)|\n)|[{UNSPACED}]|-?\d+(?:[.,:]\d+)+|{_LETTER}+")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_CONTRACTED = re.compile(r"\b(?:\w+n ?'t|can ?not)\b", re.IGNORECASE)
_NEGATIONS, _TURNING = frozenset(folded(NEGATIONS).split()), frozenset(TURNING.split())
_FUNCTION_WORDS = COMMON - _TURNING | {
    # Hiragana spell words, and the endings that deny, as well as particles.
    each
    for each in COMMON_CHARACTERS
    if not "\u3041" <= each <= "\u3096"
}
_SELF = ("i", "my", "user", "s")
_LONGEST_SPAN = 4
# Chosen on pairs from PersonaChat (Zhang et al., 2018) and SemAntoNeg (Vahtola et al., 2022).
_LEAST_KEPT = 0.6
_MOST_ADDED = 6
_SUBJECTS_REACH = 2


class Word(NamedTuple):
    key: str
    clause: int
    is_value: bool
    """A number, or a name as far as a capital shows that."""

    @property
    def is_number(self) -> bool:
        return any(map(str.isdigit, self.key))

    @property
    def tells(self) -> bool:
        return self.is_value or not (self.key in _FUNCTION_WORDS or self.key in _NEGATIONS)


class Relation(Enum):
    """How a text differs from a known statement."""

    CONFLICTS = auto()
    """It is the statement with one span changed."""
    OTHER_SUBJECT = auto()
    """That span is the subject, so both may well be true: "Ana lives in Porto", "Ben lives in Porto"."""


@partial(memoised, longest=LONGEST)
def _words(text: str) -> tuple[Word, ...]:
    words: list[Word] = []
    clause = 0
    for token in _TOKEN.finditer(_CONTRACTED.sub("not", plain_characters(text))):
        if token["stop"]:
            clause += 1
        else:
            opens = not words or words[-1].clause != clause
            is_name = token[0][0].isupper() and not opens and token[0] != "I"
            words.append(Word(folded(token[0]), clause, is_name or any(map(str.isdigit, token[0]))))
    return tuple(words)


@partial(memoised, longest=LONGEST)
def _stems(text: str) -> frozenset[str]:
    telling = (word for word in _words(text) if word.tells)
    return frozenset(word.key if word.is_number else word.key.removesuffix("s")[:4] for word in telling)


def names_another(query: str, text: str) -> bool:
    """Says whether the query has a name or a number that the text lacks."""
    known = {word.key for word in _words(text[:LONGEST])}
    return any(word.is_value and word.key not in known for word in _words(query[-LONGEST:]))


def relation(known: str, text: str, names: Collection[str] = ()) -> Relation | None:
    """Gives None unless `text` is the statement with one span changed. `names` may be their subject."""
    if max(len(known), len(text)) > LONGEST or is_question(text):
        return None
    subjects = {*_SELF, *(word.key for name in names for word in _words(name[:LONGEST]))}
    old, new = _said_of(subjects, _words(known)), _said_of(subjects, _words(text))
    start = _same_start(old, new)
    end = _same_start(old[start:][::-1], new[start:][::-1])
    was, now = old[start : len(old) - end], new[start : len(new) - end]
    kept = [*old[:start], *old[len(old) - end :]]
    telling = [word for word in kept if word.tells and word.key not in subjects]
    # Too little stays the same in "Ana has a dog" and "Ana has a nut allergy".
    longest = min(len(kept) + 1, _LONGEST_SPAN) if telling else 1
    if not (kept and 0 < len(was) <= longest and 0 < len(now) <= longest and _are_alike(was, now)):
        return None
    if start:
        return Relation.CONFLICTS
    return Relation.OTHER_SUBJECT if telling else None


def _said_of(subjects: Collection[str], words: Sequence[Word]) -> list[Word]:
    """Leaves out the speaker, whom a memory names and a person calls "I", and the word for "now" too."""
    return [word for word in dropwhile(lambda word: word.key in subjects, words) if word.key != "now"]


def _are_alike(was: Sequence[Word], now: Sequence[Word]) -> bool:
    """Says whether two spans can fill one slot: both are names, numbers or single words."""
    if not all(span[0].tells and span[-1].tells and span[0].clause == span[-1].clause for span in (was, now)):
        return False
    # A word in common lies between two changed spans.
    if {word.key for word in was} & {word.key for word in now} or was[0].is_number != now[0].is_number:
        return False
    if _IS_UNSPACED.match(was[0].key + now[0].key):
        return abs(len(was) - len(now)) <= 1
    return len(was) == len(now) == 1 or all(word.is_value for word in (was[0], was[-1], now[0], now[-1]))


def _same_start(ours: Sequence[Word], theirs: Sequence[Word]) -> int:
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next(
        (n for n, (one, other) in pairs if not _is_inflected(one, other)), min(len(ours), len(theirs))
    )


def rewords(statement: str, text: str) -> bool:
    """Says whether `text` makes the statement again, with no sign of being its denial or another fact."""
    if len(statement) > LONGEST or len(text) > min(LONGEST, 100 + 3 * len(statement)) or is_question(text):
        return False
    ours, theirs = _stems(statement), _stems(text)
    if len(ours & theirs) < _LEAST_KEPT * len(ours):
        return False  # most pairs end here, before any word is matched
    old, new = _words(statement), _words(text)
    needed = [word for word in old if word.tells]
    places = _places(needed, new)
    found = [place for place in places if place is not None]
    if not found or len(found) < _LEAST_KEPT * len(needed):
        return False
    clauses = {new[place].clause for place in found}
    if _denials(old, {word.clause for word in needed}) != _denials(new, clauses):
        return False
    about = [n for n, word in enumerate(new) if word.clause in clauses]
    added = [n for n in about if new[n].tells and n not in found]
    # A bare name, such as a graph's node, claims nothing that a sentence about it could repeat.
    if all(word.is_value for word in old[1:]) and any(len(old) == 1 or n > max(found) for n in added):
        return False
    # In a language whose function words we lack, any added word may be a negation.
    room = _MOST_ADDED if any(not new[n].tells for n in about) else 0
    if len(added) > room or any(new[n].key in _TURNING for n in added if n < max(found)):
        return False
    # Words just before what is said of the subject may change that subject: "Ana's sister lives in Lisbon".
    claim = sorted(found)[needed[0] is old[0] and len(found) > 1]
    if any(claim - _SUBJECTS_REACH <= n < claim or new[n].is_value for n in added):
        return False
    # One word for another: "on" and "off". At the end, even a function word is the point: "plan a".
    differ = [pair for pair in zip(old, new, strict=False) if not _is_same(*pair)]
    if len(old) == len(new) and len(differ) == 1:
        [(was, now)] = differ
        if added or (was.tells and now.tells) or now is new[-1]:
            return False
    return _only_shortens(old, needed, places, added) and not _swaps_roles(old, needed, places)


def _only_shortens(
    old: Sequence[Word], needed: Sequence[Word], places: Sequence[int | None], added: Sequence[int]
) -> bool:
    """Says whether the words that are gone were left out in passing, with nothing in their place."""
    for at, word in enumerate(needed):
        if places[at] is None:
            before = max((place for place in places[:at] if place is not None), default=-1)
            after = next((place for place in places[at:] if place is not None), None)
            # The subject or the end may be the very part that was false.
            if after is None or word is old[0] or word.is_value or any(before < n < after for n in added):
                return False
    return True


def _places(needed: Sequence[Word], words: Sequence[Word]) -> list[int | None]:
    places: list[int | None] = []
    for word in needed:
        places.append(
            next((n for n, each in enumerate(words) if n not in places and _is_same(word, each)), None)
        )
    return places


def _is_inflected(one: Word, other: Word) -> bool:
    """Says whether two words are equal, but for an s at the end."""
    plain = not (one.is_value or other.is_value)
    return one.key == other.key or (plain and (one.key == f"{other.key}s" or other.key == f"{one.key}s"))


def _is_same(one: Word, other: Word) -> bool:
    """An ending may be added to a word, but not to a name: Jan is not Jane."""
    if one.key == other.key or one.is_value or other.is_value:
        return one.key == other.key
    stem = sum(1 for _ in takewhile(bool, map(str.__eq__, one.key, other.key)))
    endings = {one.key[stem:], other.key[stem:]}
    if all(len(each) == 1 for each in endings) or endings == {"s", "ed"}:
        return False  # often another tense: "lives" and "lived", "works" and "worked"
    shorter, longer = sorted((len(one.key), len(other.key)))
    return _is_inflected(one, other) or stem >= max(4, shorter - 1, longer - 3)


def _denials(words: Sequence[Word], clauses: Collection[int]) -> int:
    return sum(word.key in _NEGATIONS for word in words if word.clause in clauses)


def _swaps_roles(old: Sequence[Word], needed: Sequence[Word], places: Sequence[int | None]) -> bool:
    """Who owes whom, and which number belongs to what. The first word may be a name, though it seems none."""
    named = [at or 0 for word, at in zip(needed, places, strict=True) if word.is_value or word is old[0]]
    return named != sorted(named)
