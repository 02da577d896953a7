"""The promises that hold whatever the scores say."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from .._model.records import Member
from .evidence import GOOD, LOW_TRUST, NAMED
from .history import History
from .trace import Move


class Bound(NamedTuple):
    """Sorts so that the bound to apply last, which is certain to hold, is the newest trusted one."""

    trusted: bool
    seq: int
    sequence: int
    """Within one outcome, lifts apply from the top down and drops from the bottom up."""
    candidate: int
    position: int
    good: bool


def bounds(history: History) -> list[Bound]:
    """For each memory named for this very query, the position that its newest votes ask for."""
    relevant, owners = history.forcing()
    entries = history.entries[relevant]
    columns = (owners, entries["bucket"], entries["seq"], entries["bound"])
    found: dict[int, tuple[bool, int, int, bool]] = {}
    for index, bucket, seq, position in zip(*(each.tolist() for each in columns), strict=True):
        good, trusted, earlier = bucket & GOOD > 0, not bucket & LOW_TRUST, found.get(index)
        if earlier and earlier[0] and not trusted:
            continue
        if bucket & NAMED:
            # A late vote on an old recall must not undo what a vote the same way has done.
            if earlier and earlier[3] == good:
                position = min(position, earlier[2]) if good else max(position, earlier[2])
            found[index] = trusted, seq, position, good
        elif earlier and earlier[3] and not good:
            # It has failed since, and must be free to sink.
            del found[index]
    return sorted(
        Bound(trusted, seq, position if good else -position, index, position, good)
        for index, (trusted, seq, position, good) in found.items()
    )


def place(order: list[int], pool: Sequence[Member], asked: Sequence[Bound]) -> dict[int, Move]:
    """Moves candidates within `order`, and says which."""
    moves = {}
    invalidated = [
        (position, index) for position, index in enumerate(sorted(order)) if pool[index].invalidated
    ]
    for position, index in reversed(invalidated):
        if _move(order, index, position, up=False):
            moves[index] = Move.INVALIDATED
    taken: dict[int, int] = {}
    applied = []
    for bound in asked:
        if bound.candidate in order and not (bound.good and pool[bound.candidate].invalidated):
            position = bound.position
            if not bound.good:
                # Several sent down together keep their order, even at the end of the list.
                position = taken[bound.seq] = min(position, taken.get(bound.seq, len(order)) - 1)
            applied.append((bound.candidate, max(position, 0), bound.good))
            if _move(order, bound.candidate, max(position, 0), up=bound.good):
                moves[bound.candidate] = Move.LIFTED if bound.good else Move.LOWERED
    # Each move may have undone an earlier one, which is made again around those that outrank it.
    free = list(range(len(order)))
    for index, position, up in reversed(applied):
        if _move_among(free, order, index, position, up=up):
            moves[index] = Move.LIFTED if up else Move.LOWERED
        free.remove(order.index(index))
    return moves


def _move_among(free: list[int], order: list[int], index: int, position: int, *, up: bool) -> bool:
    """Disturbs only the `free` positions, and does nothing unless one of them will do."""
    now = order.index(index)
    if now <= position if up else now >= position:
        return False
    among = [order[each] for each in free]
    nearest = bisect_right(free, position) - 1 if up else bisect_left(free, position)
    if moved := 0 <= nearest < len(free) and _move(among, index, nearest, up=up):
        for each, candidate in zip(free, among, strict=True):
            order[each] = candidate
    return moved


def _move(order: list[int], index: int, position: int, *, up: bool) -> bool:
    now = order.index(index)
    if needed := (now > position if up else now < position):
        order.insert(position, order.pop(now))
    return needed
