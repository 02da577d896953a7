"""Per-memory evidence. Every entry is kept, so that the bounded window a search reads can be refilled."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .. import _ranking as ranking
from .._model.records import Member, RecallRecord, Snapshot
from .database import Session, first, insert
from .recalls import ANY_TEXT

MEMORY = "source = ? AND scope = ? AND memory_id = ?"
_NO_LIMIT = 2**62
_Set = set[ranking.Evidence]
_DELETE_ENTRY = f"DELETE FROM fb_marks WHERE {MEMORY} AND lane = ? AND seq = ? AND recall_id = ?"
_INSERT_ENTRY = insert("fb_marks", "source, scope, memory_id, lane, seq, recall_id, entry")
_STORE = """INSERT INTO fb_evidence (source, scope, memory_id, entries) VALUES (?, ?, ?, ?)
            ON CONFLICT (source, scope, memory_id) DO UPDATE SET entries = excluded.entries"""


class Stored(NamedTuple):
    seq: int
    recall_id: str
    entry: bytes
    fingerprint: bytes


def keyed_snapshot(
    session: Session, source: str, pool: Sequence[Member], *, with_counts: bool
) -> tuple[str, Snapshot]:
    """Reads the ledger's key and a snapshot in one statement: one round trip, and one consistent view."""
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


def newest(session: Session, source: str, member: Member, up_to: int = _NO_LIMIT) -> list[Stored]:
    """Gives the entries that fit a memory's window, oldest first."""
    found = [
        Stored(*row)
        for bucket, size in enumerate(ranking.BUCKET_SIZES)
        for row in session.all(
            f"""SELECT seq, recall_id, entry, (SELECT sketch FROM fb_recalls WHERE id = recall_id)
                FROM fb_marks WHERE {MEMORY} AND lane = ? AND seq <= ?
                ORDER BY seq DESC, recall_id DESC LIMIT {size}""",
            [source, member.scope, member.id, bucket, up_to],
        )
    ]
    return sorted(found)


def replace(session: Session, recall: RecallRecord, old: _Set, new: _Set, newest_seq: int) -> None:
    """Swaps one rater's evidence from one recall. That of the newest event only needs appending."""
    removed, added, source = old - new, new - old, recall.source
    keys = {e: (source, e.member.scope, e.member.id, e.bucket, e.seq, recall.id) for e in old ^ new}
    session.many(_DELETE_ENTRY, [keys[each] for each in removed])
    session.many(_INSERT_ENTRY, [(*keys[each], each.entry) for each in added])
    stale = {each.member for each in removed} | {each.member for each in added if each.seq != newest_seq}
    for member in stale:
        refill(session, source, member)
    for each in added:
        if each.member not in stale:
            window = first(session, f"SELECT entries FROM fb_evidence WHERE {MEMORY}", keys[each][:3]) or b""
            window = ranking.window_with(window, each.entry, recall.fingerprint)
            session.run(_STORE, [*keys[each][:3], window])


def refill(session: Session, source: str, member: Member) -> None:
    found = newest(session, source, member)
    key = [source, member.scope, member.id]
    if window := ranking.window_of((each.entry, each.fingerprint) for each in found):
        session.run(_STORE, [*key, window])
    else:
        session.run(f"DELETE FROM fb_evidence WHERE {MEMORY}", key)
