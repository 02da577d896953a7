"""An outcome with what it is about, and whether it still stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ..._ledger.correcting import facts
from ..._ledger.database import Session, first, select_in
from ..._ledger.feedback import outcomes
from ..._model.records import Event
from ..._model.values import Verdict
from .._access import moment

_NEWEST_OUTCOMES = 50


@dataclass(frozen=True, kw_only=True)
class FoundOutcome:
    id: str
    at: datetime
    verdict: Verdict
    rater: str
    trust: float
    reason: str | None
    correction: str | None
    recall_ids: tuple[str, ...]
    memory_ids: tuple[str, ...]
    standing: bool
    """False once it has been retracted or replaced."""


def outcomes_on(session: Session, recall_ids: Sequence[str], including: str) -> tuple[FoundOutcome, ...]:
    """Gives the newest outcomes on these recalls, newest first, and the one with the id `including`."""
    seqs = select_in(session, "SELECT DISTINCT seq FROM fb_votes WHERE recall_id IN (?)", [], recall_ids)
    wanted = {seq for (seq,) in sorted(seqs)[-_NEWEST_OUTCOMES:]}
    wanted.add(first(session, "SELECT seq FROM fb_events WHERE id = ?", [including]) or 0)
    return tuple(filter(None, (outcome_at(session, seq) for seq in sorted(wanted, reverse=True))))


def outcome_at(session: Session, seq: int) -> FoundOutcome | None:
    if not seq or (event := outcomes.event_at(session, seq)) is None:
        return None
    if event.retracts:
        # What a retraction withholds is the fact of the correction that it undid.
        return outcome_at(session, event.retracts)
    votes = session.all(
        """SELECT v.recall_id, v.memory_id, l.seq FROM fb_votes v LEFT JOIN fb_live_votes l
           ON l.recall_id = v.recall_id AND l.rater = ? AND l.memory_id = v.memory_id AND l.seq = v.seq
           WHERE v.seq = ? ORDER BY v.recall_id, v.memory_id""",
        [event.rater, seq],
    )
    stands = _correction_stands(session, event) if event.correction else None
    return FoundOutcome(
        id=event.id,
        at=moment(event.at),
        verdict=event.verdict,
        rater=event.rater,
        trust=event.trust,
        reason=event.reason,
        correction=event.correction,
        recall_ids=tuple(dict.fromkeys(recall_id for recall_id, _, _ in votes)),
        memory_ids=tuple(dict.fromkeys(memory_id for _, memory_id, _ in votes if memory_id)),
        standing=any(live for _, _, live in votes) if stands is None else stands,
    )


def _correction_stands(session: Session, event: Event) -> bool | None:
    """A correction outlasts its votes, until it is undone or replaced. None if it is only a vote's note."""
    [(applied, stands, replaced)] = session.all(
        f"""SELECT EXISTS (SELECT 1 FROM fb_corrections WHERE seq = e.seq), {facts.stands("e.seq")},
                EXISTS (SELECT 1 FROM fb_replacements r
                        WHERE r.seq = e.seq AND r.hides = 1 AND {facts.stands("r.later")})
            FROM fb_events e WHERE e.seq = ?""",
        [event.seq],
    )
    return bool(stands and not replaced) if applied or event.verdict == "correction" else None
