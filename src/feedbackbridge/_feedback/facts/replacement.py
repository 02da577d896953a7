"""Whether a correction replaces a memory, as far as their words show it.

It is certain only where both speak of one subject and cannot both be true: one denies the other, or they
give different values for something that has only one. Any weaker sign is a doubt.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from .copies import canonical
from .rewordings import rewords
from .statements import NAME, NUMBER, WORD, Statement, Word, is_unspaced, other_pronoun, read

# What is said with one of these has one value at a time. One may like, own or speak any number of things.
_SINGLE_VALUED = frozenset(
    {"live", "work", "go", "favourite", "name", "born", "marry", "cost", "start", "close", "phone", "colour"}
)
_ONE_OF_A_KIND = frozenset({"wife", "husband", "partner", "boss", "manager", "mother", "father"})
_TIMES = frozenset({"day", "month", "season", "hour"})
_IRREGULAR_PAST = frozenset(
    {"ate", "bought", "flew", "met", "paid", "ran", "saw", "sold", "spent", "took", "went", "won"}
)
_LONGEST = 2000  # characters; a longer text is a page, of which one fact replaces at most a part
_OPPOSITES = frozenset({"like", "dislike"})


class Replaces(IntEnum):
    NO = 0
    FOR_LACK_OF_BETTER = 1
    """Only the setting points to it. That counts unless the words point to another memory."""
    MAYBE = 2
    YES = 3


@dataclass(frozen=True, kw_only=True)
class Setting:
    """What is known of a correction beside its text."""

    query: str = ""
    speaker: Collection[str] = ()
    """The names that "I" stands for."""
    used: bool = False
    """Whether the answer that is being corrected drew on the memory."""
    first: bool = False
    """Whether it was shown first, where no answer is known."""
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
    if restates(correction, memory):
        return True
    if not stated.words or len(old.clauses()) != 1 or "ONCE" in old.roles:
        return False
    for new in _claims(stated):
        ours, theirs, sure = _about_one_subject(old, new, setting)
        same = [word.key for word in _as_state(ours, theirs)] == [
            word.key for word in _as_state(theirs, ours)
        ]
        if sure and ours and same and _denies(old) == _denies(new) and "ONCE" not in new.roles:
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
    # The rest of a longer memory may be true.
    return min(found, Replaces.MAYBE) if len(clauses) > 1 else found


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
    named = all(_subject(each) and each[0].written.istitle() for each in (ours, theirs))
    apart = named and ours[0].key not in new.keys and theirs[0].key not in old.keys
    return _kin(ours) != _kin(theirs) or (
        apart and [word.key for word in ours[1:2]] == [w.key for w in theirs[1:2]]
    )


def asks_about_another(query: str, fact: str) -> bool:
    """Whether a query has a name, a number or a relative that the fact lacks."""
    known = read(fact).keys
    return any(word.kind in (NAME, NUMBER, "kin") and word.key not in known for word in read(query).words)


def _unshared(one: str, other: str) -> frozenset[str]:
    return read(one).parts ^ read(other).parts


def _denies(statement: Statement) -> bool:
    return bool(statement.roles & {"NOT", "OVER"})


def _claims(statement: Statement) -> list[Statement]:
    """Its clauses, each completed from the first: "Ana lives in Porto, not Lisbon" makes two claims."""
    first, *rest = statement.clauses()
    objects = "NOT" in statement.grammar[0] and first.words[0].clause > 0  # "No, ..."
    shared = frozenset({"NOW"} if objects or "NOW" in statement.roles else ())
    claims = [replace(first, grammar=(first.roles | shared,))]
    for clause in rest:
        words = clause.words
        if len(words) < len(first.words) and not words[0].after & {"SELF"}:
            value = not clause.roles & {"BE", "THEY"} and (_denies(clause) or _denies(first))
            value = value and words[0].key not in first.keys | _SINGLE_VALUED
            words = (*(_before_value(first.words, len(words)) if value else _subject(first.words)), *words)
        claims.append(replace(clause, words=words, grammar=(clause.roles | shared,)))
    return claims


def _before_value(words: Sequence[Word], size: int) -> Sequence[Word]:
    """Up to the last phrase, as in "we deploy (with GitHub Actions)"; else without the last `size` words."""
    return words[: next((n for n in range(len(words) - 1, 0, -1) if words[n].after - {"NOT", "OF"}), -size)]


def _subject(words: Sequence[Word]) -> Sequence[Word]:
    """The name that opens a statement, if one does."""
    first = words[0]
    opens = not first.after & {"SELF", "THEY", "SKIP", "AT", "BE"} and first.kind in (WORD, NAME)
    if not opens or first.key in _SINGLE_VALUED | _OPPOSITES | {"move"}:
        return ()
    count = next((n for n, word in enumerate(words[1:], 1) if word.kind != NAME or word.after), len(words))
    return words[:count]


def _about_one_subject(
    old: Statement, new: Statement, setting: Setting
) -> tuple[Sequence[Word], Sequence[Word], bool]:
    """Both statements' words, less a name for which the other has "I" or "she", and whether that is sure."""
    speaker = {word.key for name in setting.speaker for word in read(name).words}
    ours, theirs = old.words, new.words
    if ours[0].key == theirs[0].key:
        return ours, theirs, not other_pronoun(ours[0], theirs[0])
    our_name, their_name = _subject(ours), _subject(theirs)
    if their_name and their_name[0].key in speaker and (not our_name or "SELF" in ours[0].after):
        own = "SELF" in ours[0].after or ours[0].key in _SINGLE_VALUED | _OPPOSITES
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
    if "ONCE" in new.roles - old.roles and not new.roles & {"NOW", "NOT"}:
        # "Ana used to live in Lisbon" ends "Ana lives in Lisbon", but says nothing of other places.
        return Replaces.MAYBE if old.keys <= new.keys else Replaces.NO
    ours, theirs, sure = _about_one_subject(old, new, setting)
    ours, (theirs, origin) = _as_state(ours, theirs), _split_origin(_as_state(theirs, ours))
    if not ours or not theirs:
        return Replaces.NO
    found = _conflict(ours, theirs, old, new, setting)
    given_up = bool(origin) and origin <= old.keys and "move" not in new.keys  # "switched from Vim to Emacs"
    suspect = (
        setting.used
        or given_up
        or setting.close
        or (setting.first and "NOW" in new.roles and _answers(old, new, setting))
    )
    if found == Replaces.NO and suspect and _may_object(ours, theirs, new, setting.close):
        found = Replaces.MAYBE if given_up else Replaces.FOR_LACK_OF_BETTER
    if "ONCE" in old.roles - new.roles:
        return min(found, Replaces.FOR_LACK_OF_BETTER if setting.used else Replaces.NO)  # history stays true
    return found if sure else min(found, Replaces.MAYBE)


