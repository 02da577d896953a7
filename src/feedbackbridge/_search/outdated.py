"""Turns what the judge has found into marks for one pool."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from .._model.facts import Ending
from .._model.marks import Mark
from .._model.records import Member

REPLACED = Mark("outdated", "the judge found that a later memory replaces it")
LAPSED = Mark("outdated", "the judge found that it was true only until a time that has passed")
SUPERSEDED = Mark("outdated", "the vendor no longer holds it true")


class Outdated(NamedTuple):
    mark: Mark
    absent: tuple[str, str] | None = None
    """The scope and the id of its replacement, where that is not in the pool."""


def outdated_in(
    pool: Sequence[Member], endings: Sequence[Ending], withheld: Collection[int]
) -> dict[int, Outdated]:
    if not endings:
        return {}
    indices = {(member.scope, member.id): index for index, member in enumerate(pool)}
    known = {each[:2]: each for each in endings}

    def is_unchanged(ending: Ending) -> bool:
        return (index := indices.get(ending[:2])) is None or pool[index].digest == ending.digest

    def may_replace(ending: Ending) -> bool:
        index = indices.get(ending[:2])
        is_out = ending.withheld or (index is not None and (index in withheld or pool[index].invalidated))
        return not is_out

    found, now = {}, time.time()
    for key, ending in known.items():
        if key not in indices or ending.vouched or not is_unchanged(ending):
            continue
        # The newest of those that followed it is the one to show.
        latest, last, visited = None, ending, {key}
        while (after := known.get((last.scope, last.ended_by or ""))) and after[:2] not in visited:
            if not is_unchanged(after):
                break
            if may_replace(after) and after.known_since > ending.confirmed_at:
                latest = after[:2]
            last = after
            visited.add(after[:2])
            if after.vouched:
                break
        if latest:
            at = indices.get(latest)
            found[indices[key]] = Outdated(REPLACED._replace(replacement=at), latest if at is None else None)
        elif ending.lapses_at is not None and ending.confirmed_at < ending.lapses_at <= now:
            found[indices[key]] = Outdated(LAPSED)
    return found
