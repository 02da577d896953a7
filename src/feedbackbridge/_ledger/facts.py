"""Keeps the derived tables from which a search learns of copies, false texts, corrections and proofs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum

from .. import _ranking as ranking
from .._feedback.effects import Entry
from .._model.facts import Suspicion
from .._model.records import RecallRecord, Vote
from . import recalls
from .database import Batch, Session, insert

SAME_MEMORY = "source = t.source AND scope = t.scope AND memory_id = t.memory_id"

# How many of a scope's newest a search compares its candidates with.
_FALSE_TEXTS = 32
_STATED_FACTS = 32
_LONGEST_TEXT = 4000


class Kind(IntEnum):
    """What a row of `fb_facts` is. The numbers are stored, and the format's own SQL has some of them."""

    FALSE = 1
    """The text of a withheld memory."""
    STATED = 2
    """What a correction says. Its gist stands in the place of the digest."""
    WRITTEN = 3
    """The same, once the vendor has been given it."""
    DOUBTED = 4
    """A memory that a correction may replace."""
    REWORDED = 5
    """A memory that may reword a withheld one. Searches add these."""
    RELEASED = 6


_INSERT = """INSERT INTO fb_facts
    (source, scope, kind, seq, memory_id, digest, recall_id, copy_key, text, fingerprint)"""
_HERE = "source = ? AND scope = ?"
# A correction that named nothing stays in force when its rater's later vote on the recall takes its place.
_IN_FORCE = """NOT EXISTS (SELECT 1 FROM fb_events WHERE retracts = t.seq) AND EXISTS (
    SELECT 1 FROM fb_events e JOIN fb_votes v ON v.seq = e.seq
    JOIN fb_live_votes l ON l.recall_id = v.recall_id AND l.rater = e.rater
    WHERE e.seq = t.seq AND (l.seq = e.seq OR (e.verdict = 'missing' AND l.seq > e.seq)))"""
_REFRESH = (
    f"""DELETE FROM fb_facts WHERE {_HERE} AND kind <> {Kind.RELEASED}
        AND NOT (kind = {Kind.REWORDED} AND EXISTS (SELECT 1 FROM fb_holds h WHERE h.seq = fb_facts.seq))""",
    f"""{_INSERT} SELECT source, scope, {Kind.FALSE}, seq, memory_id, digest, recall_id,
            (SELECT copy_key FROM fb_rated_texts WHERE {SAME_MEMORY} AND digest = t.digest),
            (SELECT text FROM fb_memories
             WHERE {SAME_MEMORY} AND digest = t.digest AND length(text) <= {_LONGEST_TEXT}
                AND NOT EXISTS (SELECT 1 FROM fb_forgotten WHERE {SAME_MEMORY})), NULL
        FROM fb_holds t WHERE {_HERE} ORDER BY seq DESC LIMIT {_FALSE_TEXTS} ON CONFLICT DO NOTHING""",
    f"""{_INSERT} SELECT source, scope, {Kind.STATED} + written, seq, '', gist, recall_id, copy_key, NULL,
            (SELECT sketch FROM fb_recalls WHERE id = t.recall_id)
        FROM fb_corrections t WHERE {_HERE} AND {_IN_FORCE}
        ORDER BY seq DESC LIMIT {_STATED_FACTS} ON CONFLICT DO NOTHING""",
    f"""{_INSERT} SELECT source, scope, {Kind.DOUBTED}, seq, memory_id, digest, recall_id, NULL, NULL, NULL
        FROM fb_doubts t WHERE {_HERE} AND {_IN_FORCE} ON CONFLICT DO NOTHING""",
    f"""{_INSERT} SELECT source, scope, {Kind.RELEASED}, seq, '', digest, '', NULL, NULL, NULL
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


def suspecting(source: str, recall_id: str, found: Collection[Suspicion]) -> list[Batch]:
    """Gives the write that puts rewordings into the review queue, if their holds still stand."""
    rows = sorted((source, each.scope, each.seq, each.memory_id, each.digest, recall_id) for each in found)
    return [(_SUSPECT, rows)] if rows else []


def keep_copy_keys(session: Session, targets: Sequence[RecallRecord], votes: Iterable[Vote]) -> None:
    """Keeps the copy keys of the memories that votes bear on. Like a hold, they outlast a delete."""
    by_id = {recall.id: recall for recall in targets}
    rows: set[tuple[str, ...]] = set()
    for vote in votes:
        recall = by_id[vote.recall_id]
        named = [vote.memory_id] if vote.memory_id else recall.shown_ids
        rows.update((recall.source, *recall.member(memory_id)[:3]) for memory_id in named)
    session.many(
        f"""INSERT INTO fb_rated_texts (source, scope, memory_id, digest, copy_key)
            SELECT source, scope, memory_id, digest, copy_key FROM fb_memories
            WHERE {recalls.MEMORY_VERSION} AND copy_key IS NOT NULL ON CONFLICT DO NOTHING""",
        sorted(rows),
    )


def update_proofs(
    session: Session, old: set[Entry], new: set[Entry], fingerprints: Mapping[str, bytes]
) -> None:
    """Files telling evidence by its query, so that a search can find it for memories outside its pool."""
    before, after = _proofs(old, fingerprints), _proofs(new, fingerprints)
    key = "source, scope, topic, seq, recall_id, memory_id"
    same = " AND ".join(f"{name} = ?" for name in key.split(", "))
    session.many(f"DELETE FROM fb_proofs WHERE {same}", sorted(row[:6] for row in before - after))
    session.many(
        f"{insert('fb_proofs', f'{key}, weight, fingerprint')} ON CONFLICT DO NOTHING", sorted(after - before)
    )


def _proofs(entries: set[Entry], fingerprints: Mapping[str, bytes]) -> set[tuple[str | int | bytes, ...]]:
    return {
        (*each[:2], topic, each.seq, each.recall_id, each.memory_id, weight, fingerprint)
        for each in entries
        if (weight := ranking.weight_as_proof(each.packed)) is not None
        if (fingerprint := fingerprints.get(each.recall_id))
        for topic in ranking.topics_of(fingerprint)
    }
