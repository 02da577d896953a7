"""The votes that still stand, and the memories that they are about."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..._model.records import RecallRecord
from ..._model.values import Verdict
from .. import recalls
from ..database import Row, Session
from .paging import PAGE, Progress, paged

_LIVE_VOTES = """
    SELECT l.recall_id, l.memory_id, e.seq, e.id, e.at, e.rater, e.verdict, e.value, e.trust, e.reason,
        e.correction, (SELECT count(*) FROM fb_holds h
                       WHERE h.seq = l.seq AND h.recall_id = l.recall_id AND h.memory_id = l.memory_id)
    FROM fb_live_votes l JOIN fb_events e ON e.seq = l.seq WHERE l.recall_id > ? AND l.recall_id <= ?"""


class LiveVote(NamedTuple):
    """A vote that was neither retracted nor replaced, with its outcome."""

    recall_id: str
    memory_id: str
    seq: int
    outcome_id: str
    at: float
    rater: str
    verdict: Verdict
    value: float
    trust: float
    reason: str | None
    correction: str | None
    holding: int

    @property
    def lean(self) -> float:
        """What it says of the memory that it names, or else of each that was shown."""
        return 1.0 if self.verdict == "missing" and self.memory_id else self.value

    @property
    def overruled(self) -> bool:
        """It withheld a memory that has been released since."""
        withheld = bool(self.memory_id) and self.verdict in ("wrong", "stale") and self.trust >= 1
        return withheld and not self.holding


def memories(session: Session, column: str) -> Iterator[Row]:
    """Each memory's source, scope, id and digest, and one more column."""
    columns = ["source", "scope", "memory_id", "digest", column]
    return paged(session, "fb_memories", columns, ["source", "memory_id", "scope", "digest"])


def holds(session: Session) -> Iterator[Row]:
    key = ["source", "scope", "digest", "seq", "recall_id", "memory_id"]
    return paged(session, "fb_holds", key, key)


def rated_recalls(
    session: Session, source: str | None, progress: Progress
) -> Iterator[tuple[RecallRecord, list[LiveVote]]]:
    """Each recall that has live votes, with them."""
    after = ""
    while ids := session.all(
        f"SELECT DISTINCT recall_id FROM fb_live_votes WHERE recall_id > ? ORDER BY recall_id LIMIT {PAGE}",
        [after],
    ):
        votes = defaultdict(list)
        for row in session.all(_LIVE_VOTES, [after, ids[-1][0]]):
            votes[row[0]].append(LiveVote(*row))
        for recall in recalls.load_all(session, [each for (each,) in ids]):
            if source in (None, recall.source):
                yield recall, votes[recall.id]
        progress(len(ids))
        after = ids[-1][0]
