"""What was said about recalls: the votes that still count, and the answers."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from .._ledger import recalls
from .._ledger.database import Session, select_in
from .._ledger.paging import PAGE, Progress
from .._model.records import Member, RecallRecord
from .._model.values import Verdict

# The memory that live vote `l` names. An implied name lapses once an answer did not use that memory.
NAMED = """CASE WHEN EXISTS (
    SELECT 1 FROM fb_signals s, fb_votes i WHERE s.recall_id = l.recall_id AND s.cleared_seq >= l.seq
        AND i.seq = l.seq AND i.recall_id = l.recall_id AND i.memory_id = l.memory_id AND i.implied = 1
    ) THEN '' ELSE l.memory_id END"""
_LIVE_VOTES = f"""
    SELECT l.recall_id, {NAMED}, e.seq, e.rater, e.verdict, e.value, e.trust, e.correction,
        (SELECT count(*) FROM fb_holds h
         WHERE h.seq = l.seq AND h.recall_id = l.recall_id AND h.memory_id = l.memory_id),
        (SELECT used FROM fb_signals g WHERE g.recall_id = l.recall_id)
    FROM fb_live_votes l JOIN fb_events e ON e.seq = l.seq WHERE l.recall_id IN (?)"""
_ANSWERS = """SELECT recall_id, answer, used, missed, followup, reaction, answer_by
    FROM fb_signals WHERE recall_id IN (?)"""


class LiveVote(NamedTuple):
    """A vote that was neither retracted nor replaced, with its outcome."""

    recall_id: str
    memory_id: str
    seq: int
    rater: str
    verdict: Verdict
    value: float
    trust: float
    correction: str | None
    holding: int
    used: str | None
    """In JSON, the indices of what the recall's answer used, if it has one."""

    @property
    def lean(self) -> float:
        """What it says of the memory that it names, or else of each that was shown."""
        return 1.0 if self.verdict == "missing" and self.memory_id else self.value

    def overruled(self, recall: RecallRecord) -> bool:
        """It withheld a memory that has been released since."""
        if self.holding or not self.memory_id or self.verdict not in ("wrong", "stale"):
            return False
        return recall.gives_say(self.rater, self.trust, recall.member(self.memory_id).scope)

    def subjects(self, recall: RecallRecord) -> Sequence[Member]:
        """As in ranking: the memory that it names, else those that the answer used, else all shown."""
        if self.memory_id:
            return [recall.member(self.memory_id)]
        return [
            recall.pool[index] for index in (recall.shown if self.used is None else json.loads(self.used))
        ]


Rated: TypeAlias = tuple[RecallRecord, list[LiveVote]]


class Answer(NamedTuple):
    text: str | None = None
    used: Sequence[int] | None = None
    missed: Sequence[int] = ()
    """Both are indices into the recall's pool."""
    followup: str | None = None
    reaction: str | None = None
    read_by: str | None = None


def answers_to(session: Session, found: Iterable[RecallRecord]) -> dict[str, Answer]:
    """Gives one for each recall's id, in their order, blank where none is known."""
    answers = dict.fromkeys((recall.id for recall in found), Answer())
    for recall_id, text, used, missed, *rest in select_in(session, _ANSWERS, [], answers):
        answers[recall_id] = Answer(text, used and json.loads(used), json.loads(missed or "[]"), *rest)
    return answers


def objected(reaction: str | None, votes: Iterable[LiveVote]) -> bool:
    """Whether a recall's answer was rejected, by the next message or by a vote."""
    return reaction in ("negative", "correction") or any(vote.lean < 0 for vote in votes)


def rated_ids(session: Session, progress: Progress) -> Iterator[list[str]]:
    """The ids of all recalls that have live votes, a page at a time."""
    sql = f"SELECT DISTINCT recall_id FROM fb_live_votes WHERE recall_id > ? ORDER BY recall_id LIMIT {PAGE}"
    ids = [""]
    while ids := [recall_id for (recall_id,) in session.all(sql, ids[-1:])]:
        yield ids
        progress(len(ids))


def with_votes(session: Session, found: Sequence[RecallRecord]) -> Iterator[Rated]:
    """Gives each recall with its votes, less those that have no trust or were overruled."""
    votes: dict[str, list[LiveVote]] = {recall.id: [] for recall in found}
    for row in select_in(session, _LIVE_VOTES, [], votes):
        votes[row[0]].append(LiveVote(*row))
    for recall in found:
        yield recall, [vote for vote in votes[recall.id] if vote.trust and not vote.overruled(recall)]


def rated_recalls(session: Session, ids: Sequence[str], source: str | None = None) -> Iterator[Rated]:
    found = recalls.load_all(session, ids)
    return with_votes(session, [recall for recall in found if source in (None, recall.source)])
