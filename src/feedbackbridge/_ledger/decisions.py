"""Logs what an operator decides about an item of the review queue."""

from typing import TypeAlias

from . import recalls
from .database import Session, first
from .feedback import learning, outcomes, replay

Key: TypeAlias = tuple[str, str, str, str]  # source, scope, memory id, digest

STANDING = "NOT EXISTS (SELECT 1 FROM fb_events undone WHERE undone.retracts = e.seq)"
_SAME_TEXT = "source = ? AND scope = ? AND digest = ?"


def settle(session: Session, key: Key, kind: str, rater: str) -> bool:
    """Logs a "release" or a "review". False if the scope is gone: the log must not learn its name again."""
    source, scope, memory_id, digest = key
    known = "SELECT 1 FROM {} WHERE scope = ? LIMIT 1"
    tables = ("fb_recall_scopes", "fb_memories", "fb_events")
    if scope and not any(first(session, known.format(table), [scope]) for table in tables):
        return False
    memory = {"source": source, "scope": scope, "memory_id": memory_id}
    digests, by_id = {digest}, f"{recalls.ANY_TEXT}{memory_id}"
    if kind == "release" and first(session, f"SELECT 1 FROM fb_holds WHERE {_SAME_TEXT}", [*key[:2], by_id]):
        digests.add(by_id)
    for each in sorted(digests):
        learning.apply(session, outcomes.append(session, kind, rater=rater, digest=each, **memory))
    _reconsider_proposals(session, key)
    return True


def newest(session: Session, key: Key) -> int:
    """Gives the seq of the newest decision that stands on an item, or 0."""
    sql = f"SELECT max(seq) FROM fb_events e WHERE {_SAME_TEXT} AND {STANDING}"
    return int(first(session, sql, [*key[:2], key[3]]) or 0)


def reopen(session: Session, key: Key, rater: str) -> None:
    """Retracts the reviews of an item."""
    source, scope, _, digest = key
    sql = f"SELECT seq FROM fb_events e WHERE {_SAME_TEXT} AND kind = 'review' AND {STANDING}"
    for (seq,) in session.all(sql, [source, scope, digest]):
        outcomes.append(session, "retraction", rater=rater, retracts=seq)
    _reconsider_proposals(session, key)


def _reconsider_proposals(session: Session, key: Key) -> None:
    """A proposal counts only until it is dismissed. Any copy of the text may have been the one named."""
    source, scope, memory_id, digest = key
    rows = session.all(
        f"""SELECT DISTINCT v.recall_id FROM fb_votes v JOIN fb_events e ON e.seq = v.seq
            WHERE e.verdict IN ('wrong', 'stale') AND e.trust < 1 AND v.memory_id <> '' AND v.memory_id IN (
                SELECT memory_id FROM fb_rated_texts WHERE {_SAME_TEXT} UNION SELECT ?)""",
        [source, scope, digest, memory_id],
    )
    if rows:
        replay.rederive(session, [recall_id for (recall_id,) in rows])
