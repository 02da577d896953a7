"""Whether a correction replaces a memory, as far as their words show it.

It is certain only where both speak of one subject and cannot both be true: one denies the other, or they
give different values for something that has only one. Any weaker sign is a doubt.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ..._ranking.text import is_question
from .conflicts import OPPOSITES, SINGLE_VALUED, Replaces, conflict, denies, kin, subject
from .copies import canonical
from .doubts import may_both_hold
from .rewordings import rewords
from .statements import NAME, NUMBER, Statement, Word, is_unspaced, other_pronoun, parts_of, read

_LONGEST = 2000  # characters; a longer text is a page, of which one fact replaces at most a part
_NOT_ONLY_ME = frozenset({"we", "our", "us", "you", "your", "user", "wir", "我们", "你", "用户"})


@dataclass(frozen=True, kw_only=True)
class Setting:
    """What is known of a correction beside its text."""

    query: str = ""
    speaker: Collection[str] = ()
    """The names that "I" stands for."""
    used: bool = False
    """Whether the answer that is being corrected drew on the memory."""
    first: bool = False
    """Whether it was shown first, where no memory is known to have been used."""
    close: bool = False
    """Whether an embedding model finds it the closest to the correction."""


def restates(correction: str, memory: str) -> bool:
    """Whether the memory says what the correction does, and nothing more."""
    if canonical(correction) == canonical(memory):
        return True
    return rewords(correction, memory) and rewords(memory, correction) and not _unshared(correction, memory)


def affirms(correction: str, memory: str, setting: Setting) -> bool:
    """Like `restates`, but "I am back in Lisbon" also affirms its speaker's "Ana lives in Lisbon"."""
    old, stated = read(memory), read(correction)
    if is_question(correction) and not is_question(memory):
        return False
    if restates(correction, memory):
        return True
    if not stated.words or len(old.clauses()) != 1 or "ONCE" in old.roles:
        return False
    for new in _claims(stated):
        ours, theirs, sure = _about_one_subject(old, new, setting)
        same = [word.key for word in _as_state(ours, theirs)] == [
            word.key for word in _as_state(theirs, ours)
        ]
        if sure and ours and same and denies(old) == denies(new) and "ONCE" not in new.roles:
            return True
    return False


def replaces(correction: str, memory: str, setting: Setting) -> Replaces:
    whole, stored = read(correction), read(memory)
    if max(len(correction), len(memory)) > _LONGEST:
        return (
            Replaces.FOR_LACK_OF_BETTER if setting.used and not restates(correction, memory) else Replaces.NO
        )
    if not whole.words or not stored.words or affirms(correction, memory, setting):
        return Replaces.NO
    clauses = _claims(stored)
    found = max(_compare(old, new, setting) for old in clauses for new in _claims(whole))
    if "ALSO" in whole.roles:
        return Replaces.NO if found < Replaces.YES else Replaces.MAYBE
    # The rest of a longer memory may be true, and a question states nothing.
    unsure = len(clauses) > 1 or is_question(correction)
    return min(found, Replaces.MAYBE) if unsure else found


def gist(text: str, speaker: str) -> str:
    """Gives a form that "I moved to Porto" shares with its speaker's "Ana lives in Porto"."""
    statement = read(text)
    keys = ["live" if word.key == "move" else word.key for word in statement.words]
    name = [word.key for word in read(speaker).words]
    if keys[: len(name)] == name:
        keys = keys[len(name) :]
    return (
        " ".join([*keys, *sorted(statement.roles & {"NOT", "OVER", "ONCE", "THEY"})]) if len(keys) > 1 else ""
    )


def about_another(correction: str, memory: str, setting: Setting) -> bool:
    """Whether the two plainly speak of different people."""
    old, new = read(memory), read(correction)
    if not old.words or not new.words:
        return False
    ours, theirs, _ = _about_one_subject(old, new, setting)
    if not ours or not theirs:
        return False
    named = all(subject(each) and each[0].written.istitle() for each in (ours, theirs))
    apart = named and ours[0].key not in new.keys and theirs[0].key not in old.keys
    return kin(ours) != kin(theirs) or (
        apart and [word.key for word in ours[1:2]] == [w.key for w in theirs[1:2]]
    )


