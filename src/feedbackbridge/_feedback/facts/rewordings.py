"""Whether a text says again what a false one said."""

from collections import Counter
from itertools import pairwise

from .statements import (
    LONGEST,
    NAME,
    NUMBER,
    WORD,
    Statement,
    Word,
    is_unspaced,
    other_pronoun,
    parts_of,
    read,
)

# How many content words a rewording may add: fewer to a short text, and more to a long one.
_ADDED_WORDS = 5
_LEAST_KEPT = 0.6
_LONGEST_RATIO = 8
# Often left out or exchanged when a fact is put in other words.
_LIGHT_WORDS = frozenset({"like", "favourite", "go"})
# Their object mostly says as much. They may be left out, but not exchanged.
_IMPLIED_VERBS = "to eat, drink, play, listen, watch, read, drive, wear, spend, use, take, make, time"
# Beside these, the same words make another claim: "sent from the depot", "wants to be a teacher".
_TURNING_WORDS = frozenset({"from", "dislike", "move", "want", "afraid", "rarely"})


def rewords(false: str, text: str) -> bool:
    """Whether `text` has the content of `false`, and no sign of being another fact or the correction."""
    if not comparable(false, text):
        return False
    old, new = read(false), read(text)
    needed = old.parts - _LIGHT_WORDS - read(_IMPLIED_VERBS).keys or old.parts
    if not needed or len(needed & new.parts) < _LEAST_KEPT * len(needed):
        return False
    if not new.known_language or (len(old.parts) == 1 and not old.roles & {"SELF", "THEY"}):
        # Without a vocabulary, any added word may be a negation. And one word alone is a topic, not a claim.
        return old.parts == new.parts and not differs(old, new)
    added = frozenset().union(*(clause.parts for clause in _about(old, new))) - old.parts - _LIGHT_WORDS
    if len(added) > max(min(_ADDED_WORDS, 1 + 2 * len(needed)), len(needed) // 2):
        return False
    return _only_shortened(old, new) and not differs(old, new)


def _only_shortened(old: Statement, new: Statement) -> bool:
    """Whether the words that `new` lacks were left out in passing, and nothing stands in their place."""
    lost = [n for n, word in enumerate(old.words) if not new.parts.issuperset(parts_of(word))]
    if not lost:
        return True
    if any(not clause.parts & new.parts for clause in old.clauses()):
        return False  # the part left out may be the false one
    for n in lost:
        word = old.words[n]
        if word.kind != WORD or is_unspaced(word.key) or (n == 0 and word.written[0].isupper()):
            return False
        before = next((each.key for each in reversed(old.words[:n]) if each.key in new.keys), None)
        after = next((each.key for each in old.words[n:] if each.key in new.keys), None)
        for left, right in pairwise(new.words):
            stand_in = left if right.key == after else None
            # "The harbour depot" becomes "the depot at the airport".
            if left.key == before or (
                left.key == after and "AT" in right.after and not word.after & {"SELF"}
            ):
                stand_in = right
            if stand_in and left.clause == right.clause and _stands_for(stand_in, word, old):
                return False
    return True


def _stands_for(new_word: Word, lost: Word, old: Statement) -> bool:
    if new_word.key in old.keys:
        return False
    light = [word for word in (new_word, lost) if word.key in _LIGHT_WORDS]
    return not light or (len(light) == 1 and new_word.after == lost.after)


def _about(old: Statement, new: Statement) -> list[Statement]:
    """The clauses of `new` that speak of what `old` does."""
    topic = old.parts - _LIGHT_WORDS or old.parts
    return [clause for clause in new.clauses() if clause.parts & topic] or new.clauses()


def may_reword(false: str, text: str) -> bool:
    """Whether the words leave the question open, so that an embedder or a judge is worth asking."""
    if not comparable(false, text):
        return False
    old, new = read(false), read(text)
    lost = [word for word in old.words if not new.parts.issuperset(parts_of(word))]
    return bool(old.words and new.words) and all(word.kind == WORD for word in lost) and not differs(old, new)


def shares_words(false: str, text: str) -> bool:
    return not read(false).parts.isdisjoint(read(text).parts)


def swaps_one_word(false: str, text: str) -> bool:
    """Whether the two differ by one word for another. Embeddings put opposites as close as synonyms."""
    old, new = read(false), read(text)
    return len(old.keys - new.keys) == len(new.keys - old.keys) == 1


def comparable(false: str, text: str) -> bool:
    """A page that mentions a false fact among many others is not its rewording. This needs no reading."""
    return len(false) <= LONGEST and len(false) // _LONGEST_RATIO <= len(text) <= min(
        LONGEST, 100 + 3 * len(false)
    )


def differs(old: Statement, new: Statement) -> bool:
    """Whether `new` has another polarity, time, person, place, name or number."""
    about = _about(old, new)
    if _denied(old.clauses()) != _denied(about):
        return True
    if any("ONCE" in clause.roles for clause in about) and "ONCE" not in old.roles:
        return True
    added = [word for clause in about for word in clause.words if not old.parts.issuperset(parts_of(word))]
    if any(word.kind != WORD or word.key in _TURNING_WORDS for word in added):
        return True
    return _other_subject(old, new, added) or _other_spelling(old, new) or _roles_swapped(old, new)


def _denied(clauses: list[Statement]) -> int:
    return sum(bool(clause.roles & {"NOT", "OVER"}) for clause in clauses)


def _other_subject(old: Statement, new: Statement, added: list[Word]) -> bool:
    if not old.words or not new.words:
        return False
    ours, theirs = old.words[0], new.words[0]
    if other_pronoun(ours, theirs):
        return True
    # A sentence's first word may be a name, though its capital does not show it.
    named = theirs in added and theirs.written[0].isupper() and not theirs.after
    if named and ("SELF" in ours.after or (ours.written[0].isupper() and _same_but_for_first(old, new))):
        return True
    # "Ana's dog likes fish" is not about Ana.
    return any(word in added and "OF" in word.after for word in new.words[1:2]) and ours.key == theirs.key


def _same_but_for_first(old: Statement, new: Statement) -> bool:
    return [word.key for word in old.words[1:]] == [word.key for word in new.words[1:]]


def _other_spelling(old: Statement, new: Statement) -> bool:
    """Jan and Jane have one stem."""
    ours, theirs = _capitalised(old), _capitalised(new)
    return any(ours[key] != theirs[key] for key in ours.keys() & theirs.keys())


def _capitalised(statement: Statement) -> dict[str, str]:
    return {
        word.key: word.written.casefold().removesuffix("s")
        for word in statement.words
        if word.written[0].isupper()
        and word.kind in (NAME, WORD)
        and word.key[:3] == word.written[:3].casefold()
    }


def _roles_swapped(old: Statement, new: Statement) -> bool:
    """Who owes whom, and which number belongs to what."""
    ours, theirs = ([word.key for word in each.words] for each in (old, new))
    if Counter(ours) == Counter(theirs):
        moved = [n for n, key in enumerate(ours) if key != theirs[n]]
        if (
            len(moved) == 2
            and moved[1] - moved[0] > 1
            and old.words[moved[1]].after == new.words[moved[1]].after
        ):
            return True
    for kind in (NAME, NUMBER):
        keys = {word.key for word in (*old.words, *new.words) if word.kind == kind} & old.keys & new.keys
        if [key for key in ours if key in keys] != [key for key in theirs if key in keys]:
            return True
    return False
