"""Reasons why two statements that seem to conflict may both be true. Any one of them prevents a hold."""

import re
from collections.abc import Sequence

from .conflicts import subject
from .statements import NAME, NUMBER, WORD, Statement, Word

_RELATIONS = frozenset({"with", "by", "for", "about"})
_PARTLY = frozenset({"always", "only", "often", "usually", "all", "every", "just"})
_INDEFINITE = frozenset({"a", "an", "un", "una", "une", "um", "uma", "ein", "eine", "einem", "einer", "een"})
_ONE_OF_SEVERAL = frozenset(
    {"friend", "colleague", "cousin", "neighbour", "neighbor", "朋友", "同事", "友達"}
)
_NOT_YET = frozenset({"moving", "relocating"})


def may_both_hold(ours: Sequence[Word], theirs: Sequence[Word], old: Statement, new: Statement) -> bool:
    """`ours` and `theirs` are the words of `old` and `new` that were found to conflict."""
    if ("MAY" in old.roles) != ("MAY" in new.roles) or any(word.written in _NOT_YET for word in new.words):
        return True
    if any(word.key in _ONE_OF_SEVERAL for word in ours):
        return True
    lost, added = _unshared(ours, theirs), _unshared(theirs, ours)
    if not lost or not added:
        return _is_partial_denial(ours, theirs, old, new)
    frame = [word for word in ours if word not in lost]
    if lost[0].kind == NUMBER or added[0].kind == NUMBER:
        return _other_measure(lost, added, bare=len(frame) <= len(subject(ours))) or _one_amount(lost, added)
    return _other_slot(frame, lost[0], added[0])


def _unshared(words: Sequence[Word], other: Sequence[Word]) -> list[Word]:
    keys = {word.key for word in other}
    return [word for word in words if word.key not in keys]


def _is_partial_denial(ours: Sequence[Word], theirs: Sequence[Word], old: Statement, new: Statement) -> bool:
    """As in "does not always drink", "did not eat", or "does not work for Ben" beside "works with Ben"."""
    if "ONCE" in new.roles - old.roles and "NOW" not in new.roles:
        return True
    if any("NOT" in word.after and word.markers & _PARTLY for word in (*ours, *theirs)):
        return True
    if theirs[0].kind == NAME and theirs[0].markers == {"no"}:
        return True  # "No Ana lives in Lisbon" may only lack its comma
    relations = {word.key: word.markers & _RELATIONS for word in ours}
    return any(len(relations.get(word.key, set()) | word.markers & _RELATIONS) > 1 for word in theirs)


def _other_measure(lost: Sequence[Word], added: Sequence[Word], *, bare: bool) -> bool:
    """Whether the numbers have other units. `bare` says that only the subject stands beside them."""
    ours, theirs = (
        {word.key for word in each if word.kind in (WORD, NAME, "rate") and not word.after}
        for each in (lost, added)
    )
    if ours and theirs:
        return True
    is_label = not lost[0].after and not added[0].after  # "Room 12"
    dates = [any(word.kind == "month" for word in each) for each in (lost, added)]
    return dates[0] != dates[1] or (bare and (is_label or bool(ours or theirs)))


def _one_amount(lost: Sequence[Word], added: Sequence[Word]) -> bool:
    """Whether they may write one number in two ways: 5 and 5.00, 18:00 and 6 pm, 555-1234 and 555 1234."""
    ours, theirs = (
        re.sub(r"[.,]0{1,2}\b|[ -]", "", " ".join(word.key for word in each if word.kind == NUMBER))
        for each in (lost, added)
    )
    afternoon = [any(word.key == "pmclock" for word in each) for each in (lost, added)]
    if afternoon[0] != afternoon[1] and all(each.isdecimal() and len(each) < 3 for each in (ours, theirs)):
        return abs(int(ours) - int(theirs)) == 12
    return ours == theirs and len(lost) + len(added) <= 3


def _other_slot(frame: Sequence[Word], was: Word, now: Word) -> bool:
    """Whether the two values may answer different questions."""
    keys = {word.key for word in frame}
    if was.kind not in (WORD, NAME) and was.kind == now.kind:
        return False
    if frame and frame[-1].key == "favourite":
        return True  # one can prefer both tea and trains
    if "name" in keys:
        return any(word.markers & _INDEFINITE for word in frame)  # "has a cat named Tom"
    if "live" in keys:
        return bool(was.markers & _INDEFINITE) != bool(now.markers & _INDEFINITE)  # a flat, and a town
    if "work" in keys:
        return False  # "for" and "at" both name an employer
    return (was.markers & _RELATIONS, "AT" in was.after) != (now.markers & _RELATIONS, "AT" in now.after)
