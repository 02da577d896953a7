"""Keeps the derived tables from which a search learns of copies, false texts, corrections and proofs."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from ..._learning.effects import Entry
from ..._learning.queries import topics_of
from ..._learning.windows import weight_as_proof
from ..._model.facts import TEXT_PART, Fact, Kind
from ..._model.records import RecallRecord, Vote
from .. import recalls
from ..database import Batch, Session, delete, insert, run_in

SAME_MEMORY = "source = t.source AND scope = t.scope AND memory_id = t.memory_id"

# How many of a scope's newest a search compares its candidates with.
_FALSE_TEXTS = 32
_STATED_FACTS = 32
_LONGEST_TEXT = 4000

_COPY_KEY = f"(SELECT copy_key FROM fb_rated_texts WHERE {SAME_MEMORY} AND digest = t.digest)"
WITHHELD = f"""(SELECT source, scope, memory_id, digest, {_COPY_KEY} AS copy_key, seq FROM fb_holds t
    UNION ALL SELECT source, scope, memory_id, digest, copy_key, seq FROM fb_facts t
    WHERE kind = {Kind.WITHDRAWN} AND NOT EXISTS (
        SELECT 1 FROM fb_facts r JOIN fb_memories m ON m.scope = r.scope AND m.digest = r.digest
        WHERE r.source = t.source AND r.scope = t.scope AND r.kind = {Kind.RELEASED} AND r.seq > t.seq
            AND substr(m.copy_key, 1, {TEXT_PART}) = substr(t.copy_key, 1, {TEXT_PART})
    )) withheld"""
"""A table of the holds, and of the texts of corrections that were undone and not released since."""


def _undone_by(seq: str) -> str:
    """Gives the SQL for the seq of the retraction or the setting aside that has undone an event, or NULL."""
    return f"""coalesce((SELECT max(u.seq) FROM fb_events u WHERE u.retracts = {seq}), (
        SELECT CASE WHEN a.kind = 'set_aside' THEN a.seq END FROM fb_events a
        WHERE a.kind IN ('set_aside', 'reinstatement') AND a.seq > {seq}
            AND a.rater || '' = (SELECT w.rater FROM fb_events w WHERE w.seq = {seq})
        ORDER BY a.seq DESC LIMIT 1))"""


def stands(seq: str) -> str:
    """Gives the SQL condition that an event is in the log and not undone, whatever votes came later."""
    return f"(EXISTS (SELECT 1 FROM fb_events k WHERE k.seq = {seq}) AND {_undone_by(seq)} IS NULL)"


def are_copies_in_sql(one: str, other: str) -> str:
    """Compares the copy keys of two corrections. That of format 2, or of no agent, begins the other's."""
    return f"""(substr({one}.copy_key, 1, length({other}.copy_key)) = {other}.copy_key
        OR substr({other}.copy_key, 1, length({one}.copy_key)) = {one}.copy_key)"""


def _replaced_by(row: str, *, plainly: bool = False) -> str:
    return f"""(SELECT max(r.later) FROM fb_replacements r
        WHERE r.seq = {row}.seq AND r.hides >= {int(plainly)} AND {stands("r.later")})"""


def _hidden_by(row: str) -> str:
    return f"coalesce({_undone_by(f'{row}.seq')}, {_replaced_by(row, plainly=True)})"


_INSERT = """INSERT INTO fb_facts
    (source, scope, kind, seq, memory_id, digest, recall_id, copy_key, text, fingerprint)"""
