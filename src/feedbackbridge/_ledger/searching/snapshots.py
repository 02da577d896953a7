"""Reads all that one search needs in one round trip. What is withheld and ranked by is one consistent view.

It reads no table that searches or the log are written to, so a lock on those does not stop withholding.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from ..._model.facts import TEXT_PART, Ending, Facts, FalseText, Proof, RatedCopy, StatedFact, Suspicion
from ..._model.records import Member, Snapshot
from ..correcting.facts import RESTATED, SAME_MEMORY, Kind
from ..database import Row, Session, placeholders
from ..judging import judged
from .recalls import ANY_TEXT

_PROOFS = 50
_OTHER_COPIES = 200
_MOST_SCOPES = 50


class _Row(IntEnum):
    """Starts each row that is not about one candidate, whose row starts with its index."""

    MODEL, COPY, FACT, PROOF = range(-1, -5, -1)


def read(
    session: Session,
    source: str,
    scope: str,
    pool: Sequence[Member],
    topics: Sequence[int],
    *,
    with_counts: bool,
) -> tuple[str, Snapshot]:
    """Gives the ledger's key and the snapshot, with the proofs filed under `topics`."""
    scopes = list(dict.fromkeys([scope, *(member.scope for member in pool)]))[:_MOST_SCOPES]
    members = [
        value for each in pool for value in (each.id, each.scope, each.digest, each.copy_key[:TEXT_PART])
    ]
    proofs = [source, *scopes, *topics] if topics else []
    sql = _sql(len(pool), len(scopes), len(topics), with_counts)
    endings = judged.ask_endings(session, source, pool)
    rows = session.all(sql, [*members, source, source, *scopes, *proofs])
    by_index = {row[0]: row for row in rows}
    _, model, seq, _, _, key, *_ = by_index[_Row.MODEL]
    candidates = [by_index[index] for index in range(len(pool))]
    return key, Snapshot(
        model=model,
        seq=seq or 0,
        evidence=[row[1] or b"" for row in candidates],
        withheld={row[0]: row[2] for row in candidates if row[2] is not None},
        times_shown=[int(row[3] or 0) for row in candidates],
        signals=[row[4] or b"" for row in candidates],
        facts=_facts([row for row in rows if row[0] < _Row.MODEL], endings()),
    )


def _facts(rows: Sequence[Row], endings: list[Ending]) -> Facts:
    found = Facts(endings=endings)
    for row, packed, seq, kind, _, key, scope, memory_id, digest, text in rows:
        if row == _Row.COPY:
            found.copies.append(RatedCopy(scope, key, memory_id, digest, seq, packed))
        elif row == _Row.PROOF:
            found.proofs.append(Proof(scope, memory_id, seq, int(kind), packed))
        elif kind == Kind.FALSE:
            found.false_texts.append(FalseText(scope, key, text, seq))
        elif kind in (Kind.STATED, Kind.WRITTEN):
            found.stated.append(StatedFact(scope, key, text or "", seq, kind == Kind.WRITTEN, packed))
        elif kind in (Kind.WITHDRAWN, Kind.OVERTAKEN):
            ended = found.withdrawn if kind == Kind.WITHDRAWN else found.overtaken
            ended.append(FalseText(scope, key, text, seq))
        elif kind == Kind.RELEASED and key == RESTATED:
            found.restatements.append(Suspicion(scope, memory_id, digest, seq))
        else:
            listed = found.releases if kind == Kind.RELEASED else found.suspicions
            listed.append(Suspicion(scope, memory_id, digest, seq, kind == Kind.REWORDED))
    return found


