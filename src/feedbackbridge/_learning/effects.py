"""Works out what votes do: which stay live, what they withhold, and what they teach."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from .._model.records import ERASED, RecallRecord, Signal, Vote
from .evidence import evidence_from
from .voting import Rated


class Change(NamedTuple):
    """One rater's say on one recall, before and after an event."""

    before: Rated
    after: Rated

    @property
    def added(self) -> list[Vote]:
        return sorted({*self.after.live} - {*self.before.live})

    @property
    def removed(self) -> list[Vote]:
        return sorted({*self.before.live} - {*self.after.live})


class Hold(NamedTuple):
    source: str
    scope: str
    digest: str
    seq: int
    recall_id: str
    memory_id: str


class Entry(NamedTuple):
    """What one rater's votes on one recall say about one memory."""

    source: str
    scope: str
    memory_id: str
    bucket: int
    seq: int
    recall_id: str
    packed: bytes


class Derived(NamedTuple):
    """The rows that follow from some votes. A write stores the difference between two of these."""

    live: set[tuple[str, str, str, int]]
    """The recall id, rater, memory id and seq of each live vote."""
    holds: set[Hold]
    evidence: set[Entry]


class Lesson(NamedTuple):
    """What the shared weights learn from one outcome or, with no votes, from a turn's first answer."""

    seq: int
    recalls: Sequence[RecallRecord]
    signals: Mapping[str, Signal]
    votes: Sequence[Vote] = ()
    rater: str = ""


def voted(before: Rated, votes: Iterable[Vote]) -> Change:
    ours = [vote for vote in votes if vote.recall_id == before.recall.id]
    return Change(before, before._replace(live=_replacing(before, ours, before.holds)))


def still_live(logged: Rated, retracted_seqs: set[int], set_aside_to: int) -> Rated:
    """Replays all of one rater's votes on one recall, which are given as the `live` ones."""

    def stands(vote: Vote) -> bool:
        return vote.seq > set_aside_to and vote.seq not in retracted_seqs

    live: list[Vote] = []
    # Undoing a correction leaves the verdicts that came before it standing.
    votes = [vote for vote in logged.live if stands(vote) or not vote.corrects]
    for _, of_outcome in groupby(sorted(votes, key=attrgetter("seq")), key=attrgetter("seq")):
        live = _replacing(
            logged._replace(live=live), list(of_outcome), lambda vote: stands(vote) and logged.holds(vote)
        )
    return logged._replace(live=list(filter(stands, live)))


def derive(says: Iterable[Rated]) -> Derived:
    derived = Derived(set(), set(), set())
    for rated in (each for each in says if each.live):
        recall, votes = rated.recall, rated.heard
        derived.live.update((recall.id, rated.rater, vote.memory_id, vote.seq) for vote in rated.live)
        for vote in votes:
            if rated.holds(vote) and not vote.memory_id.startswith(ERASED):
                member = recall.member(vote.memory_id)
                derived.holds.add(Hold(recall.source, *member[1:3], vote.seq, recall.id, member.id))
        derived.evidence.update(
            Entry(
                recall.source, each.member.scope, each.member.id, each.bucket, each.seq, recall.id, each.entry
            )
            for each in evidence_from(recall, votes, rated.echoed, rater=rated.rater, used=rated.used)
            if each.member.id not in rated.forgotten
        )
    return derived


def lesson_of(seq: int, changes: Sequence[Change]) -> Lesson:
    """A changed vote does not train again, or a rater could steer the shared weights by toggling it."""
    return taught(seq, [c.after._replace(live=c.added) for c in changes if not c.removed])


def taught(seq: int, says: Sequence[Rated]) -> Lesson:
    """Makes the lesson of one outcome, whose votes are the `live` ones in `says`."""
    return Lesson(
        seq,
        [each.recall for each in says],
        {each.recall.id: each.signal.about(each.recall) for each in says if each.used is not None},
        [vote for each in says for vote in each.counted],
        says[0].rater if says else "",
    )


def _replacing(rated: Rated, new: Sequence[Vote], holds: Callable[[Vote], bool]) -> list[Vote]:
    """A new vote takes the place of the old on its memory. An implied one also answers to the whole recall.

    A vote that withholds gives way only to one that withholds too, or to a change of mind. That takes a
    say, since an end user may have the name of a staff member.
    """

    def changes_mind(vote: Vote, memory_id: str) -> bool:
        return not _complains(vote) and rated.has_say(vote, memory_id)

    live = rated.live
    on_whole = {old.verdict for old in live if old.implied or not old.memory_id} - {"correction"}
    if on_whole and any(vote.verdict == "correction" for vote in new):
        return list(live)  # it says nothing of the memories, so it takes no verdict's place
    held = {old.memory_id for old in live if holds(old)}
    new = [
        vote
        for vote in new
        if vote.memory_id not in held or holds(vote) or changes_mind(vote, vote.memory_id)
    ]
    keys = {vote.memory_id for vote in new}
    implied = any(vote.implied for vote in new)

    def gives_way(old: Vote) -> bool:
        if old.implied and "" in keys:
            return old.memory_id not in held or changes_mind(new[0], old.memory_id)
        return old.memory_id in keys or (implied and not old.memory_id)

    return [*(old for old in live if not gives_way(old)), *new]


def _complains(vote: Vote) -> bool:
    return vote.value < 0 or (vote.verdict == "missing" and not vote.memory_id)