def is_personal(text: str) -> bool:
    """Whether it says "I" or "my", which only the speaker's own scope can make sense of."""
    return any("SELF" in word.after and word.markers.isdisjoint(_NOT_ONLY_ME) for word in read(text).words)


def asks_about_another(query: str, fact: str) -> bool:
    """Whether a query has a name, a number or a relative that the fact lacks."""
    known = read(fact).keys
    return any(word.kind in (NAME, NUMBER, "kin") and word.key not in known for word in read(query).words)


def _unshared(one: str, other: str) -> frozenset[str]:
    return read(one).parts ^ read(other).parts


def _claims(statement: Statement) -> list[Statement]:
    """Its clauses, each completed from the first: "Ana lives in Porto, not Lisbon" makes two claims."""
    first, *rest = statement.clauses()
    objects = "NOT" in statement.grammar[0] and first.words[0].clause > 0  # "No, ..."
    shared = frozenset({"NOW"} if objects or "NOW" in statement.roles else ())
    claims = [replace(first, grammar=(first.roles | shared,))]
    for clause in rest:
        words = clause.words
        if len(words) < len(first.words) and not words[0].after & {"SELF"}:
            value = not clause.roles & {"BE", "THEY"} and (denies(clause) or denies(first))
            value = value and words[0].key not in first.keys | SINGLE_VALUED
            words = (*(_before_value(first.words, len(words)) if value else subject(first.words)), *words)
        claims.append(replace(clause, words=words, grammar=(clause.roles | shared,)))
    return claims


def _before_value(words: Sequence[Word], size: int) -> Sequence[Word]:
    """Up to the last phrase, as in "we deploy (with GitHub Actions)"; else without the last `size` words."""
    return words[: next((n for n in range(len(words) - 1, 0, -1) if words[n].after - {"NOT", "OF"}), -size)]


def _about_one_subject(
    old: Statement, new: Statement, setting: Setting
) -> tuple[Sequence[Word], Sequence[Word], bool]:
    """Both statements' words, less a name for which the other has "I" or "she", and whether that is sure."""
    speaker = {word.key for name in setting.speaker for word in read(name).words}
    ours, theirs = old.words, new.words
    if ours[0].key == theirs[0].key:
        return ours, theirs, not other_pronoun(ours[0], theirs[0])
    our_name, their_name = subject(ours), subject(theirs)
    if their_name and their_name[0].key in speaker and (not our_name or "SELF" in ours[0].after):
        own = "SELF" in ours[0].after or ours[0].key in SINGLE_VALUED | OPPOSITES
        return ours, theirs[len(their_name) :], own or (setting.used and "THEY" not in ours[0].after)
    if their_name and len(theirs) > 1 and theirs[1].key == ours[0].key and not our_name:
        return ours, theirs[1:], setting.used
    if our_name and theirs[0].after & {"SELF", "THEY"}:
        asked = our_name[0].key in read(setting.query).keys
        sure = asked if "THEY" in theirs[0].after else our_name[0].key in speaker
        if sure or asked or setting.used or setting.first:
            return ours[len(our_name) :], theirs, sure
    return ours, theirs, True


def _as_state(words: Sequence[Word], other: Sequence[Word]) -> list[Word]:
    """Reads "moved to" as where something now is, with the verb that the other statement has for that."""
    verb = next((word for word in other if word.key in ("live", "start")), None)
    if any(word.key == "move" for word in other):
        return list(words)
    return [verb or word if word.key == "move" else word for word in words if verb or word.key != "move"]