@lru_cache(maxsize=256)
def _sql(size: int, scopes: int, topics: int, with_counts: bool) -> str:
    """Looks rows up in subqueries that name their keys, which PostgreSQL plans well without statistics."""
    rows = "".join(f", ({index}, ?, ?, ?, ?)" for index in range(size))
    candidate = "source = s.name AND scope = c.owner AND memory_id = c.id"
    in_scopes = f"scope IN ({placeholders(scopes)})"
    times_shown = f"(SELECT sum(times_shown) FROM fb_memories WHERE {candidate})" if with_counts else "0"
    # A hold that has a copy key reaches other ids by that key alone, which spares another agent's memory.
    holds = f"""SELECT seq FROM fb_holds t WHERE source = s.name AND scope = c.owner
        AND (memory_id = c.id OR (
            SELECT 1 FROM fb_rated_texts WHERE {SAME_MEMORY} AND digest = t.digest) IS NULL)"""
    # With `digest IN`, each candidate would read all the holds of its scope.
    withheld = f"""SELECT max(seq) FROM (
        {holds} AND digest = c.hash UNION ALL {holds} AND digest = '{ANY_TEXT}' || c.id) holds"""
    # Spelled so that only the index of copies fits. The primary key would have a whole scope read.
    same_text = f"source || '' = name AND substr(copy_key, 1, {TEXT_PART}) || scope = copy || owner"
    has_copy = f"""copy <> '' AND (SELECT 1 FROM fb_rated_texts WHERE {same_text}
        AND (memory_id <> c.id OR digest <> c.hash) LIMIT 1) IS NOT NULL"""
    # Here too the source is hidden, from the index that erasure uses.
    proofs = f"""
        UNION ALL SELECT {_Row.PROOF}, fingerprint, seq, weight, NULL, NULL, scope, memory_id, NULL, NULL
        FROM (SELECT * FROM fb_proofs WHERE source || '' = ? AND {in_scopes}
              AND topic IN ({placeholders(topics)}) AND memory_id NOT IN (SELECT id FROM c)
              ORDER BY seq DESC LIMIT {_PROOFS}) proofs"""
    return f"""
        WITH c AS (
            SELECT column1 AS n, column2 AS id, column3 AS owner, column4 AS hash, column5 AS copy
            FROM (VALUES (-1, '', '', '', ''){rows}) v WHERE column1 >= 0
        ), s AS (SELECT CAST(? AS TEXT) AS name)
        SELECT n, (SELECT entries FROM fb_evidence WHERE {candidate}), ({withheld}), {times_shown},
            (SELECT entries FROM fb_signal_windows WHERE {candidate}), NULL, NULL, NULL, NULL, NULL
        FROM s CROSS JOIN c
        UNION ALL SELECT {_Row.MODEL}, state, (SELECT seq FROM fb_last_seq), 0, NULL, value,
            NULL, NULL, NULL, NULL
        FROM s CROSS JOIN fb_meta m LEFT JOIN fb_blends ON source = s.name WHERE m.name = 'key'
        UNION ALL SELECT {_Row.COPY}, entries, hold, 0, NULL, copy_key, scope, memory_id, digest, NULL FROM (
            SELECT * FROM (
                SELECT t.*, (SELECT max(seq) FROM fb_holds WHERE {SAME_MEMORY} AND digest = t.digest) AS hold,
                    CASE WHEN memory_id NOT IN (SELECT id FROM c)
                        THEN (SELECT entries FROM fb_evidence WHERE {SAME_MEMORY}) END AS entries
                FROM (SELECT DISTINCT name, owner, copy FROM s CROSS JOIN c WHERE {has_copy}) k
                    CROSS JOIN fb_rated_texts t WHERE {same_text}
            ) found WHERE hold IS NOT NULL OR entries IS NOT NULL
            ORDER BY hold IS NULL LIMIT {size + _OTHER_COPIES}
        ) copies
        UNION ALL SELECT {_Row.FACT}, fingerprint, seq, kind, NULL, copy_key, scope, memory_id, digest, text
        FROM fb_facts WHERE source = ? AND {in_scopes}
            AND (kind NOT BETWEEN {Kind.DOUBTED} AND {Kind.RELEASED} OR digest IN (SELECT hash FROM c))
        {proofs if topics else ""}"""
