"""Which memories go before the judge together, which is the newer of two, and what its reply changes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import combinations
from typing import TypeVar

from ..._ledger.judging.judged import Judged
from .protocol import Endings

T = TypeVar("T")


def updated(known: Judged | None, seen: Judged) -> Judged:
    """Gives what to keep of a memory that was just `seen`. One that has changed is due, with no ending."""
    if known is None:
        return seen
    vouched = known.vouched if seen.digest == known.digest else 0
    if seen.stated_at is not None:
        return seen._replace(vouched=vouched)
    if seen.digest != known.digest:
        if seen.seen_at < known.seen_at:  # read before the edit
            return known
        # Some vendors keep a memory's first date when its text changes.
        redated = seen.created_at is not None and seen.created_at > (known.dated_at or 0) + 1
        return seen if redated else seen._replace(created_at=seen.seen_at)
    gains_a_date = known.dated_at is None and seen.created_at is not None
    return seen._replace(vouched=vouched) if gains_a_date else known


def in_batches(due: Sequence[T], others: Sequence[T], size: int) -> list[list[T]]:
    """Divides memories among calls, so that each that is due meets all the rest and the first `others`."""
    half = size // 2
    together = [*due, *others[: max(half, size - len(due))]]
    if len(together) <= size:
        return [together] if due else []
    starts = range(0, len(together), half)
    return [
        together[a : a + half] + together[b : b + half] for a, b in combinations(starts, 2) if a < len(due)
    ]


def newest_copies(memories: Iterable[Judged]) -> dict[str, Judged]:
    """Gives, by copy key, the memory that stands for the copies of its text."""
    return {each.copy_key: each for each in sorted(memories, key=lambda each: each.age_order)}


def concluded(asked: Sequence[Judged], endings: Endings, copies: Collection[Judged]) -> list[Judged]:
    """Applies a reply about the memories `asked`, oldest first, to `copies`: them and their copies."""
    keys = {each.memory_id: each.copy_key for each in copies}
    causes = {
        asked[old].copy_key: asked[end].memory_id
        for old, end in endings.items()
        if isinstance(end, int) and asked[end].may_end(asked[old])
    }
    results = []
    for position, memory in enumerate(asked):
        end, same = endings.get(position), [each for each in copies if each.copy_key == memory.copy_key]
        lapses_at = end.timestamp() if isinstance(end, datetime) else memory.lapses_at
        cause, vouched = _cause(memory, causes, keys), max(each.vouched for each in same)
        results += [
            each._replace(due_at=None, ended_by=cause, lapses_at=lapses_at, vouched=vouched) for each in same
        ]
    return results


def _cause(memory: Judged, causes: Mapping[str, str], keys: Mapping[str, str]) -> str | None:
    """An earlier finding stands, so that a judge that wavers does not make marks come and go."""
    found = causes.get(memory.copy_key)
    if memory.ended_by is None or memory.ended_by not in keys:
        return found or memory.ended_by
    is_true_again = found is None and keys[memory.ended_by] in causes
    return None if is_true_again else memory.ended_by
