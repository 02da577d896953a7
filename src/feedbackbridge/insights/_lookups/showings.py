"""Finds the recalls that showed a memory, for a rating that names nothing else."""

from collections.abc import Collection, Iterator
from itertools import chain

from ..._ledger.database import Session, select_in
from ..._ledger.searching import recalls
from ..._model.records import RecallRecord

_NEWEST = 2_000
_AT_ONCE = 50


def of_memory(session: Session, source: str, memory_id: str, target: str | None) -> Iterator[RecallRecord]:
    """Those of a recall id or a turn id, or else the newest of the memory's scope and the rated ones."""
    if target:
        ids = [id_ for (id_,) in session.all(recalls.TARGET, [target, target])]
    else:
        sql = "SELECT DISTINCT scope FROM fb_memories WHERE source = ? AND memory_id = ? AND times_shown > 0"
        newest = f"""SELECT recall_id FROM fb_recall_scopes JOIN fb_recalls ON id = recall_id
            WHERE fb_recall_scopes.scope = ? AND source = ? ORDER BY recall_id DESC LIMIT {_NEWEST}"""
        rated = f"""SELECT recall_id FROM fb_votes WHERE memory_id = ? AND memory_id <> ''
            ORDER BY seq DESC LIMIT {_AT_ONCE}"""
        found = [session.all(newest, [scope, source]) for (scope,) in session.all(sql, [source, memory_id])]
        ids = [id_ for (id_,) in chain(*found, session.all(rated, [memory_id]))]
    ids = sorted(set(ids), reverse=True)
    for start in range(0, len(ids), _AT_ONCE):
        loaded = recalls.load_all(session, ids[start : start + _AT_ONCE])
        for recall in sorted(loaded, key=lambda each: each.id, reverse=True):
            if recall.source == source and memory_id in recall.shown_ids:
                yield recall


def ratings_by(
    session: Session, source: str, memory_id: str, rater: str, verdicts: Collection[str]
) -> list[str]:
    """The ids of a rater's outcomes that name the memory and were not retracted, less corrections."""
    sql = """SELECT DISTINCT e.id, e.seq FROM fb_votes v JOIN fb_events e ON e.seq = v.seq
            JOIN fb_recalls r ON r.id = v.recall_id
        WHERE v.memory_id = ? AND v.memory_id <> '' AND r.source = ? AND e.rater = ? AND e.correction IS NULL
            AND NOT EXISTS (SELECT 1 FROM fb_events x WHERE x.retracts = e.seq) AND e.verdict IN (?)"""
    rows = select_in(session, sql, [memory_id, source, rater], list(verdicts))
    return [id_ for id_, _ in sorted(rows, key=lambda row: row[1])]
