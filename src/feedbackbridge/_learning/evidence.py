"""What votes say about each memory.

Evidence depends only on its votes and on what its recall stored, never on the state of the day. That is
why a retraction and a rebuild give back exactly the same evidence.
"""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from .._model.records import Member, RecallRecord, Vote
from .._model.text import rater_tag
from .history import text_tags
from .prediction import chances, eligible, flip_rate, read_trace
from .windows import GOOD, LOW_TRUST, NAMED, write_entry

_AT_ONCE_WHOLE = 0.375  # one thumb on several memories moves none, and a second one does
_PASSED_OVER = 0.5  # a rater who names one memory may not have looked at the others


class Evidence(NamedTuple):
    member: Member
    bucket: int
    seq: int
    entry: bytes


class _Reading(NamedTuple):
    vote: Vote
    bucket: int
    at_once: float
    share: float
    credit: float


def value_of(vote: Vote) -> float:
    """`missing` blames nothing, and speaks for a memory that it names."""
    return 1.0 if vote.verdict == "missing" and vote.memory_id else vote.value


def evidence_from(
    recall: RecallRecord,
    votes: Sequence[Vote],
    echoed: Container[tuple[int, str]],
    *,
    rater: str = "",
    used: Sequence[str] | None = None,
) -> list[Evidence]:
    """Turns one rater's live votes on one recall into at most one piece of evidence for each memory.

    `used` holds the shown memories that the answer drew on, if that is known. A thumb then goes to those.
    """
    trace = read_trace(recall.trace)
    before = chances(trace.weights, trace.features, eligible(recall)).tolist()
    chance = {member.id: each for member, each in zip(recall.pool, before, strict=True)}

    def trust_in(vote: Vote, memory_id: str) -> float:
        return recall.trust_in(rater, vote, recall.member(memory_id).scope)

    counted = [vote for vote in votes if value_of(vote) and trust_in(vote, vote.memory_id)]
    counted.sort(key=lambda vote: vote.seq)
    named = [vote for vote in counted if vote.memory_id]

    # From the vaguest reading to the most exact, which wins.
    readings: dict[str, _Reading] = {}
    for vote in counted:
        if not vote.memory_id:
            among = recall.shown_ids if used is None else [each for each in recall.shown_ids if each in used]
            readings = _shared_out(vote, among, chance, flip_rate(trace.weights))
    for vote in [each for each in named if each.verdict == "helpful"][-1:]:
        readings |= dict.fromkeys(recall.shown_ids, _Reading(vote, 0, 0, _PASSED_OVER, 0))
    for vote in named:
        good = value_of(vote) > 0
        readings[vote.memory_id] = _Reading(vote, NAMED + GOOD * good, 1 if good else -1, 1, good)

    bounds, found = _bounds(recall, named), []
    for memory_id, (vote, bucket, at_once, share, credit) in readings.items():
        # That a memory is false says nothing of its relevance, should it be released.
        if (trust := trust_in(vote, memory_id)) and not (vote.calls_false and trust >= 1):
            member, bucket = recall.member(memory_id), bucket + LOW_TRUST * (trust < 1)
            entry = write_entry(
                seq=vote.seq % 2**32,
                text=text_tags([member])[0],
                bound=bounds.get(memory_id, 0),
                bucket=bucket,
                echoed=(vote.seq, vote.memory_id) in echoed,
                weight=abs(value_of(vote)) * trust,
                at_once=at_once,
                share=share,
                credit=credit,
                surprise=credit - chance.get(memory_id, 0),
                rater=rater_tag(rater),
            )
            found.append(Evidence(member, bucket, vote.seq, entry))
    return found


def _shared_out(
    vote: Vote, shown: Sequence[str], chance: Mapping[str, float], flipped: float
) -> dict[str, _Reading]:
    """A thumb up means that at least one of those shown helped, and is held against none of them."""
    good = vote.value > 0
    any_helped = sum(chance[each] for each in shown)
    if_helped = 1 - flipped if good else flipped
    likelihood = if_helped * any_helped + (1 - if_helped) * (1 - any_helped)
    readings = {}
    for memory_id in shown:
        credit, at_once = chance[memory_id] * if_helped / likelihood, _AT_ONCE_WHOLE / len(shown)
        if good:
            readings[memory_id] = _Reading(vote, GOOD, at_once, len(shown) ** -0.5, credit)
        else:
            readings[memory_id] = _Reading(vote, 0, -at_once, 1 - credit, credit)
    return readings


def _bounds(recall: RecallRecord, named: Sequence[Vote]) -> dict[str, int]:
    """One place on from where each named memory stood, without passing another that moves the same way."""
    places = {recall.pool[index].id: place for place, index in enumerate(recall.order)}
    cut = places[recall.shown_ids[-1]] + 1 if recall.shown else len(places)
    bounds, bound = {}, -1
    rising = [vote.memory_id for vote in named if value_of(vote) > 0]
    for count, memory_id in enumerate(sorted(rising, key=lambda each: places.get(each, cut))):
        # One that was missing must come inside the cut, and leave room for the others.
        room = max(0, cut - len(rising) + count)
        bound = bounds[memory_id] = max(bound + 1, min(places.get(memory_id, cut) - 1, room))
    for vote in named:
        if vote.value < 0:
            bounds[vote.memory_id] = places[vote.memory_id] + 1
    return bounds