def _compare(old: Statement, new: Statement, setting: Setting) -> Replaces:
    ours, theirs, sure = _about_one_subject(old, new, setting)
    ours, theirs = _with_subject_apart(ours, theirs), _with_subject_apart(theirs, ours)
    ours, (theirs, origin) = _as_state(ours, theirs), _split_origin(_as_state(theirs, ours))
    if not ours or not theirs or kin(ours) != kin(theirs) or _other_name(ours[0], theirs[0]):
        return Replaces.NO
    if "ONCE" in old.roles - new.roles:
        return (
            Replaces.NO
            if "BE" not in new.roles or not setting.used
            else _by_setting(ours, theirs, new, setting)
        )
    if "ONCE" in new.roles - old.roles and not new.roles & {"NOW", "NOT"}:
        # "Ana used to live in Lisbon" ends "Ana lives in Lisbon", and "was promoted" may end anything.
        return Replaces.MAYBE if old.keys <= new.keys else _by_setting(ours, theirs, new, setting)
    found = conflict(ours, theirs, old, new, setting.query, marked=setting.used and "NOW" in new.roles)
    if found is None and origin and origin <= old.keys and "move" not in new.keys:
        found = Replaces.MAYBE  # "switched from Vim to Emacs"
    # Without a vocabulary, the order of the words cannot show that both hold.
    if found is None or (found == Replaces.NO and not new.known_language):
        return _by_setting(ours, theirs, new, setting)
    sure = sure and not may_both_hold(ours, theirs, old, new) and not _moves_elsewhere(old, new, setting)
    return found if sure else min(found, Replaces.MAYBE)


def _moves_elsewhere(old: Statement, new: Statement, setting: Setting) -> bool:
    """Whether nothing shows that "moved" is about a home: one also moves to Linux, or to another firm."""
    aimed = setting.used or setting.first or setting.close or "live" in read(setting.query).keys
    moved = any(word.written in ("move", "moves", "moved") for word in new.words)
    return moved and "live" in old.keys - new.keys and not aimed


def _with_subject_apart(words: Sequence[Word], other: Sequence[Word]) -> Sequence[Word]:
    """Without spaces, a subject runs into its verb, unless a negation between them shows where it ends."""
    if not words or not other or not is_unspaced(start := other[0].key) or len(start) < 2:
        return words
    first = words[0]
    if not (rest := first.key.removeprefix(start)) or rest == first.key:
        return words
    nothing: frozenset[str] = frozenset()
    verb = first._replace(key=rest, written=rest, after=nothing, markers=nothing)
    return [first._replace(key=start, written=start), verb, *words[1:]]


def _by_setting(ours: Sequence[Word], theirs: Sequence[Word], new: Statement, setting: Setting) -> Replaces:
    """Where the words neither conflict nor plainly agree: is this what the correction was aimed at?"""
    topic = {part for word in ours[len(subject(ours)) :] for part in parts_of(word)} - OPPOSITES
    on_topic = any(topic.intersection(parts_of(word)) for word in theirs)
    if ours[0].markers == {"the"} and "i" in theirs[0].markers:
        one_subject = on_topic  # "I moved" is not about "the shop"
    elif is_unspaced(ours[0].key) and len(ours[0].key) > 2:
        one_subject = ours[0].key[:3] == theirs[0].key[:3] or not subject(theirs)
    else:
        unnamed = not subject(theirs) or len(theirs) == 1
        one_subject = ours[0].key == theirs[0].key or unnamed or (on_topic and not subject(ours))
    asked = any(word.key in read(setting.query).keys for word in ours[len(subject(ours)) :])
    objects = bool(new.roles & {"NOW", "NOT", "OVER"})
    aimed = (
        setting.used
        or setting.close
        or (setting.first and (asked or objects) and (on_topic or asked or ours[0].key == theirs[0].key))
    )
    return Replaces.FOR_LACK_OF_BETTER if aimed and one_subject else Replaces.NO


def _split_origin(words: list[Word]) -> tuple[list[Word], set[str]]:
    """Takes "from Lisbon" out of "moved from Lisbon to Porto"."""
    start = next((n for n, word in enumerate(words) if word.key == "from"), len(words))
    end = next((n for n in range(start + 2, len(words)) if "AT" in words[n].after), None)
    if end is None:
        return words, set()
    return words[:start] + words[end:], {word.key for word in words[start + 1 : end]}


def _other_name(ours: Word, theirs: Word) -> bool:
    """Jan and Jane have one stem."""
    names = ours.written.istitle() and theirs.written.istitle() and ours.key == theirs.key
    return names and ours.written.removesuffix("s") != theirs.written.removesuffix("s")