def _answers(old: Statement, new: Statement, setting: Setting) -> bool:
    """Whether the first result has anything to do with the question or the correction."""
    return not old.parts.isdisjoint(read(setting.query).parts | new.parts)


def _split_origin(words: list[Word]) -> tuple[list[Word], set[str]]:
    """Takes "from Lisbon" out of "moved from Lisbon to Porto"."""
    start = next((n for n, word in enumerate(words) if word.key == "from"), len(words))
    end = next((n for n in range(start + 2, len(words)) if "AT" in words[n].after), None)
    if end is None:
        return words, set()
    return words[:start] + words[end:], {word.key for word in words[start + 1 : end]}


def _may_object(ours: Sequence[Word], theirs: Sequence[Word], new: Statement, close: bool) -> bool:
    """For a memory that the corrected answer used: could the correction be aimed at it?"""
    about_a_thing = ours[0].markers == {"the"} and "i" in theirs[0].markers
    if _kin(ours) != _kin(theirs) or (about_a_thing and not _shares_topic(ours, theirs)):
        return False
    if ours[0].key == theirs[0].key or not _subject(theirs) or len(theirs) == 1:
        return (
            close
            or bool(new.roles & {"NOW", "NOT", "OVER"})
            or len(theirs) == 1
            or _shares_topic(ours, theirs)
        )
    return not _subject(ours) and _shares_topic(ours, theirs)


def _shares_topic(ours: Sequence[Word], theirs: Sequence[Word]) -> bool:
    ours_keys = {word.key for word in ours[len(_subject(ours)) :]} - _OPPOSITES
    return any(word.key in ours_keys for word in theirs)


def _kin(words: Sequence[Word]) -> set[str]:
    return {word.key for word in words if word.kind == "kin"}


