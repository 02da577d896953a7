"""Puts a whole scope before the judge, in calls that each hold memories which may bear on one another."""

import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from functools import partial

from ..._ledger.database import placeholders
from ..._ledger.judging.replies import Subject
from ..._ledger.paging import Progress
from ..._model.facts import may_be_one_agents
from ..._reading.judge.asking import MOST_MEMORIES, Asker
from ..._reading.judge.protocol import Endings
from ..._reading.judge.review import in_batches
from ..._runtime.workers import in_thread
from .inventory import KEPT_COPY, Inventory, Listed

TO_JUDGE = f"m.rowid = {KEPT_COPY} AND NOT invalidated AND coalesce(state, '') <> 'withheld'"

_ALL_PAIRS_UP_TO = 150  # memories, which take 15 calls
_NEIGHBOURS = 8
_AT_ONCE = 4


def plan(inventory: Inventory, progress: Progress) -> tuple[list[list[int]], set[int]]:
    """Gives the numbers of the memories for each call, and of those that cannot be judged well.

    These have no date, or the vendor's search gave no neighbours, so that they meet others only by chance.
    """
    unjudged = {each.number for each in inventory.where(f"{TO_JUDGE} AND at IS NULL")}
    dated = f"{TO_JUDGE} AND at IS NOT NULL ORDER BY at, id"
    numbers = [each.number for each in inventory.where(dated)]
    if len(numbers) <= _ALL_PAIRS_UP_TO:
        return in_batches(numbers, [], MOST_MEMORIES), unjudged
    judged, near = set(numbers), {}
    for each in inventory.where(dated):
        near[each.number] = tuple(n for n in inventory.nearest(each, _NEIGHBOURS) if n in judged)
        progress(1)
    return list(_packed(near)), unjudged | {number for number, found in near.items() if not found}


def _packed(near: Mapping[int, Sequence[int]]) -> Iterator[list[int]]:
    """Puts each memory in one call with all its neighbours. Theirs come next, since most are the same."""
    waiting, batch = set(near), dict[int, None]()
    for start in near:
        queue = deque([start])
        while queue:
            if (number := queue.popleft()) not in waiting:
                continue
            together = dict.fromkeys([number, *near[number]])
            if len(batch | together) > MOST_MEMORIES:
                yield list(batch)
                batch = {}
                queue.clear()
            batch |= together
            waiting.remove(number)
            queue.extend(near[number])
    yield list(batch)


def ask(inventory: Inventory, asker: Asker, batches: Sequence[Sequence[int]], progress: Progress) -> set[int]:
    """Fills the inventory's endings, and gives the memories that were in a call that gave no reading."""
    (source, scope), since, unread = inventory.place, time.time(), set[int]()

    def endings(memories: Sequence[Listed]) -> Endings | None:
        subject = Subject(source, scope, since, [each.id for each in memories])
        return asker.endings(subject, [each.candidate(scope) for each in memories])[0]

    for start in range(0, len(batches), _AT_ONCE):
        asked = [
            list(inventory.where(f"rowid IN ({placeholders(len(batch))}) ORDER BY at, text", *batch))
            for batch in batches[start : start + _AT_ONCE]
        ]
        replies = [in_thread("audit", partial(endings, memories)) for memories in asked]
        for memories, found in zip(asked, map(Future.result, replies), strict=True):
            unread.update(each.number for each in memories if found is None)
            inventory.work.add("endings", "copy_key, ended_by, lapsed_at", _sound(memories, found or {}))
            progress(1)
    return unread


def _sound(memories: Sequence[Listed], found: Endings) -> Iterator[tuple[str, str | None, float | None]]:
    """Dates decide which memory is the newer, whatever the judge says."""
    for position, end in found.items():
        old = memories[position]
        if not isinstance(end, int):
            if end.timestamp() <= time.time():
                yield old.copy_key, None, end.timestamp()
        elif (memories[end].at or 0) > (old.at or 0) and may_be_one_agents(
            memories[end].copy_key, old.copy_key
        ):
            yield old.copy_key, memories[end].id, None
