"""Decides which votes an outcome casts, and whether it only repeats an earlier one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from .._model.records import Event, OutcomeRequest, RecallRecord, Vote
from .._model.validation import quote
from ..errors import MemoryNotShownError, UnknownTargetError


class Rated(NamedTuple):
    """A recall, with all that the rules need to know about one rater's say on it."""

    recall: RecallRecord
    rater: str
    live: Sequence[Vote]
    echoed: set[tuple[int, str]]
    """The seq and memory id of each vote that the vendor's own ranking reads too."""
    forgotten: set[str]
    """Memories deleted since the recall."""


def cast(request: OutcomeRequest, targets: Sequence[Rated]) -> list[Vote]:
    """Gives the votes of an outcome, sorted. Their seq is 0 until the outcome is in the log."""
    named, said = request.memory_ids, (0, request.verdict, request.value, request.trust)
    if not named:
        shown = {(recall.source, *recall.pool[n][:3]) for recall, *_ in targets for n in recall.shown}
        if request.verdict not in ("wrong", "stale") or len(shown) != 1:
            return [Vote(each.recall.id, "", False, *said) for each in targets]
        named = (shown.pop()[1],)
    return sorted(
        Vote(each.recall.id, memory_id, not request.memory_ids, *said)
        for memory_id in named
        for each in _showing(memory_id, targets, request)
    )


def without_unsafe_notes(request: OutcomeRequest, targets: Sequence[Rated]) -> OutcomeRequest:
    """Drops notes that may quote a deleted memory. Had they come sooner, they would have gone with it."""
    unsafe = not request.memory_ids and any(each.forgotten for each in targets)
    return replace(request, reason=None, correction=None) if unsafe else request


def repeats(earlier: Event, request: OutcomeRequest, votes: Sequence[Vote], live: Sequence[Vote]) -> bool:
    """Says whether an outcome is a retry of one that still stands, given the rater's `live` votes."""
    said = ("verdict", "value", "trust", "reason", "correction")
    same_words = all(getattr(earlier, name) == getattr(request, name) for name in said)
    return same_words and [old[:2] for old in live if old.seq == earlier.seq] == [new[:2] for new in votes]


def _showing(memory_id: str, targets: Sequence[Rated], request: OutcomeRequest) -> Sequence[Rated]:
    if request.verdict == "missing":
        found = [each for each in targets if any(m.id == memory_id for m in each.recall.pool)] or targets
    else:
        found = [each for each in targets if memory_id in each.recall.shown_ids]
    if not found:
        shown = list(dict.fromkeys(shown_id for each in targets for shown_id in each.recall.shown_ids))
        raise MemoryNotShownError(
            f"Memory {quote(memory_id)} was not shown by {quote(request.target)}, which showed "
            f"{quote(shown)}. Name one of those, or report 'missing' for one that should have come back."
        )
    if standing := [each for each in found if memory_id not in each.forgotten]:
        return standing
    raise UnknownTargetError(f"Memory {quote(memory_id)} has been deleted, so there is nothing to rate.")