_HERE = "source = ? AND scope = ?"
_SAID = f"(SELECT correction FROM fb_events e WHERE e.seq = t.seq AND length(correction) <= {_LONGEST_TEXT})"
_REFRESH = (
    f"""DELETE FROM fb_facts WHERE {_HERE} AND kind <> {Kind.RELEASED}
        AND NOT (kind = {Kind.REWORDED} AND EXISTS (SELECT 1 FROM fb_holds h WHERE h.seq = fb_facts.seq))""",
    f"""{_INSERT} SELECT source, scope, {Kind.FALSE}, seq, memory_id, digest, recall_id, {_COPY_KEY},
            (SELECT text FROM fb_memories
             WHERE {SAME_MEMORY} AND digest = t.digest AND length(text) <= {_LONGEST_TEXT}
                AND NOT EXISTS (SELECT 1 FROM fb_forgotten WHERE {SAME_MEMORY})), NULL
        FROM fb_holds t WHERE {_HERE} ORDER BY seq DESC LIMIT {_FALSE_TEXTS} ON CONFLICT DO NOTHING""",
    f"""{_INSERT} SELECT source, scope, {Kind.STATED} + written, seq, '', '', recall_id, copy_key, {_SAID},
            (SELECT sketch FROM fb_recalls WHERE id = t.recall_id)
        FROM fb_corrections t WHERE {_HERE} AND {stands("t.seq")} AND {_replaced_by("t")} IS NULL
        ORDER BY seq DESC LIMIT {_STATED_FACTS} ON CONFLICT DO NOTHING""",
    # The copy key stands in for the digest too, since one event may end several corrections.
    f"""{_INSERT} SELECT source, scope, {Kind.WITHDRAWN}, {_hidden_by("t")}, '', copy_key, recall_id,
            copy_key, {_SAID}, NULL
        FROM fb_corrections t WHERE {_HERE} AND written = 1 AND NOT EXISTS (
            SELECT 1 FROM fb_corrections o WHERE o.source = t.source AND o.scope = t.scope
                AND {are_copies_in_sql("o", "t")} AND {_hidden_by("o")} IS NULL
        ) ON CONFLICT DO NOTHING""",
    f"""{_INSERT} SELECT source, scope, {Kind.OVERTAKEN}, {_replaced_by("t")}, '', copy_key, recall_id,
            copy_key, {_SAID}, NULL
        FROM fb_corrections t WHERE {_HERE} AND {_replaced_by("t")} IS NOT NULL AND {stands("t.seq")}
        ON CONFLICT DO NOTHING""",
    f"""{_INSERT} SELECT source, scope, {Kind.DOUBTED}, seq, memory_id, digest, recall_id, NULL, NULL, NULL
        FROM fb_doubts t WHERE {_HERE} AND {stands("t.seq")} ON CONFLICT DO NOTHING""",
    f"""{_INSERT} SELECT source, scope, {Kind.RELEASED}, seq, '', digest, '', origin, NULL, NULL
        FROM fb_events WHERE kind = 'release' AND {_HERE} ON CONFLICT DO NOTHING""",
)
_SUSPECT = f"""{_INSERT}
    SELECT column1, column2, {Kind.REWORDED}, column3, column4, column5, column6, NULL, NULL, NULL
    FROM (VALUES (?, ?, ?, ?, ?, ?)) v WHERE EXISTS (SELECT 1 FROM fb_holds WHERE seq = column3)
    ON CONFLICT DO NOTHING"""


def refresh(session: Session, places: Iterable[tuple[str, str]]) -> None:
    """Derives the facts of each source and scope again. It reads nothing back, so it takes no round trip."""
    for place in sorted(set(places)):
        for statement in _REFRESH:
            session.run(statement, place)


def erase_said(session: Session, seqs: Collection[int]) -> None:
    """Takes the words of some corrections out of the derived rows."""
    run_in(
        session,
        f"""UPDATE fb_facts SET text = NULL WHERE kind <> {Kind.FALSE}
            AND (recall_id, copy_key) IN (SELECT recall_id, copy_key FROM fb_corrections WHERE seq IN (?))""",
        seqs,
    )


def suspecting(source: str, recall_id: str, found: Collection[Fact]) -> list[Batch]:
    """Gives the write that puts rewordings into the review queue, if their holds still stand."""
    rows = sorted((source, each.scope, each.seq, each.memory_id, each.digest, recall_id) for each in found)
    return [(_SUSPECT, rows)] if rows else []


def keep_copy_keys(session: Session, targets: Sequence[RecallRecord], votes: Iterable[Vote]) -> None:
    """Keeps the copy keys of the memories that votes bear on. Like a hold, they outlast a delete."""
    by_id = {recall.id: recall for recall in targets}
    rated: set[tuple[str, ...]] = set()
    reported: set[tuple[str, ...]] = set()
    for vote in votes:
        recall = by_id[vote.recall_id]
        named = [vote.memory_id] if vote.memory_id else recall.shown_ids
        rows = reported if vote.calls_false else rated
        rows.update((recall.source, *recall.member(memory_id)[:3]) for memory_id in named)
    sql = f"""INSERT INTO fb_rated_texts (source, scope, memory_id, digest, copy_key)
        SELECT source, scope, memory_id, digest, copy_key FROM fb_memories
        WHERE {recalls.MEMORY_VERSION} AND copy_key IS NOT NULL
        ON CONFLICT (source, scope, memory_id, digest) DO"""
    session.many(f"{sql} NOTHING", sorted(rated))
    # An edit of letter case alone keeps the digest, and a hold is on the text that was reported.
    session.many(f"{sql} UPDATE SET copy_key = excluded.copy_key", sorted(reported))


def update_proofs(
    session: Session, old: set[Entry], new: set[Entry], fingerprints: Mapping[str, bytes]
) -> None:
    """Files telling evidence by its query, so that a search can find it for memories outside its pool."""
    before, after = _proofs(old, fingerprints), _proofs(new, fingerprints)
    key = "source, scope, topic, seq, recall_id, memory_id"
    session.many(delete("fb_proofs", key), sorted(row[:6] for row in before - after))
    session.many(
        f"{insert('fb_proofs', f'{key}, weight, fingerprint')} ON CONFLICT DO NOTHING", sorted(after - before)
    )


def _proofs(entries: set[Entry], fingerprints: Mapping[str, bytes]) -> set[tuple[str | int | bytes, ...]]:
    return {
        (*each[:2], topic, each.seq, each.recall_id, each.memory_id, weight, fingerprint)
        for each in entries
        if (weight := weight_as_proof(each.packed)) is not None
        if (fingerprint := fingerprints.get(each.recall_id))
        for topic in topics_of(fingerprint)
    }
