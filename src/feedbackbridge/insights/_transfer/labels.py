"""Sums up the labels for training data."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..._ledger.database import Row, Session
from ..._ledger.paging import PAGE, Scratch, paged
from ..._ledger.searching.recalls import ANY_TEXT, load_all
from ..._model.records import RecallRecord
from .._votes import holds, memories

SCHEMA = """
    CREATE TABLE labels (source, scope, query, digest, strength, weight);
    CREATE TABLE texts (source, scope, digest, text, PRIMARY KEY (source, scope, digest));
    CREATE TABLE holds (source, scope, digest, PRIMARY KEY (source, scope, digest))"""
_EVERY_TEXT = "SELECT source, scope, digest FROM fb_memories WHERE source = ? AND memory_id = ? AND scope = ?"
# Weaker evidence settles a label only where there is no other.
NAMED, WEAK, INFERRED = 2, 1, 0
_LABELLED = f"""
    SELECT source, scope, query, text, balance > 0, strongest = {INFERRED} FROM (
        SELECT source, scope, query, digest, max(strength) AS strongest, coalesce(
            sum(CASE WHEN strength = {NAMED} THEN weight END),
            sum(CASE WHEN strength = {WEAK} THEN weight END), sum(weight)
        ) AS balance
        FROM labels GROUP BY source, scope, query, digest
    ) JOIN texts USING (source, scope, digest) LEFT JOIN holds USING (source, scope, digest)
    WHERE balance < -1e-9 OR (balance > 1e-9 AND holds.digest IS NULL)
    ORDER BY source, scope, query, balance > 0, strongest = {INFERRED}, balance, text"""
_UNCHALLENGED = """(
    SELECT recall_id, used FROM fb_signals g
    WHERE used <> '[]' AND coalesce(reaction, 'positive') = 'positive'
    AND NOT EXISTS (SELECT 1 FROM fb_live_votes l JOIN fb_events e ON e.seq = l.seq
                    WHERE l.recall_id = g.recall_id AND e.value < 0 AND e.trust > 0)) answers"""


def unchallenged_answers(session: Session) -> Iterator[tuple[RecallRecord, list[int]]]:
    """Each recall whose answer used something and met no objection, with the indices of what it used."""
    rows = paged(session, _UNCHALLENGED, ["recall_id", "used"], ["recall_id"])
    while used := {recall_id: json.loads(indices) for recall_id, indices in islice(rows, PAGE)}:
        yield from ((recall, used[recall.id]) for recall in load_all(session, list(used)))


def settle(session: Session, work: Scratch, labels: Iterator[Row]) -> Iterator[tuple[Any, ...]]:
    """Gives source, scope, query, text, whether it is good and whether that is inferred; negatives first."""
    work.add("labels", "source, scope, query, digest, strength, weight", labels)
    texts = ((*row[:2], *row[3:]) for row in memories(session, "text") if row[4] and row[4].strip())
    work.add("texts", "source, scope, digest, text", texts)
    work.add("holds", "source, scope, digest", _withheld(session))
    return work.rows(_LABELLED)


def _withheld(session: Session) -> Iterator[Sequence[Any]]:
    for source, scope, digest, _, _, memory_id in holds(session):
        yield source, scope, digest
        if digest.startswith(ANY_TEXT):
            yield from session.all(_EVERY_TEXT, [source, memory_id, scope])