def _conflict(
    ours: Sequence[Word], theirs: Sequence[Word], old: Statement, new: Statement, setting: Setting
) -> Replaces:
    our_keys, their_keys = {word.key for word in ours}, {word.key for word in theirs}
    lost = [word for word in ours if word.key not in their_keys]
    added = [word for word in theirs if word.key not in our_keys]
    if _kin(ours) != _kin(theirs) or _other_name(ours[0], theirs[0]) or len(lost) == len(ours):
        return Replaces.NO
    opposite = {word.key for word in (*lost, *added)} >= _OPPOSITES
    if opposite:
        lost, added = ([word for word in each if word.key not in _OPPOSITES] for each in (lost, added))
    if (_denies(old) != _denies(new)) != opposite:
        return _denial(ours, theirs, lost, added)
    if _denies(new) or opposite or not lost or not added:
        return Replaces.NO
    # After "I", the first word may be the value: "I have three children".
    value_first = "SELF" in theirs[0].after and all(
        w.kind == NUMBER or "AT" in w.after for w in (ours[0], theirs[0])
    )
    if (ours[0] in lost or theirs[0] in added) and not value_first:
        return Replaces.NO
    return _other_value(ours, theirs, lost, added, new, setting)


def _other_name(ours: Word, theirs: Word) -> bool:
    """Jan and Jane have one stem."""
    names = ours.written.istitle() and theirs.written.istitle() and ours.key == theirs.key
    return names and ours.written.removesuffix("s") != theirs.written.removesuffix("s")


def _denial(ours: Sequence[Word], theirs: Sequence[Word], lost: list[Word], added: list[Word]) -> Replaces:
    if not lost and not added:
        in_order = all(
            a.key == b.key or {a.key, b.key} == _OPPOSITES for a, b in zip(ours, theirs, strict=False)
        )
        return Replaces.YES if in_order else Replaces.MAYBE
    if ours[0] in lost or theirs[0] in added or len(ours) - len(lost) < 2:
        return Replaces.NO
    if not added and all(word.kind in _TIMES or word.kind == "rate" for word in lost):
        return Replaces.YES  # who does not drink coffee does not drink it in the morning
    # One is narrower than the other, or they name one thing with different verbs.
    return Replaces.MAYBE if not lost or not added or ours[-1].key == theirs[-1].key else Replaces.NO


def _other_value(
    ours: Sequence[Word],
    theirs: Sequence[Word],
    lost: list[Word],
    added: list[Word],
    new: Statement,
    setting: Setting,
) -> Replaces:
    """For two statements that open alike, and of which each has words that the other lacks."""
    at = ours.index(lost[0])
    frame = [word for word in ours if word not in lost]
    was, now = _value(ours, lost), _value(theirs, added)
    verb_first = "SELF" in theirs[0].after and "BE" not in new.roles
    if not verb_first and (_is_label(was, at, ours) or _is_label(now, theirs.index(added[0]), theirs)):
        return Replaces.NO
    if _link(was[0]) != _link(now[0]) and "move" not in new.keys and {"live", "work"} & new.keys:
        return Replaces.NO  # an employer, a role, a town and a colleague do not compete
    if {word.key for word in was} <= read(setting.query).keys and len(frame) > at:
        return Replaces.NO  # the question was about this one, and the correction is about another
    kind = _common_kind(was, now)
    single = _single_valued(frame, was, now, kind)
    if kind and single and len(was) == len(lost) and _only_detail(added[len(now) :]):
        rest = [word for word in ours[at:] if word not in lost]
        narrowed = any(word.kind == NUMBER or "BE" in word.after for word in rest)
        conditional = kind != NUMBER and any(word.kind == NUMBER for word in frame)
        unclear = (narrowed or conditional) and not (setting.used and "NOW" in new.roles)
        return Replaces.MAYBE if unclear or ("ONCE" in new.roles and "NOW" not in new.roles) else Replaces.YES
    conditions = [{word.key for word in each if word.kind in _TIMES} for each in (lost, added)]
    if all(conditions) and len(lost) > len(was):
        return Replaces.NO  # other hours on another day
    if len(frame) <= len(_subject(ours)) and not kind:
        return Replaces.NO
    alike = kind is not None and len(was) == len(lost)
    return (
        Replaces.MAYBE
        if (single and alike) or (alike and "NOW" in new.roles and at > 1)
        else _weak(frame, new)
    )


