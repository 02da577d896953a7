"""Whether two statements about one subject can both be true."""

from collections.abc import Sequence
from enum import IntEnum

from .statements import NAME, NUMBER, WORD, Statement, Word, is_unspaced, read

# What is said with one of these has one value at a time. One may like, own or speak any number of things.
SINGLE_VALUED = frozenset(
    {
        "live",
        "work",
        "go",
        "favourite",
        "name",
        "born",
        "marry",
        "cost",
        "start",
        "close",
        "phone",
        "colour",
        "due",
    }
)
_ONE_OF_A_KIND = frozenset(
    {"wife", "husband", "partner", "boss", "manager", "mother", "father", "上司", "妻", "夫", "老板"}
)
_ONE_OF_MANY = frozenset({"a", "an", "there", "one", "un", "una", "une", "um", "uma", "ein", "eine", "een"})
_TIMES = frozenset({"day", "month", "season", "hour"})
_IRREGULAR_PAST = frozenset(
    {"ate", "bought", "flew", "met", "paid", "ran", "saw", "sold", "spent", "took", "went", "won"}
)
OPPOSITES = frozenset({"like", "dislike"})
# What is said with one of these often has many values, so a new one adds to the others.
_MANY_VALUED = """to like, speak, know, own, play, accept, support, offer, sell,
    allergic, allergy, customer, client, available, open, friend"""


class Replaces(IntEnum):
    NO = 0
    FOR_LACK_OF_BETTER = 1
    """Only the setting points to it. That counts unless the words point to another memory."""
    MAYBE = 2
    YES = 3


def subject(words: Sequence[Word]) -> Sequence[Word]:
    """The name that opens a statement, if one does."""
    first = words[0]
    opens = not first.after & {"SELF", "THEY", "SKIP", "AT", "BE"} and first.kind in (WORD, NAME)
    if not opens or first.key in SINGLE_VALUED | OPPOSITES | {"move"}:
        return ()
    count = next((n for n, word in enumerate(words[1:], 1) if word.kind != NAME or word.after), len(words))
    return words[:count]


def kin(words: Sequence[Word]) -> set[str]:
    return {word.key for word in words if word.kind == "kin"}


def denies(statement: Statement) -> bool:
    return bool(statement.roles & {"NOT", "OVER"})


def conflict(
    ours: Sequence[Word], theirs: Sequence[Word], old: Statement, new: Statement, query: str, *, marked: bool
) -> Replaces | None:
    """Gives NO only where the words show that both can hold, and None where they show nothing.

    `marked` says that the correction speaks of a change, and that the answer used the memory.
    """
    our_keys, their_keys = {word.key for word in ours}, {word.key for word in theirs}
    lost = [word for word in ours if word.key not in their_keys]
    added = [word for word in theirs if word.key not in our_keys]
    if len(lost) == len(ours):
        return None
    opposite = {word.key for word in (*lost, *added)} >= OPPOSITES
    if opposite:
        lost, added = ([word for word in each if word.key not in OPPOSITES] for each in (lost, added))
    if (denies(old) != denies(new)) != opposite:
        return _denial(ours, theirs, lost, added)
    if denies(new) or opposite or not lost or not added:
        return None if lost else Replaces.NO
    # After "I", the first word may be the value: "I have three children".
    value_first = "SELF" in theirs[0].after and all(
        word.kind == NUMBER or "AT" in word.after or (is_unspaced(word.key) and "live" in our_keys)
        for word in (ours[0], theirs[0])
    )
    if (ours[0] in lost or theirs[0] in added) and not value_first:
        return Replaces.NO if "like" in our_keys & their_keys and "NOW" not in new.roles else None
    return _other_value(ours, theirs, lost, added, new, query, marked)


def _denial(
    ours: Sequence[Word], theirs: Sequence[Word], lost: list[Word], added: list[Word]
) -> Replaces | None:
    if not lost and not added:
        in_order = all(
            a.key == b.key or {a.key, b.key} == OPPOSITES for a, b in zip(ours, theirs, strict=False)
        )
        return Replaces.YES if in_order else Replaces.MAYBE
    if ours[0] in lost or theirs[0] in added or len(ours) - len(lost) < 2:
        return None
    if not added and all(word.kind in _TIMES or word.kind == "rate" for word in lost):
        return Replaces.YES  # who does not drink coffee does not drink it in the morning
    if not lost or not added:
        return Replaces.MAYBE  # one is narrower than the other
    return Replaces.FOR_LACK_OF_BETTER if ours[-1].key == theirs[-1].key else None


