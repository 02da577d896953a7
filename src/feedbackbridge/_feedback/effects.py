"""Works out what votes do: which stay live, what they withhold, and what they teach."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import _ranking as ranking
from .._model.records import ERASED, Event, RecallRecord, Vote
from .voting import Rated


class Change(NamedTuple):
    """What one event does to one rater's votes on one recall."""

    recall: RecallRecord
    rater: str
    added: Sequence[Vote]
    removed: Sequence[Vote]
    withholding: Sequence[Vote]
    old_evidence: set[ranking.Evidence]
    new_evidence: set[ranking.Evidence]


def plan(event: Event, votes: Sequence[Vote], before: Rated) -> Change:
    """Plans an outcome, which casts `votes`, or a retraction."""
    added = [] if event.retracts else [vote for vote in votes if vote.recall_id == before.recall.id]
    removed = [old for old in before.live if old.seq == event.retracts or any(v.replaces(old) for v in added)]
    after = before._replace(live=[*(vote for vote in before.live if vote not in removed), *added])
    withholding = [vote for vote in added if vote.withholds and not vote.memory_id.startswith(ERASED)]
    return Change(before.recall, before.rater, added, removed, withholding, evidence(before), evidence(after))


def evidence(rated: Rated) -> set[ranking.Evidence]:
    found = ranking.evidence_from(rated.recall, rated.live, rated.echoed) if rated.live else []
    return {each for each in found if each.member.id not in rated.forgotten}


def trained(state: bytes, source: str, rated: Sequence[tuple[RecallRecord, Sequence[Vote]]]) -> bytes:
    """Trains a source's model on one outcome, which may cover the recalls of several sources."""
    ours = [(recall, votes) for recall, votes in rated if recall.source == source]
    votes = [vote for _, of_recall in ours for vote in of_recall]
    return ranking.learn(state, [recall for recall, _ in ours], votes) if votes else state