def _weak(frame: Sequence[Word], new: Statement) -> Replaces:
    changed = "NOW" in new.roles and any(word.key in _SINGLE_VALUED - {"go"} for word in frame)
    return Replaces.MAYBE if changed else Replaces.NO


def _link(value: Word) -> str:
    """How a value is joined to its verb."""
    links = value.markers & {"in", "on", "with", "about"}
    return "as" if "AS" in value.after else min(links, default="at")


def _value(words: Sequence[Word], unshared: list[Word]) -> list[Word]:
    """The first run of words that the other statement lacks, such as "New York" or "7 pm"."""
    at = words.index(unshared[0])
    value = [unshared[0]]
    for word in words[at + 1 :]:
        if word not in unshared or word.after - {"NOW"}:
            break
        value.append(word)
    return value


def _is_label(value: Sequence[Word], at: int, words: Sequence[Word]) -> bool:
    """Whether it tells which thing is meant, as in "Room 4 seats ten" or "Ana's work phone is ..."."""
    rest = words[at + len(value) :]
    if any("BE" in word.after for word in value[:1]) or any("BE" in word.after for word in words[:at]):
        return False
    if rest and is_unspaced(rest[0].written) and value[0].after:
        return False
    if any("BE" in word.after for word in rest):
        return True
    unit = len(rest) == 1 and not rest[0].after and value[0].kind == NUMBER
    return at == 1 and not value[0].after and bool(rest) and not unit and words[0].key not in _SINGLE_VALUED


def _common_kind(was: Sequence[Word], now: Sequence[Word]) -> str | None:
    """The kind of two values that could fill one slot."""
    if all(is_unspaced(word.written) and word.kind in (WORD, "side") for word in (*was, *now)):
        return NAME  # these scripts have no capitals to tell a name by
    ours, theirs = ({word.kind for word in each} for each in (was, now))
    if NUMBER in ours | theirs:
        # Other words beside the numbers may say that they count different things.
        amounts = all(
            "BE" in each[0].after and each[0].kind == NUMBER and len(each) <= 2 for each in (was, now)
        )
        return NUMBER if NUMBER in ours & theirs and (amounts or not (ours | theirs) & {WORD, NAME}) else None
    if NAME in ours & theirs:
        return NAME
    shared = ours & theirs
    return next(iter(sorted(shared - {WORD})), None) or (WORD if ours == theirs else None)


def _single_valued(frame: Sequence[Word], was: Sequence[Word], now: Sequence[Word], kind: str | None) -> bool:
    keys = {word.key for word in frame}
    if keys & _OPPOSITES or (_kin(frame) - _ONE_OF_A_KIND and frame[-1].kind == "kin" and kind != NUMBER):
        return False
    if keys & {"live", "work"} and _link(was[0]) in ("on", "with", "about"):
        return False
    if kind == NUMBER:
        version = frame[-1].kind == NAME and not was[0].after  # "supports Python 3.12"
        return "born" in keys or not (version or any(map(_is_event, frame)))
    stated = "BE" in was[0].after and bool(now[0].after & {"BE", "AT", "NOW"})
    if kind == WORD:
        # "Works on billing" and "works on search" can both hold, and so can "is tall" and "is a nurse".
        role = "AS" in was[0].after
        place = "live" in keys and was[0].after == now[0].after - {"NOW"} and "SKIP" not in was[0].after
        return role or (place and "AT" in was[0].after) or bool(keys & {"favourite", "name", "colour"})
    if "go" in keys:
        return kind == "side" or (kind == NAME and not _subject(frame)[:1] and "SELF" not in frame[0].after)
    if kind in _TIMES:
        return stated or bool(keys & {"born", "start"})
    thing = len(frame) > len(_subject(frame))
    named_role = (
        stated and thing and not (is_unspaced(was[0].written) and not any("OF" in w.after for w in frame))
    )
    return bool(keys & _SINGLE_VALUED) or named_role


def _is_event(word: Word) -> bool:
    """A verb in the past: what happened once may have happened again."""
    written = word.written.casefold()
    return "BE" not in word.after and (
        written in _IRREGULAR_PAST or (written.endswith("ed") and not written.endswith("eed"))
    )


def _only_detail(further: Sequence[Word]) -> bool:
    """Whether the other words leave it about the same case: not "in summer", not "on Mondays"."""
    return all(word.kind == WORD for word in further)
