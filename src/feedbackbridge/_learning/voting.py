"""Decides which votes an outcome casts, and whether it only repeats an earlier one."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from .._model.records import Event, OutcomeRequest, RecallRecord, Vote
from .._model.validation import quote
from ..errors import MemoryNotShownError, UnknownTargetError
from .readings import StoredSignal


class Rated(NamedTuple):
    """A recall, with all that the rules need to know about one rater's say on it."""

    recall: RecallRecord
    rater: str = ""
    live: Sequence[Vote] = ()
    echoed: Set[tuple[int, str]] = frozenset()
    """The seq and memory id of each vote that the vendor's own ranking reads too."""
    forgotten: Set[str] = frozenset()
    """Memories deleted since the recall."""
    signal: StoredSignal = StoredSignal()
    dismissed: Mapping[tuple[str, str], int] = MappingProxyType({})
    """By a text's scope and digest, the seq up to which a reviewer has dealt with proposals about it."""

    @property
    def used(self) -> tuple[str, ...] | None:
        return self.signal.about(self.recall).used

    @property
    def counted(self) -> list[Vote]:
        """The live votes as they count: an implied name lapses once an answer did not use that memory."""
        cleared = self.signal.cleared_seq
        return [
            vote._replace(memory_id="", implied=False) if vote.implied and vote.seq <= cleared else vote
            for vote in self.live
        ]

    @property
    def heard(self) -> list[Vote]:
        """The counted votes that bear on ranking: no proposed correction, and no dismissed proposal."""
        return [
            vote
            for vote in self.counted
            if not vote.calls_false
            or self.holds(vote)
            or not (
                vote.corrects or vote.seq < self.dismissed.get(self.recall.member(vote.memory_id)[1:3], 0)
            )
        ]

    def holds(self, vote: Vote) -> bool:
        """Whether one of the rater's votes withholds its memory."""
        return vote.calls_false and self.has_say(vote, vote.memory_id)

    def has_say(self, vote: Vote, memory_id: str) -> bool:
        return self.recall.gives_say(self.rater, vote.trust, self.recall.member(memory_id).scope)


def cast(request: OutcomeRequest, targets: Sequence[Rated], *, incomplete: bool) -> list[Vote]:
    """Gives the votes of an outcome, sorted. Their seq is 0 until the outcome is in the log.

    `incomplete` says that the turn made a search that was never recorded.
    """
    said = (0, request.verdict, request.value, request.trust, request.correction is not None)
    named = request.memory_ids or (() if incomplete else _implied(request, targets))
    if not named:
        return [Vote(each.recall.id, "", False, *said) for each in targets]
    offering: dict[str, list[Rated]] = {}
    for each in targets:
        ids = [m.id for m in each.recall.pool] if request.verdict == "missing" else each.recall.shown_ids
        for memory_id in dict.fromkeys(ids):
            offering.setdefault(memory_id, []).append(each)
    return sorted(
        Vote(each.recall.id, memory_id, not request.memory_ids, *said)
        for memory_id in named
        for each in _about(memory_id, offering, targets, request)
    )


def without_unsafe_notes(request: OutcomeRequest, targets: Sequence[Rated]) -> OutcomeRequest:
    """Drops notes that may quote a deleted memory. Had they come sooner, they would have gone with it."""
    unsafe = not request.memory_ids and any(each.forgotten & {*each.recall.shown_ids} for each in targets)
    return replace(request, reason=None, correction=None) if unsafe else request


def repeated(
    request: OutcomeRequest, votes: Sequence[Vote], targets: Sequence[Rated], standing: Mapping[Event, int]
) -> Event | None:
    """Finds the outcome of which this is a retry, among those `standing` with so many live votes each."""
    said = ("verdict", "value", "trust", "reason", "correction")
    live = sorted(vote for each in targets for vote in each.counted)
    for earlier, count in standing.items():
        # A file may repeat what the application reported itself.
        same_origin = earlier.origin == request.origin or "import" in (earlier.origin, request.origin)
        if (
            same_origin
            and count == len(votes)
            and all(getattr(earlier, name) == getattr(request, name) for name in said)
        ):
            theirs = [vote for vote in live if vote.seq == earlier.seq]
            # To name a memory says more than to imply it, since no answer can take that back.
            says_more = request.memory_ids and any(vote.implied for vote in theirs)
            if not says_more and [vote[:2] for vote in theirs] == [vote[:2] for vote in votes]:
                return earlier
    return None


def _implied(request: OutcomeRequest, targets: Sequence[Rated]) -> tuple[str, ...]:
    """A bare `wrong` or `stale` names the only memory shown, unless the answer did not use it."""
    shown = {(recall.source, *recall.pool[n][:3]) for recall, *_ in targets for n in recall.shown}
    if request.verdict not in ("wrong", "stale") or len(shown) != 1:
        return ()
    answered = [each.used for each in targets if each.used is not None]
    return (shown.pop()[1],) if any(answered) or not answered else ()


def _about(
    memory_id: str, offering: Mapping[str, Sequence[Rated]], targets: Sequence[Rated], request: OutcomeRequest
) -> Sequence[Rated]:
    """Picks the recalls on which a named memory gets a vote."""
    if request.verdict == "missing" and not targets:
        return []
    if not (found := offering.get(memory_id, targets if request.verdict == "missing" else ())):
        raise MemoryNotShownError(
            f"Memory {quote(memory_id)} was not shown by {quote(request.target)}, which showed "
            f"{quote(list(offering))}. Name one of those, or report 'missing' for one that should have come "
            "back."
        )
    if standing := [each for each in found if memory_id not in each.forgotten]:
        return standing
    raise UnknownTargetError(f"Memory {quote(memory_id)} has been deleted, so there is nothing to rate.")