def _other_value(
    ours: Sequence[Word],
    theirs: Sequence[Word],
    lost: list[Word],
    added: list[Word],
    new: Statement,
    query: str,
    marked: bool,
) -> Replaces | None:
    """For two statements that open alike, and of which each has words that the other lacks."""
    at = ours.index(lost[0])
    frame = [word for word in ours if word not in lost]
    was, now = _value(ours, lost), _value(theirs, added)
    verb_first = "SELF" in theirs[0].after and "BE" not in new.roles
    if not verb_first and (_is_label(was, at, ours) or _is_label(now, theirs.index(added[0]), theirs)):
        return Replaces.NO if len(frame) > at else None
    if _link(was[0]) != _link(now[0]) and "move" not in new.keys and {"live", "work"} & new.keys:
        return (
            None if "NOW" in new.roles else Replaces.NO
        )  # an employer, a role, a town and a colleague do not compete
    if {word.key for word in was} <= read(query).keys and len(frame) > at:
        return Replaces.NO  # the question was about this one, and the correction is about another
    kind = _common_kind(was, now)
    single = _single_valued(frame, was, now, kind)
    if kind and single and len(was) == len(lost) and _only_detail(added[len(now) :], new):
        rest = [word for word in ours[at:] if word not in lost]
        narrowed = any(word.kind == NUMBER or "BE" in word.after for word in rest)
        conditional = kind != NUMBER and any(word.kind == NUMBER for word in frame)
        unclear = (narrowed or conditional) and not marked
        return (
            Replaces.MAYBE
            if unclear or ("ONCE" in new.roles and "NOW" not in new.roles and "born" not in new.keys)
            else Replaces.YES
        )
    conditions = [{word.key for word in each if word.kind in _TIMES} for each in (lost, added)]
    if all(conditions) and len(lost) > len(was):
        return Replaces.NO  # other hours on another day
    keys, changed = {word.key for word in frame}, "NOW" in new.roles
    places = {was[0].kind, now[0].kind} == {NAME, "country"}  # the one may lie in the other
    if not changed and (places or keys & read(_MANY_VALUED).keys or any(map(_is_event, frame))):
        return Replaces.NO
    if changed and keys & SINGLE_VALUED - {"go"}:
        return Replaces.MAYBE
    if kind is None or len(was) < len(lost) or len(frame) <= len(subject(ours)):
        return None
    # One value in the place of another, where nothing says how many there can be.
    return Replaces.MAYBE if single or (changed and at > 1) else Replaces.FOR_LACK_OF_BETTER


def _link(value: Word) -> str:
    """How a value is joined to its verb."""
    links = value.markers & {"in", "on", "with", "about"}
    return "as" if "AS" in value.after else min(links, default="at")


def _value(words: Sequence[Word], unshared: list[Word]) -> list[Word]:
    """The first run of words that the other statement lacks, such as "New York" or "7 pm"."""
    at = words.index(unshared[0])
    value = [unshared[0]]
    for word in words[at + 1 :]:
        if word not in unshared or word.after - {"NOW"} or _ends_a_name(value[-1], word):
            break
        value.append(word)
    return value


def _ends_a_name(last: Word, word: Word) -> bool:
    """Whether a plain word follows a name, as in "Porto during term". The "de" of a longer name does not."""
    return last.kind == NAME and word.kind == WORD and len(word.written) > 3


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
    return at == 1 and not value[0].after and bool(rest) and not unit and words[0].key not in SINGLE_VALUED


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
    if kind != NUMBER and frame[-1].key in read(_MANY_VALUED).keys:
        return False
    if keys & OPPOSITES or (kin(frame) - _ONE_OF_A_KIND and frame[-1].kind == "kin" and kind != NUMBER):
        return False
    if any(word.markers & _ONE_OF_MANY for word in frame if word.kind == WORD) and "AT" in was[0].after:
        return False  # there may be a train at 9, and another at 11
    if keys & {"live", "work"} and _link(was[0]) in ("on", "with", "about"):
        return False
    if kind == NUMBER:
        # The number may say which one of several: "supports Python 3.12", "owns flat 12".
        version = not was[0].after and (frame[-1].kind == NAME or bool(keys & read(_MANY_VALUED).keys))
        return "born" in keys or not (version or any(map(_is_event, frame)))
    stated = "BE" in was[0].after and bool(now[0].after & {"BE", "AT", "NOW"})
    if kind == WORD:
        # "Works on billing" and "works on search" can both hold, and so can "is tall" and "is a nurse".
        role = "AS" in was[0].after
        place = "live" in keys and was[0].after == now[0].after - {"NOW"} and "SKIP" not in was[0].after
        return role or (place and "AT" in was[0].after) or bool(keys & {"favourite", "name", "colour"})
    if "go" in keys:
        return kind == "side" or (kind == NAME and not subject(frame)[:1] and "SELF" not in frame[0].after)
    if kind in _TIMES:
        return stated or bool(keys & {"born", "start", "due"})
    thing = len(frame) > len(subject(frame))
    named_role = (
        stated and thing and not (is_unspaced(was[0].written) and not any("OF" in w.after for w in frame))
    )
    return bool(keys & SINGLE_VALUED) or named_role


def _is_event(word: Word) -> bool:
    """A verb in the past: what happened once may have happened again."""
    written = word.written.casefold()
    return "BE" not in word.after and (
        written in _IRREGULAR_PAST or (written.endswith("ed") and not written.endswith("eed"))
    )


def _only_detail(further: Sequence[Word], new: Statement) -> bool:
    """Whether the other words leave it about the same case: "with her son", but not "in summer"."""
    if "move" in new.keys or not further:
        return not any(word.kind in (NAME, "kin") for word in further)
    return "with" in further[0].markers and all(word.kind in (WORD, NAME) for word in further)
