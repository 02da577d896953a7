"""Per-memory evidence. Every mark is kept, so that the bounded window a search reads can be refilled."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .. import _ranking as ranking
from .._model.records import Member, RecallRecord, Snapshot
from .database import Session, select_in
from .recalls import ANY_TEXT

MEMORY = "source = ? AND scope = ? AND memory_id = ?"
_NO_LIMIT = 2**62
_STORE = """INSERT INTO fb_evidence VALUES (?, ?, ?, ?)
            ON CONFLICT (source, scope, memory_id) DO UPDATE SET entries = excluded.entries"""


class StoredMark(NamedTuple):
    seq: int
    recall_id: str
    entry: bytes
    fingerprint: bytes


def keyed_snapshot(
    session: Session, source: str, pool: Sequence[Member], *, with_counts: bool
) -> tuple[str, Snapshot]:
    """With the ledger's key. One statement, so one round trip and one consistent view."""
    values = [value for member in pool for value in member[:3]]
    found = session.all(_snapshot_sql(len(pool), with_counts), [*values, source, source])
    by_index = {row[0]: row for row in found}
    _, model, seq, _, key = by_index[-1]
    members = [by_index[index] for index in range(len(pool))]
    return key, Snapshot(
        model=model,
        seq=seq or 0,
        evidence=[row[1] or b"" for row in members],
        withheld={row[0]: row[2] for row in members if row[2] is not None},
        times_shown=[int(row[3] or 0) for row in members],
    )


@lru_cache(maxsize=128)
def _snapshot_sql(size: int, with_counts: bool) -> str:
    rows = "".join(f", ({index}, ?, ?, ?)" for index in range(size))
    same_memory = "source = s.name AND scope = c.owner AND memory_id = c.id"
    withheld = "SELECT max(seq) FROM fb_holds WHERE source = s.name AND scope = c.owner AND digest"
    times_shown = f"(SELECT sum(times_shown) FROM fb_memories WHERE {same_memory})" if with_counts else "0"
    return f"""
        SELECT n, (SELECT entries FROM fb_evidence WHERE {same_memory}),
            coalesce(({withheld} = c.hash), ({withheld} = '{ANY_TEXT}' || c.id)), {times_shown}, NULL
        FROM (
            SELECT column1 AS n, column2 AS id, column3 AS owner, column4 AS hash
            FROM (VALUES (-1, '', '', ''){rows}) v
        ) c CROSS JOIN (SELECT CAST(? AS TEXT) AS name) s WHERE n >= 0
        UNION ALL SELECT -1, state, seq, 0, value
        FROM fb_meta m LEFT JOIN fb_blends ON source = ? WHERE m.name = 'key'"""


def newest_marks(session: Session, source: str, member: Member, up_to: int = _NO_LIMIT) -> list[StoredMark]:
    """The marks that fit a memory's window, oldest first."""
    marks = [
        StoredMark(*row)
        for bucket, size in enumerate(ranking.BUCKET_SIZES)
        for row in session.all(
            f"""SELECT seq, recall_id, entry, (SELECT sketch FROM fb_recalls WHERE id = recall_id)
                FROM fb_marks WHERE {MEMORY} AND lane = ? AND seq <= ?
                ORDER BY seq DESC, recall_id DESC LIMIT {size}""",
            [source, member.scope, member.id, bucket, up_to],
        )
    ]
    return sorted(marks)


def replace_marks(
    session: Session,
    recall: RecallRecord,
    old: set[ranking.Evidence],
    new: set[ranking.Evidence],
    newest_seq: int,
) -> None:
    """Swaps one rater's marks from one recall. A mark of the newest event only needs appending."""
    removed, added = old - new, new - old
    session.many(
        f"DELETE FROM fb_marks WHERE {MEMORY} AND lane = ? AND seq = ? AND recall_id = ?",
        [(recall.source, m.member.scope, m.member.id, m.bucket, m.seq, recall.id) for m in removed],
    )
    session.many(
        "INSERT INTO fb_marks VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(recall.source, m.member.scope, m.member.id, m.bucket, m.seq, recall.id, m.entry) for m in added],
    )
    stale = {mark.member for mark in removed} | {mark.member for mark in added if mark.seq != newest_seq}
    for member in stale:
        refill(session, recall.source, member)
    fresh = [mark for mark in added if mark.member not in stale]
    windows = _windows(session, recall.source, [mark.member for mark in fresh])
    for mark in fresh:
        key = (mark.member.scope, mark.member.id)
        windows[key] = ranking.window_with(windows.get(key, b""), mark.entry, recall.fingerprint)
    session.many(_STORE, [(recall.source, *key, window) for key, window in windows.items()])


def refill(session: Session, source: str, member: Member) -> None:
    marks = newest_marks(session, source, member)
    key = [source, member.scope, member.id]
    if window := ranking.window_of((mark.entry, mark.fingerprint) for mark in marks):
        session.run(_STORE, [*key, window])
    else:
        session.run(f"DELETE FROM fb_evidence WHERE {MEMORY}", key)


def _windows(session: Session, source: str, members: Sequence[Member]) -> dict[tuple[str, str], bytes]:
    sql = "SELECT memory_id, entries FROM fb_evidence WHERE source = ? AND scope = ? AND memory_id IN (?)"
    return {
        (scope, memory_id): window
        for scope in {member.scope for member in members}
        for memory_id, window in select_in(
            session, sql, [source, scope], [m.id for m in members if m.scope == scope]
        )
    }
